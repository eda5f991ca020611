#include "runtime/call_log.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <tuple>

#include "base/error.h"
#include "base/settings.h"

namespace asctwin {
namespace {

constexpr int kNoFile = -1;

int OpenLog() {
  const auto name = Environment("ASCTWIN_CALL_LOG");
  if (!name) return kNoFile;
  if (*name == "stderr") return STDERR_FILENO;
  const int file = open(name->c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  if (file == kNoFile) throw Error("ASCTWIN_CALL_LOG: cannot write to {}: {}", *name, std::strerror(errno));
  return file;
}

int LogFile() {
  static const int file = OpenLog();
  return file;
}

}  // namespace

bool LogsCalls() { return LogFile() != kNoFile; }

void LogCall(std::string line) {
  // Reasons that quote a log have several lines.
  for (size_t at = 0; (at = line.find('\n', at)) != std::string::npos;)
    line.replace(at, line.find_first_not_of("\n ", at) - at, 1, ' ');
  line += '\n';
  // A full disk is no reason to fail the call.
  std::ignore = write(LogFile(), line.data(), line.size());
}

}  // namespace asctwin
