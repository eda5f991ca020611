// Packages: an operator project with all the sources that it needs, behind the vendor's aclnn layout.
#pragma once

#include <memory>

#include "toolchain/operator_source.h"

namespace asctwin {

// Holds a package for each project of the operator library.
fs::path BuiltInFolder();

bool IsPackage(const fs::path& folder);
std::unique_ptr<OperatorSource> OpenPackage(const fs::path& folder, bool debug = false);
// The first package of ASCEND_CUSTOM_OPP_PATH, or else of the built-in library, that has this operator. Empty if none.
fs::path FindPackageWith(const std::string& operatorName, bool onlyBuiltIn = false);

// What a user means by a word: a project, a package, or an operator's name.
struct NamedSource {
  std::unique_ptr<OperatorSource> source;
  std::string operatorName;  // Empty unless the word was one.
};
NamedSource OpenNamed(const std::string& word, const std::vector<fs::path>& includes, bool debug);

struct PackageOptions {
  bool debug = false;
  bool allVariants = false;
  bool portable = false;  // For every chip that the operators list, and any processor.
  // To build for, if not only the default one. The first is what the package runs as, unless a chip is chosen.
  std::vector<const Chip*> chips;
};
struct BuiltPackage {
  Arguments functions;  // The second phase of each aclnn pair.
  std::string layerLeftOut;
  // What the layer uses, and nothing defines.
  std::set<std::string> missingFunctions;  // Why, if op_api was.
};
// Replaces an earlier package at `folder` only once the new one is whole.
BuiltPackage BuildPackage(const Project& project, const fs::path& folder, const PackageOptions& options);

}  // namespace asctwin
