#include "toolchain/cache/cache_eviction.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <vector>

#include "base/error.h"
#include "base/settings.h"

namespace asctwin {
namespace {

using FileClock = fs::file_time_type::clock;

// Other processes add and remove files meanwhile, so none of these functions takes a missing file for an error.
std::vector<fs::path> FoldersNamedByHash(const fs::path& folder) {
  std::vector<fs::path> found;
  std::error_code error;
  for (fs::directory_iterator child(folder, error); child != fs::directory_iterator(); child.increment(error)) {
    const std::string name = child->path().filename();
    if (name.size() == 32 && name.find_first_not_of("0123456789abcdef") == std::string::npos &&
        fs::is_directory(child->symlink_status(error)))
      found.push_back(*child);
  }
  return found;
}

struct CachedResult {
  explicit CachedResult(fs::path own) : folder(std::move(own)) {
    std::error_code error;
    lastUse = fs::last_write_time(folder, error);
    std::vector<fs::path> files = {fs::path(folder) += ".inputs"};
    for (fs::directory_iterator file(folder, error); file != fs::directory_iterator(); file.increment(error))
      files.push_back(*file);
    for (const fs::path& file : files) {
      if (const uint64_t size = fs::file_size(file, error); !error) bytes += size;
    }
  }

  // False if a process is using its entry. That may be this one, so it must not wait.
  bool Remove() const {
    const fs::path entry = folder.parent_path();
    const int lock = open((entry / "lock").c_str(), O_RDWR | O_CLOEXEC);
    const bool isFree = lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) == 0;
    if (std::error_code ignored; isFree) {
      for (const char* suffix : {".checksum", ".inputs", ""}) fs::remove_all(fs::path(folder) += suffix, ignored);
      if (FoldersNamedByHash(entry).empty()) {
        for (const fs::path& path : {entry / "inputs", entry / "lock", entry}) fs::remove(path, ignored);
      }
      flock(lock, LOCK_UN);
    }
    if (lock >= 0) close(lock);
    return isFree;
  }

  fs::path folder;
  fs::file_time_type lastUse;
  uint64_t bytes = 0;
};

}  // namespace

uint64_t ParseSize(const std::string& text, std::string_view source) {
  uint32_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const size_t unit = std::string_view("KMG").find(static_cast<char>(std::toupper(static_cast<unsigned char>(*end))));
  if (error != std::errc() || unit == std::string_view::npos || end + 1 != text.data() + text.size())
    throw Error("{} must be a whole number with K, M or G, such as 500M, but is '{}'", source, text);
  return uint64_t{number} << 10 * (unit + 1);
}

uint64_t CacheLimit() { return ParseSize(Environment("ASCTWIN_CACHE_LIMIT").value_or("5G"), "ASCTWIN_CACHE_LIMIT"); }

CacheContents TrimCache(const fs::path& cache, uint64_t limit, std::chrono::seconds spared) {
  std::vector<CachedResult> results;
  CacheContents left;
  for (const fs::path& entry : FoldersNamedByHash(cache)) {
    if (std::error_code ignored; !fs::exists(entry / "lock", ignored)) continue;
    for (const fs::path& folder : FoldersNamedByHash(entry)) left.bytes += results.emplace_back(folder).bytes;
  }
  left.results = results.size();
  std::ranges::sort(results, {}, &CachedResult::lastUse);
  for (const CachedResult& result : results) {
    if (left.bytes <= limit || (spared.count() != 0 && result.lastUse > FileClock::now() - spared)) break;
    if (result.Remove()) left = {left.results - 1, left.bytes - result.bytes};
  }
  return left;
}

void TrimCacheIfDue(const fs::path& cache) {
  constexpr std::chrono::minutes kInterval(10), kSpared(60);
  const uint64_t limit = CacheLimit();
  const fs::path stamp = cache / "scratch/trimmed";
  std::error_code isMissing;
  if (const auto last = fs::last_write_time(stamp, isMissing); !isMissing && last > FileClock::now() - kInterval)
    return;
  WriteFile(stamp, "");
  TrimCache(cache, limit, kSpared);
}

}  // namespace asctwin
