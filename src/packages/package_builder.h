// `asctwin build`: from a project to a package.
#pragma once

#include "packages/operator_source.h"

namespace asctwin {

struct PackageOptions {
  bool debug = false;
  bool allVariants = false;
  bool portable = false;  // For every chip that the operators list, and any processor.
  // The chips to build for, if not only the default one. The first is what the package runs as, unless a chip is
  // chosen.
  Arguments chips;
};

struct BuiltPackage {
  Arguments functions;  // The second phase of each aclnn pair.
  // The vendor's l0op functions that op_api calls and asctwin lacks.
  std::set<std::string> missingFunctions;
};

// Replaces an earlier package at `folder` only once the new one is whole.
BuiltPackage BuildPackage(const Project& project, const fs::path& folder, const PackageOptions& options);

}  // namespace asctwin
