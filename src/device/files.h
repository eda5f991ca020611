// Whole files, read and written so that a failure is an Error and never leaves half a file.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace asctwin {

namespace fs = std::filesystem;

std::string ReadFile(const fs::path& path);

// Writes beside the file and then renames. What is not a regular file, such as /dev/stdout, is written in place.
void WriteFile(const fs::path& path, std::span<const std::string_view> parts);
inline void WriteFile(const fs::path& path, std::string_view text) { WriteFile(path, {&text, 1}); }

// A name beside `path` that no other process or thread uses.
fs::path TemporarySibling(const fs::path& path);

// A folder that is removed with all that it holds, unless it has been renamed by then.
class ScratchFolder {
 public:
  explicit ScratchFolder(const fs::path& beside);
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  const fs::path& Path() const { return path_; }

 private:
  fs::path path_;
};

}  // namespace asctwin
