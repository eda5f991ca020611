// Whole files, read and written so that a failure is an Error and never leaves half a file.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/after_fork.h"

namespace asctwin {

namespace fs = std::filesystem;

std::string ReadFile(const fs::path& path);

// Writes a draft beside the file and then renames it, so a failure leaves the old file whole. The new file has the old
// one's mode, and a symbolic link goes on pointing at it. A stream, such as /dev/stdout, is written in place.
void WriteFile(const fs::path& path, std::span<const std::string_view> parts);
inline void WriteFile(const fs::path& path, std::string_view text) { WriteFile(path, {&text, 1}); }

// The file that writing to `path` would make or replace, past any symbolic links. Empty for a stream.
fs::path DestinationOf(const fs::path& path);

bool IsWithin(const fs::path& path, const fs::path& folder);

// An open file or folder, which no other thread or process can lock meanwhile. A forked child does not keep the lock.
class LockedFile {
 public:
  // Waits for the lock. `flags` are those of `open`.
  LockedFile(const fs::path& path, int flags);
  ~LockedFile() { Close(); }

  // Negative, with errno set, if the file could not be opened.
  int Descriptor() const { return descriptor_; }

 private:
  void Close();

  int descriptor_ = -1;
  AfterFork dropInChild_;
};

// A folder that is removed with all that it holds, unless it has been renamed by then. Those that killed processes
// have left in the same place are removed when this one is made.
class ScratchFolder {
 public:
  explicit ScratchFolder(const fs::path& within);
  ~ScratchFolder();

  static bool IsOne(const fs::path& path);
  const fs::path& Path() const { return path_; }

 private:
  fs::path path_;
  std::optional<LockedFile> inUse_;
};

// A name within a scratch folder that no other thread uses.
fs::path UnusedName(const fs::path& scratch);

}  // namespace asctwin
