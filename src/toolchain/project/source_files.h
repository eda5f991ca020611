// Finds a project's code without compiling it: by folder, and by the text of #include lines.
#pragma once

#include <functional>
#include <set>

#include "base/files.h"

namespace asctwin {

inline bool IsSource(const fs::path& file) { return file.extension() == ".cpp" || file.extension() == ".cc"; }

// A source or a header.
bool IsCode(const fs::path& path);

// Without the hand-written aclnn layer and the tests. Empty if there is no such folder.
std::set<fs::path> CodeUnder(const fs::path& folder);

// Gives the folder that `../name` stands for, or an empty path.
using NeighbourFinder = std::function<fs::path(const std::string& name)>;

// Adds all that `files` include.
void FollowIncludes(std::set<fs::path>& files, const std::vector<fs::path>& folders,
                    const NeighbourFinder& neighbourOf);

}  // namespace asctwin
