// Keeps the build cache within its limit, by removing the results that have gone unused for longest.
#pragma once

#include <chrono>

#include "base/files.h"

namespace asctwin {

// In bytes, from ASCTWIN_CACHE_LIMIT.
uint64_t CacheLimit();
// Such as "500M" or "2G". An Error names `source`.
uint64_t ParseSize(const std::string& text, std::string_view source);

struct CacheContents {
  uint64_t results = 0;
  uint64_t bytes = 0;
};

// Gives what is left. It only ever removes what Cached has written, whatever else the folder holds.
CacheContents TrimCache(const fs::path& cache, uint64_t limit, std::chrono::seconds spared = {});

// For each compile to call. Only now and then does it read the cache, and it spares what a running build may need.
void TrimCacheIfDue(const fs::path& cache);

}  // namespace asctwin
