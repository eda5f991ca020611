// Other programs, started from an argument list and never through a shell.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/files.h"

namespace asctwin {

using Arguments = std::vector<std::string>;

inline Arguments& operator+=(Arguments& arguments, const Arguments& more) {
  arguments.insert(arguments.end(), more.begin(), more.end());
  return arguments;
}
inline Arguments operator+(Arguments arguments, const Arguments& more) { return arguments += more; }

// Where a shell would find the program. A name with a slash is taken as it is.
std::optional<fs::path> FindProgram(const std::string& name);

// The exit status, or 128 plus the signal. With `output`, stdout and stderr go there.
int RunProcess(const Arguments& command, std::string* output = nullptr);

// If the program cannot start, this says so and exits with status 2, which is also safe in a forked child.
[[noreturn]] void ReplaceProcess(const Arguments& command);

// Runs job(0) to job(count - 1) on the machine's processors, and rethrows the first one's failure.
void ForEachInParallel(size_t count, const std::function<void(size_t)>& job);

// As one word of a POSIX shell.
std::string QuoteForShell(const std::string& text);

}  // namespace asctwin
