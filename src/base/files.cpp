#include "base/files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <sstream>
#include <tuple>
#include <utility>

#include "base/error.h"

namespace asctwin {
namespace {

constexpr std::string_view kScratchPrefix = ".asctwin-scratch-";

std::atomic<int> namesGiven;

bool WriteAll(int file, std::span<const std::string_view> parts) {
  for (std::string_view part : parts) {
    while (!part.empty()) {
      const ssize_t written = TEMP_FAILURE_RETRY(write(file, part.data(), part.size()));
      if (written < 0) return false;
      part.remove_prefix(written);
    }
  }
  return true;
}

// This and ReplaceFile give 0, or else an errno.
int WriteToStream(const fs::path& path, std::span<const std::string_view> parts) {
  const int file = open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  const int failure = file >= 0 && WriteAll(file, parts) ? 0 : errno;
  if (file >= 0) close(file);
  return failure;
}

int ReplaceFile(const fs::path& path, std::span<const std::string_view> parts) {
  struct stat old = {};
  const bool exists = stat(path.c_str(), &old) == 0;
  // Renaming would get around a file's being read-only.
  if (exists && access(path.c_str(), W_OK) != 0) return errno;
  // Each file has one name for its drafts, so the next write uses up what a killed process has left.
  const fs::path draft = path.parent_path() / fmt::format(".asctwin-draft-{:x}", fs::hash_value(path.filename()));
  const LockedFile locked(draft, O_WRONLY | O_CREAT | O_NOFOLLOW);
  const int file = locked.Descriptor();
  if (file < 0) return errno;
  if (exists) {
    // Only root may give a file away, and some file systems have no modes.
    std::ignore = fchown(file, old.st_uid, old.st_gid);
    fchmod(file, old.st_mode & ALLPERMS);
  }
  if (ftruncate(file, 0) == 0 && WriteAll(file, parts) && rename(draft.c_str(), path.c_str()) == 0) return 0;
  const int failure = errno;
  unlink(draft.c_str());
  return failure;
}

bool IsStillAt(const fs::path& path, int file) {
  struct stat named = {};
  struct stat opened = {};
  return stat(path.c_str(), &named) == 0 && fstat(file, &opened) == 0 && named.st_ino == opened.st_ino;
}

// A live process holds the lock of each scratch folder that it uses.
void RemoveAbandonedScratch(const fs::path& within) {
  std::error_code ignored;
  for (const fs::path& entry : fs::directory_iterator(within, ignored)) {
    const int folder =
        ScratchFolder::IsOne(entry) ? open(entry.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC) : -1;
    if (folder < 0) continue;
    struct stat status = {};
    const bool isOwn = fstat(folder, &status) == 0 && status.st_uid == geteuid();
    if (isOwn && flock(folder, LOCK_EX | LOCK_NB) == 0) fs::remove_all(entry, ignored);
    close(folder);
  }
}

}  // namespace

std::string ReadFile(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw Error("cannot read {}: {}", path.string(), std::strerror(errno));
  if (fs::is_directory(path)) throw Error("cannot read {}: it is a folder", path.string());
  std::ostringstream text;
  text << file.rdbuf();
  return std::move(text).str();
}

void WriteFile(const fs::path& path, std::span<const std::string_view> parts) {
  const fs::path destination = DestinationOf(path);
  if (const int failure = destination.empty() ? WriteToStream(path, parts) : ReplaceFile(destination, parts))
    throw Error("cannot write {}: {}", path.string(), std::strerror(failure));
}

fs::path DestinationOf(const fs::path& path) {
  constexpr int kMostLinks = 40;
  std::error_code ignored;
  fs::path file = path;
  for (int links = 0; fs::is_symlink(file, ignored); ++links) {
    if (links == kMostLinks) throw Error("cannot write {}: {}", path.string(), std::strerror(ELOOP));
    // A link in /proc stands for an open descriptor, even where that has been redirected to a file.
    if (IsWithin(fs::canonical(fs::absolute(file).parent_path()), "/proc")) return {};
    file = file.parent_path() / fs::read_symlink(file);
  }
  return fs::exists(file, ignored) && !fs::is_regular_file(file, ignored) ? fs::path() : file;
}

bool IsWithin(const fs::path& path, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first == folder.end();
}

LockedFile::LockedFile(const fs::path& path, int flags)
    : dropInChild_([this] {
        // Unlocking would take the lock from the parent too.
        if (descriptor_ >= 0) close(std::exchange(descriptor_, -1));
      }) {
  // The previous holder may have renamed or removed the file.
  while ((descriptor_ = open(path.c_str(), flags | O_CLOEXEC, 0666)) >= 0) {
    TEMP_FAILURE_RETRY(flock(descriptor_, LOCK_EX));
    if (IsStillAt(path, descriptor_)) return;
    Close();
  }
}

void LockedFile::Close() {
  if (descriptor_ < 0) return;
  // Closing alone leaves the lock with a child that is just starting another program.
  flock(descriptor_, LOCK_UN);
  close(std::exchange(descriptor_, -1));
}

ScratchFolder::ScratchFolder(const fs::path& within) {
  const fs::path parent = fs::absolute(within.empty() ? "." : within);
  RemoveAbandonedScratch(parent);
  // Until the new folder is locked, another process may take it for an abandoned one.
  while (!inUse_ || inUse_->Descriptor() < 0) {
    path_ = parent / fmt::format("{}{}-{}", kScratchPrefix, getpid(), namesGiven++);
    std::error_code error;
    const bool isNew = fs::create_directories(path_, error);
    if (isNew && inUse_.emplace(path_, O_RDONLY | O_DIRECTORY).Descriptor() < 0 && errno != ENOENT)
      error.assign(errno, std::generic_category());
    if (error) throw Error("cannot write in {}: {}", parent.string(), error.message());
  }
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

bool ScratchFolder::IsOne(const fs::path& path) { return path.filename().native().starts_with(kScratchPrefix); }

fs::path UnusedName(const fs::path& scratch) { return scratch / fmt::format("part{}", namesGiven++); }

}  // namespace asctwin
