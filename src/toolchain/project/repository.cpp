#include "toolchain/project/repository.h"

#include <algorithm>
#include <set>

namespace asctwin {
namespace {

fs::path FindRoot(const fs::path& folder) {
  for (fs::path root = folder; root != root.root_path(); root = root.parent_path()) {
    if (fs::is_directory(root / "common/inc")) return root;
  }
  return {};
}

}  // namespace

Repository::Repository(const fs::path& project, const std::vector<fs::path>& extraIncludes)
    : root_(FindRoot(project)), families_{project.parent_path()} {
  if (!root_.empty()) {
    std::set<fs::path> others;
    std::error_code ignored;
    for (const fs::path& top : {root_, project.parent_path().parent_path()}) {
      for (const auto& entry : fs::directory_iterator(top, ignored)) others.insert(entry.path());
    }
    families_.insert(families_.end(), others.begin(), others.end());
    families_.push_back(root_);
  }
  families_.insert(families_.end(), extraIncludes.begin(), extraIncludes.end());
}

fs::path Repository::KernelFolder(const std::string& name) const {
  if (name == "inc") return root_.empty() ? root_ : root_ / "common/inc/op_kernel";
  for (const fs::path& family : families_) {
    if (fs::is_directory(family / name / "op_kernel")) return family / name / "op_kernel";
  }
  return {};
}

fs::path Repository::OperatorFolder(std::string name) const {
  std::replace(name.begin(), name.end(), '.', '/');
  // A list may hold variables and other words that name no folder.
  if (name.empty() || name.starts_with('/')) return {};
  for (const fs::path& family : families_) {
    for (const char* part : {"op_host", "op_kernel", "op_api", "op_graph"}) {
      std::error_code ignored;
      if (fs::is_directory(family / name / part, ignored)) return fs::canonical(family / name);
    }
  }
  return {};
}

}  // namespace asctwin
