// The operators around a project, which it may take code from.
#pragma once

#include <vector>

#include "base/files.h"

namespace asctwin {

class Repository {
 public:
  Repository(const fs::path& project, const std::vector<fs::path>& extraIncludes);

  // The enclosing folder that has common/inc. Empty for a project that stands alone.
  const fs::path& Root() const { return root_; }

  // Each gives an empty path if there is none. What a kernel means by `../name`:
  fs::path KernelFolder(const std::string& name) const;
  // What CMake's DEPENDENCIES means by `name` or `family.name`:
  fs::path OperatorFolder(std::string name) const;

 private:
  fs::path root_;
  std::vector<fs::path> families_;  // Folders of operators, the nearest first.
};

}  // namespace asctwin
