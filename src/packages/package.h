// Packages: an operator project with all the sources that it needs, behind the vendor's aclnn layout.
#pragma once

#include <memory>

#include "packages/operator_source.h"

namespace asctwin {

// The places within a package.
constexpr const char* kPackageManifest = "op_impl/asctwin/package.json";
constexpr const char* kPackageSources = "op_impl/asctwin/src";
constexpr const char* kPackagePrebuilt = "op_impl/asctwin/prebuilt";

struct Manifest {
  OperatorSource::Definitions definitions;
  const Chip* chip;  // The package runs as this one, unless another is chosen.
  bool debug;
  Project project;                              // Its paths are relative to the package's sources.
  std::map<std::string, std::string> prebuilt;  // The names of the compiled files, by their keys.
};
void WriteManifest(const fs::path& package, const Manifest& manifest);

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

}  // namespace asctwin
