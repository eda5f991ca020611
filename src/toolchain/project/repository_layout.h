// What a repository of operators gives each of them: shared headers, sources and options.
#pragma once

#include <map>
#include <set>

#include "base/files.h"
#include "base/process.h"

namespace asctwin {

// How one kind of host code is compiled.
struct SharedCode {
  std::vector<fs::path> includes;
  Arguments options;
  // The repository links these into every operator.
  std::set<fs::path> sources;
};

struct RepositoryLayout {
  // Empty for a project that stands alone.
  fs::path root;
  SharedCode host;
  SharedCode layer;
  std::vector<fs::path> kernelIncludes;
  // The vendor's build copies these folders beside the kernels, under these names.
  std::map<std::string, fs::path> besideKernels;
  // Those of CMake's options that are on by default.
  Arguments optionsOn;
  // Every folder that a CMake variable names. The repository's opbase is among them, if it has found one.
  std::set<fs::path> namedFolders;
  // What CMake said, if it could not read the repository to its end.
  std::string complaint;
};

// Asks the CMake files of the enclosing repository how they compile the operator. Where there are none, or they do not
// compile it, the repository is the enclosing folder that has common/inc.
RepositoryLayout ReadRepositoryLayout(const fs::path& operatorFolder);

}  // namespace asctwin
