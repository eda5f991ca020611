#include "toolchain/project/repository.h"

#include <algorithm>

namespace asctwin {
namespace {

// Enough for experimental/family/operator, and for the settings file.
constexpr int kMostDepth = 3;

bool IsOperatorFolder(const fs::path& folder) {
  return std::ranges::any_of(std::array{"op_host", "op_kernel", "op_api", "op_graph"}, [&](const char* part) {
    std::error_code ignored;
    return fs::is_directory(folder / part, ignored);
  });
}

}  // namespace

Repository::Repository(const fs::path& project, const fs::path& root, const std::vector<fs::path>& extraFolders)
    : families_{project.parent_path()} {
  if (!root.empty()) Search(root, 0);
  const auto distance = [&](const fs::path& family) {
    const fs::path way = family.lexically_relative(project);
    return std::tuple(std::ranges::count(way, ".."), std::distance(way.begin(), way.end()), way);
  };
  std::ranges::sort(families_, {}, distance);
  families_.insert(families_.end(), extraFolders.begin(), extraFolders.end());
}

void Repository::Search(const fs::path& folder, int depth) {
  families_.push_back(folder);
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(folder, ignored)) {
    const std::string name = entry.path().filename();
    if (name == "ascendc_config.json" && (settingsFile_.empty() || entry.path() < settingsFile_)) settingsFile_ = entry;
    if (depth < kMostDepth && !name.starts_with('.') && entry.is_directory(ignored) && !IsOperatorFolder(entry) &&
        !fs::exists(entry.path() / "CMakeCache.txt", ignored))
      Search(entry, depth + 1);
  }
}

fs::path Repository::KernelFolder(const std::string& name) const {
  for (const fs::path& family : families_) {
    std::error_code ignored;
    if (fs::is_directory(family / name / "op_kernel", ignored)) return family / name / "op_kernel";
  }
  return {};
}

fs::path Repository::OperatorFolder(std::string name) const {
  std::replace(name.begin(), name.end(), '.', '/');
  // A list may hold variables and other words that name no folder.
  if (name.empty() || name.starts_with('/')) return {};
  for (const fs::path& family : families_) {
    if (IsOperatorFolder(family / name)) return fs::canonical(family / name);
  }
  return {};
}

}  // namespace asctwin
