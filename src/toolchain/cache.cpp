#include "toolchain/cache.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <sys/file.h>
#include <unistd.h>
#include <xxhash.h>

#include <algorithm>
#include <cstring>
#include <span>
#include <sstream>

#include "device/error.h"
#include "device/settings.h"

namespace asctwin {
namespace {

std::string Hash(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::string HashOfContents(const std::set<fs::path>& files) {
  std::string hashes;
  for (const fs::path& file : files) hashes += fs::is_regular_file(file) ? Hash(ReadFile(file)) : "missing";
  return Hash(hashes);
}

const fs::path& ThisLibrary() {
  static const fs::path path = [] {
    Dl_info module;
    dladdr(reinterpret_cast<const void*>(&Hash), &module);
    return fs::canonical(module.dli_fname);
  }();
  return path;
}

// A program may change its folder before the first use, and the loader's path may be relative.
[[maybe_unused]] const bool kLocatedAtLoad = !ThisLibrary().empty();

// The linker's hash of this library. Unlike the file's contents, it stays the same when an installer strips the file.
std::string BuildNote() {
  std::string note;
  dl_iterate_phdr(
      [](dl_phdr_info* module, size_t, void* found) {
        const std::span segments(module->dlpi_phdr, module->dlpi_phnum);
        const bool isThis = std::any_of(segments.begin(), segments.end(), [&](const auto& segment) {
          return reinterpret_cast<uintptr_t>(&Hash) - module->dlpi_addr - segment.p_vaddr < segment.p_memsz;
        });
        for (const auto& segment : segments) {
          if (isThis && segment.p_type == PT_NOTE)
            static_cast<std::string*>(found)->append(reinterpret_cast<const char*>(module->dlpi_addr + segment.p_vaddr),
                                                     segment.p_memsz);
        }
        return isThis ? 1 : 0;
      },
      &note);
  return note;
}

const std::string& BuildIdentity() {
  static const std::string identity = [] {
    std::set<fs::path> files;
    const auto throughLinks = fs::directory_options::follow_directory_symlink;
    for (const auto& entry : fs::recursive_directory_iterator(ToolkitHome() / "include", throughLinks))
      files.insert(entry.path());
    return HashOfContents(files) + Hash(BuildNote());
  }();
  return identity;
}

class Lock {
 public:
  explicit Lock(const fs::path& path) : file_(open(path.c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0666)) {
    if (file_ < 0)
      throw Error("cannot use the cache at {}: {}; set ASCTWIN_CACHE to another folder",
                  path.parent_path().parent_path().string(), std::strerror(errno));
    TEMP_FAILURE_RETRY(flock(file_, LOCK_EX));
  }
  ~Lock() { close(file_); }
  Lock(const Lock&) = delete;
  Lock& operator=(const Lock&) = delete;

 private:
  int file_;
};

std::set<fs::path> ReadList(const fs::path& path) {
  std::set<fs::path> files;
  std::istringstream list(fs::exists(path) ? ReadFile(path) : "");
  for (std::string file; std::getline(list, file, '\0');) files.insert(file);
  return files;
}

}  // namespace

const fs::path& ToolkitHome() {
  static const fs::path home = ThisLibrary().parent_path().parent_path();
  return home;
}

const fs::path& CacheFolder() {
  static const fs::path folder = fs::absolute([]() -> fs::path {
    if (const auto chosen = Environment("ASCTWIN_CACHE")) return *chosen;
    if (const auto caches = Environment("XDG_CACHE_HOME")) return fs::path(*caches) / "asctwin";
    if (const auto home = Environment("HOME")) return fs::path(*home) / ".cache/asctwin";
    return fs::temp_directory_path() / fmt::format("asctwin-{}", getuid());
  }());
  return folder;
}

std::string Digest(const Arguments& parts) {
  std::string text = BuildIdentity();
  for (const std::string& part : parts) text += '\0' + part;
  return Hash(text);
}

fs::path Cached(const Arguments& recipe, const std::string& fileName, const Producer& produce, const fs::path& cache) {
  const fs::path entry = cache / Digest(recipe);
  std::error_code ignored;
  fs::create_directories(entry, ignored);
  const Lock lock(entry / "lock");
  if (fs::path known = entry / HashOfContents(ReadList(entry / "inputs")) / fileName; fs::exists(known)) return known;

  const ScratchFolder scratch(entry / fileName);
  const auto started = fs::last_write_time(scratch.Path());
  std::set<fs::path> inputs = produce(scratch.Path() / fileName);
  std::erase_if(inputs, [&](const fs::path& file) { return file.parent_path() == scratch.Path(); });
  std::string contents = HashOfContents(inputs);
  std::string list;
  for (const fs::path& file : inputs) {
    list += file.string() + '\0';
    // A file that was saved during the compile may not be what was compiled, so the result must never be found again.
    const auto saved = fs::last_write_time(file, ignored);
    if (saved > started && saved <= fs::file_time_type::clock::now())
      contents = Hash(contents + scratch.Path().string());
  }
  fs::create_directories(entry / contents);
  fs::rename(scratch.Path() / fileName, entry / contents / fileName);
  WriteFile(entry / "inputs", list);
  return entry / contents / fileName;
}

}  // namespace asctwin
