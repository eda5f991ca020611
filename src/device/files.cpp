#include "device/files.h"

#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <sstream>

#include "device/error.h"

namespace asctwin {

std::string ReadFile(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw Error("cannot read {}: {}", path.string(), std::strerror(errno));
  if (fs::is_directory(path)) throw Error("cannot read {}: it is a folder", path.string());
  std::ostringstream text;
  text << file.rdbuf();
  return std::move(text).str();
}

void WriteFile(const fs::path& path, std::span<const std::string_view> parts) {
  std::error_code error;
  const bool inPlace = fs::exists(path, error) && (!fs::is_regular_file(path, error) || fs::is_symlink(path, error));
  const fs::path written = inPlace ? path : TemporarySibling(path);
  std::ofstream file(written, std::ios::binary);
  for (const std::string_view part : parts) file.write(part.data(), static_cast<std::streamsize>(part.size()));
  file.close();
  if (file && (inPlace || std::rename(written.c_str(), path.c_str()) == 0)) return;
  const std::string reason = std::strerror(errno);
  if (!inPlace) fs::remove(written, error);
  throw Error("cannot write {}: {}", path.string(), reason);
}

fs::path TemporarySibling(const fs::path& path) {
  static std::atomic<int> count;
  return path.parent_path() / fmt::format(".asctwin-{}-{}.tmp", getpid(), count++);
}

ScratchFolder::ScratchFolder(const fs::path& beside) : path_(TemporarySibling(beside)) {
  std::error_code error;
  fs::remove_all(path_, error);
  fs::create_directories(path_, error);
  if (error) throw Error("cannot write in {}: {}", fs::absolute(beside).parent_path().string(), error.message());
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace asctwin
