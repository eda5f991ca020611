#include "toolchain/cache/cache.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <fstream>
#include <span>
#include <sstream>

#include "base/error.h"
#include "base/modules.h"
#include "base/settings.h"
#include "toolchain/cache/cache_eviction.h"

namespace asctwin {
namespace {

std::string Spelled(XXH128_hash_t hash) { return fmt::format("{:016x}{:016x}", hash.high64, hash.low64); }

// A precompiled header is too large to be read whole at each use. A file that cannot be read counts as empty.
std::string HashOfFile(const fs::path& path) {
  const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(), XXH3_freeState);
  XXH3_128bits_reset(state.get());
  std::ifstream file(path, std::ios::binary);
  std::array<char, 32 << 10> piece;
  while (file.read(piece.data(), piece.size()).gcount() > 0)
    XXH3_128bits_update(state.get(), piece.data(), file.gcount());
  return Spelled(XXH3_128bits_digest(state.get()));
}

std::string HashOfContents(const std::set<fs::path>& files) {
  std::string hashes;
  for (const fs::path& file : files) hashes += fs::is_regular_file(file) ? HashOfFile(file) : "missing";
  return Hash(hashes);
}

// The linker's hash of this library. Unlike the file's contents, it stays the same when an installer strips the file.
std::string BuildNote() {
  std::string note;
  const Module module = ModuleAt(reinterpret_cast<const void*>(&HashOfContents)).value();
  for (const Elf64_Phdr& segment : module.segments) {
    if (segment.p_type == PT_NOTE)
      note.append(reinterpret_cast<const char*>(module.bias + segment.p_vaddr), segment.p_memsz);
  }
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

// A list of inputs has a letter for each one's kind, its path, and a zero byte.
constexpr char kRead = 'r';
constexpr char kSought = 's';

std::string ListOf(const Inputs& inputs) {
  std::string list;
  for (const fs::path& file : inputs.read) list += kRead + file.string() + '\0';
  for (const fs::path& path : inputs.sought) list += kSought + path.string() + '\0';
  return list;
}

template <class Visit>
void ForEachInput(const std::string& list, Visit visit) {
  std::istringstream entries(list);
  for (std::string entry; std::getline(entries, entry, '\0');) {
    if (!entry.empty()) visit(entry[0], entry.c_str() + 1);
  }
}

// The type is 0 if there is nothing.
struct stat StatusOf(const char* path) {
  struct stat status = {};
  return stat(path, &status) == 0 ? status : decltype(status){};
}

// Empty if the file is missing, which is one way for an entry to be damaged.
std::string TextOrNothing(const fs::path& file) {
  return S_ISREG(StatusOf(file.c_str()).st_mode) ? ReadFile(file) : "";
}

// Stands for the inputs as they are now.
std::string FingerprintOf(const std::string& list) {
  std::string states;
  ForEachInput(list, [&](char kind, const char* path) {
    const mode_t type = StatusOf(path).st_mode & S_IFMT;
    states += kind == kRead && type == S_IFREG ? HashOfFile(path) : std::to_string(type) + ' ';
  });
  return Hash(list + states);
}

bool AnyChangedSince(const std::string& list, timespec started) {
  const auto ordered = [](timespec time) { return std::pair(time.tv_sec, time.tv_nsec); };
  timespec now = {};
  clock_gettime(CLOCK_REALTIME, &now);
  bool hasChanged = false;
  ForEachInput(list, [&](char, const char* path) {
    // Unlike the time of modification, this one cannot be set back. It may be from another machine's clock, though.
    const struct stat status = StatusOf(path);
    hasChanged |= S_ISREG(status.st_mode) && ordered(status.st_ctim) > ordered(started) &&
                  ordered(status.st_ctim) <= ordered(now);
  });
  return hasChanged;
}

// A result lies in a folder that is named after the fingerprint of its inputs. Its other two files lie beside that.
fs::path InputsFileOf(const fs::path& result) { return result.parent_path() += ".inputs"; }
fs::path ChecksumFileOf(const fs::path& result) { return result.parent_path() += ".checksum"; }

std::string ChecksumOf(const fs::path& result) {
  return fmt::format("{} {} {:o}", HashOfFile(result), HashOfFile(InputsFileOf(result)),
                     StatusOf(result.c_str()).st_mode & S_IXUSR);
}

}  // namespace

const fs::path& ToolkitHome() {
  static const fs::path home = FileMappedAt(reinterpret_cast<const void*>(&HashOfContents)).parent_path().parent_path();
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

std::string Hash(std::string_view bytes) { return Spelled(XXH3_128bits(bytes.data(), bytes.size())); }

std::string Digest(const Arguments& parts) {
  std::string text = BuildIdentity();
  for (const std::string& part : parts) text += '\0' + part;
  return Hash(text);
}

Inputs& Inputs::operator+=(const Inputs& more) {
  read.insert(more.read.begin(), more.read.end());
  sought.insert(more.sought.begin(), more.sought.end());
  return *this;
}

fs::path Cached(const Arguments& recipe, const std::string& fileName, const Producer& produce, const fs::path& cache) {
  const fs::path entry = cache / Digest(recipe);
  std::error_code ignored;
  fs::create_directories(entry, ignored);
  const LockedFile lock(entry / "lock", O_CREAT | O_RDWR);
  if (lock.Descriptor() < 0) {
    throw Error("cannot use the cache at {}: {}; set ASCTWIN_CACHE to another folder", cache.string(),
                std::strerror(errno));
  }
  const fs::path latestInputs = entry / "inputs";
  fs::path result = entry / FingerprintOf(TextOrNothing(latestInputs)) / fileName;
  if (TextOrNothing(ChecksumFileOf(result)) == ChecksumOf(result)) {
    // Eviction goes by the time of this folder.
    utimensat(AT_FDCWD, result.parent_path().c_str(), nullptr, 0);
    return result;
  }

  const ScratchFolder scratch(CacheScratch(cache));
  TrimCacheIfDue(cache);
  const timespec started = StatusOf(scratch.Path().c_str()).st_ctim;
  Inputs inputs = produce(scratch.Path() / fileName);
  for (auto* paths : {&inputs.read, &inputs.sought})
    std::erase_if(*paths, [&](const fs::path& path) { return path.native().starts_with(scratch.Path().native()); });
  const std::string list = ListOf(inputs);
  std::string fingerprint = FingerprintOf(list);
  // A file that was saved during the compile may not be what was compiled, so the result must never be found again.
  if (AnyChangedSince(list, started)) fingerprint = Hash(fingerprint + scratch.Path().string());

  result = entry / fingerprint / fileName;
  fs::create_directories(result.parent_path());
  fs::rename(scratch.Path() / fileName, result);
  WriteFile(InputsFileOf(result), list);
  WriteFile(ChecksumFileOf(result), ChecksumOf(result));
  WriteFile(latestInputs, list);
  return result;
}

Inputs InputsOf(const Arguments& results) {
  Inputs inputs;
  for (const std::string& result : results) {
    if (!result.starts_with('/')) continue;
    ForEachInput(TextOrNothing(InputsFileOf(result)),
                 [&](char kind, const char* path) { (kind == kRead ? inputs.read : inputs.sought).emplace(path); });
  }
  return inputs;
}

}  // namespace asctwin
