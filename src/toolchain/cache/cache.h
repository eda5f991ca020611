// Where asctwin is installed, and the cache of what it has compiled. The cache may be deleted at any time.
#pragma once

#include <functional>
#include <set>

#include "base/files.h"
#include "base/process.h"

namespace asctwin {

// The folder with bin, include and lib64.
const fs::path& ToolkitHome();
// ASCTWIN_CACHE, or else asctwin under the user's cache folder.
const fs::path& CacheFolder();

// Where scratch folders for the compiler go.
inline fs::path CacheScratch(const fs::path& cache = CacheFolder()) { return cache / "scratch"; }

std::string Hash(std::string_view bytes);
// Also covers this build of asctwin, so that nothing compiled by another is used.
std::string Digest(const Arguments& parts);

// What a result depends on, apart from its recipe.
struct Inputs {
  Inputs& operator+=(const Inputs& more);

  // The files whose contents matter.
  std::set<fs::path> read;
  // The paths at which it matters whether there is a file, such as those where a header was looked for.
  std::set<fs::path> sought;
};

// Writes the file that it is given.
using Producer = std::function<Inputs(const fs::path& output)>;

// The result of `produce`, made anew unless the recipe and all inputs are as they were, and the result is undamaged.
// Processes may share the cache: one produces while the others wait.
fs::path Cached(const Arguments& recipe, const std::string& fileName, const Producer& produce,
                const fs::path& cache = CacheFolder());

// The inputs of these results of Cached. Other words among them, such as a linker's flags, have none.
Inputs InputsOf(const Arguments& results);

}  // namespace asctwin
