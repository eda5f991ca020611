#include "check/report/shared_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <fmt/format.h>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <memory>

#include "base/error.h"
#include "base/files.h"

namespace asctwin {
namespace {

std::string LinkTextOf(const std::string& name) { return fmt::format("/memfd:{} (deleted)", name); }

// A program may close descriptors that it knows nothing of, and get their numbers again for files of its own.
bool LeadsTo(const char* link, std::string_view linkText) {
  char text[256];
  const ssize_t length = readlink(link, text, sizeof text);
  return length > 0 && std::string_view(text, length) == linkText;
}

// 0 if there is none.
pid_t ParentOf(pid_t process) {
  std::ifstream status(fmt::format("/proc/{}/status", process));
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with("PPid:")) return std::stoi(line.substr(line.find(':') + 1));
  }
  return 0;
}

}  // namespace

SharedFile::SharedFile(int descriptor, const std::string& name)
    : path_(fmt::format("/proc/self/fd/{}", descriptor)), linkText_(LinkTextOf(name)) {
  if (descriptor < 0) throw Error("cannot share findings between processes: {}", std::strerror(errno));
}

SharedFile SharedFile::Create(const std::string& name) { return {memfd_create(name.c_str(), MFD_CLOEXEC), name}; }

std::vector<SharedFile> SharedFile::OfAncestors(const std::string& name) {
  std::vector<SharedFile> files;
  const std::string linkText = LinkTextOf(name);
  for (pid_t process = getppid(); process != 0; process = ParentOf(process)) {
    // The descriptors of another user's process cannot be listed, and a process may end at any time.
    std::error_code ended;
    for (fs::directory_iterator link(fmt::format("/proc/{}/fd", process), ended); link != fs::directory_iterator();
         link.increment(ended)) {
      const int file = LeadsTo(link->path().c_str(), linkText) ? open(link->path().c_str(), O_RDWR | O_CLOEXEC) : -1;
      if (file >= 0) files.push_back({file, name});
    }
  }
  return files;
}

void SharedFile::Update(const std::function<void(std::string&)>& change) const {
  std::string text;
  if (!LeadsTo(path_.c_str(), linkText_)) return change(text);
  const LockedFile file(path_, O_RDWR);
  text = ReadFile(path_);
  change(text);
  if (pwrite(file.Descriptor(), text.data(), text.size(), 0) != std::ssize(text) ||
      ftruncate(file.Descriptor(), std::ssize(text)) != 0)
    throw Error("cannot share findings between processes: {}", std::strerror(errno));
}

void SharedFile::Append(std::string_view text) const {
  const auto file =
      LeadsTo(path_.c_str(), linkText_) ? std::make_unique<LockedFile>(path_, O_WRONLY | O_APPEND) : nullptr;
  if (file != nullptr && write(file->Descriptor(), text.data(), text.size()) != std::ssize(text))
    throw Error("cannot share results between processes: {}", std::strerror(errno));
}

bool SharedFile::IsEmpty() const noexcept {
  struct stat status = {};
  return !LeadsTo(path_.c_str(), linkText_) || stat(path_.c_str(), &status) != 0 || status.st_size == 0;
}

}  // namespace asctwin
