#include "framework/operator/shared_library.h"

#include <dlfcn.h>
#include <sys/stat.h>

#include <map>
#include <mutex>
#include <string>

namespace asctwin {
namespace {

// How many other files had been seen at `path` before the present one. A loaded file keeps its inode, so no later one
// can be taken for it.
size_t GenerationOf(const std::filesystem::path& path) {
  using FileId = std::pair<dev_t, ino_t>;
  static std::mutex mutex;
  static auto& seen = *new std::map<std::filesystem::path, std::map<FileId, size_t>>;
  struct stat status = {};
  if (stat(path.c_str(), &status) != 0) return 0;
  const std::lock_guard lock(mutex);
  auto& files = seen[path];
  return files.try_emplace({status.st_dev, status.st_ino}, files.size()).first->second;
}

}  // namespace

// The loader answers a name that it knows without looking at the file. So each new file gets a new spelling of its
// path, in which its generation is written in binary, as "./" and ".//".
void* OpenSharedLibrary(const std::filesystem::path& path) {
  const std::filesystem::path whole = std::filesystem::absolute(path);
  std::string spelling = whole.parent_path().string() + "/";
  for (size_t generation = GenerationOf(whole); generation != 0; generation /= 2)
    spelling += generation % 2 == 0 ? "./" : ".//";
  return dlopen((spelling + whole.filename().string()).c_str(), RTLD_NOW | RTLD_LOCAL);
}

}  // namespace asctwin
