#include "toolchain/source_files.h"

#include <algorithm>
#include <sstream>

#include "toolchain/process.h"

namespace asctwin {
namespace {

bool IsCode(const fs::path& path) {
  static const std::set<fs::path> endings = {".cpp", ".cc", ".asc", ".h", ".hpp", ".inc", ".inl"};
  return endings.contains(path.extension());
}

Arguments IncludesOf(const fs::path& file) {
  Arguments names;
  std::istringstream text(ReadFile(file));
  for (std::string line; std::getline(text, line);) {
    const size_t hash = line.find_first_not_of(" \t\xEF\xBB\xBF");
    if (hash == std::string::npos || line[hash] != '#' ||
        line.find("include", hash) != line.find_first_not_of(" \t", hash + 1))
      continue;
    const size_t open = line.find_first_of("\"<", hash);
    if (open != std::string::npos)
      names.push_back(line.substr(open + 1, line.find_first_of("\">", open + 1) - open - 1));
  }
  return names;
}

}  // namespace

std::set<fs::path> CodeUnder(const fs::path& folder) {
  std::set<fs::path> files;
  if (!fs::is_directory(folder)) return files;
  for (auto entry = fs::recursive_directory_iterator(folder); entry != fs::recursive_directory_iterator(); ++entry) {
    const std::string name = entry->path().filename();
    const bool isBuilt = name == "build" || name == "CMakeFiles" ||
                         (entry->is_directory() && fs::exists(entry->path() / "CMakeCache.txt"));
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
      if (files.insert(candidate.lexically_normal()).second) unread.push_back(candidate.lexically_normal());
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
