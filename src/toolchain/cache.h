// Where asctwin is installed, and the cache of what it has compiled. The cache may be deleted at any time.
#pragma once

#include <functional>
#include <set>

#include "device/files.h"
#include "toolchain/process.h"

namespace asctwin {

// The folder with bin, include and lib64.
const fs::path& ToolkitHome();
// ASCTWIN_CACHE, or else asctwin under the user's cache folder.
const fs::path& CacheFolder();

// Also covers this build of asctwin, so that nothing compiled by another is used.
std::string Digest(const Arguments& parts);

// Writes the file that it is given, and returns the files that it read.
using Producer = std::function<std::set<fs::path>(const fs::path& output)>;

// The result of `produce`, made anew unless the recipe and the contents of all that it read are the same as before.
// Processes may share the cache: one produces while the others wait.
fs::path Cached(const Arguments& recipe, const std::string& fileName, const Producer& produce,
                const fs::path& cache = CacheFolder());

}  // namespace asctwin
