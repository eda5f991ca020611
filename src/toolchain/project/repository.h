// The operators around a project, which it may take code from.
#pragma once

#include <map>
#include <vector>

#include "base/files.h"

namespace asctwin {

class Repository {
 public:
  // `root` is empty for a project that stands alone, which sees only the folders beside it and in `extraFolders`.
  Repository(const fs::path& project, const fs::path& root, const std::vector<fs::path>& extraFolders);

  // Each gives an empty path if there is none, and the nearest if there are several. What a kernel means by `../name`:
  fs::path KernelFolder(const std::string& name) const;
  // What a list of dependencies means by `name`, `family.name` or `family/name`:
  fs::path OperatorFolder(std::string name) const;
  // The file with the kernel settings of all operators.
  const fs::path& SettingsFile() const { return settingsFile_; }

 private:
  void Search(const fs::path& folder, int depth);

  std::vector<fs::path> families_;  // Folders that may hold operators, the nearest first.
  fs::path settingsFile_;
};

}  // namespace asctwin
