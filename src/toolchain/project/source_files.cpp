#include "toolchain/project/source_files.h"

#include <algorithm>

#include "toolchain/cache/header_search.h"

namespace asctwin {
namespace {

// The path without `..`, unless that has led out of a linked folder, and so means something else.
fs::path Simplified(const fs::path& file) {
  std::error_code ignored;
  return fs::equivalent(file, file.lexically_normal(), ignored) ? file.lexically_normal() : fs::canonical(file);
}

Arguments IncludesOf(const fs::path& file) {
  const HeaderNames named(ReadFile(file));
  Arguments names = named.hasComputed ? named.possible : Arguments();
  for (const HeaderNames::Name& name : named.spelled) names.push_back(name.path);
  return names;
}

}  // namespace

bool IsCode(const fs::path& path) {
  static const std::set<fs::path> endings = {".cpp", ".cc", ".asc", ".h", ".hpp", ".inc", ".inl"};
  return endings.contains(path.extension());
}

std::set<fs::path> CodeUnder(const fs::path& folder) {
  std::set<fs::path> files;
  if (!fs::is_directory(folder)) return files;
  for (auto entry = fs::recursive_directory_iterator(folder); entry != fs::recursive_directory_iterator(); ++entry) {
    const std::string name = entry->path().filename();
    const bool isBuilt = name == "build" || name == "CMakeFiles" ||
                         (entry->is_directory() && (fs::exists(entry->path() / "CMakeCache.txt") ||
                                                    fs::exists(entry->path() / "op_impl/asctwin")));
    if (name == "op_api" || name == "tests" || isBuilt || name.starts_with('.'))
      entry.disable_recursion_pending();
    else if (entry->is_regular_file() && IsCode(entry->path()))
      files.insert(entry->path());
  }
  return files;
}

void FollowIncludes(std::set<fs::path>& files, const std::vector<fs::path>& folders,
                    const NeighbourFinder& neighbourOf) {
  for (std::vector<fs::path> unread(files.begin(), files.end()); !unread.empty();) {
    const fs::path file = std::move(unread.back());
    unread.pop_back();
    const auto take = [&](const fs::path& candidate) {
      std::error_code ignored;
      if (!fs::is_regular_file(candidate, ignored)) return false;
      if (const fs::path found = Simplified(candidate); files.insert(found).second) unread.push_back(found);
      return true;
    };
    for (std::string name : IncludesOf(file)) {
      if (take(file.parent_path() / name) ||
          std::any_of(folders.begin(), folders.end(), [&](const fs::path& folder) { return take(folder / name); }))
        continue;
      if (!neighbourOf || !name.starts_with("../")) continue;
      while (name.starts_with("../")) name.erase(0, 3);
      const size_t slash = name.find('/');
      if (const fs::path folder = neighbourOf(name.substr(0, slash)); !folder.empty())
        take(folder / name.substr(slash + 1));
    }
  }
}

}  // namespace asctwin
