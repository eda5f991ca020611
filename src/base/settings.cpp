#include "base/settings.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdlib>

#include "base/error.h"

namespace asctwin {
namespace {

constexpr int kMaxHostThreads = 1024;
constexpr double kDefaultTimeoutSeconds = 120;

double NumberFromEnvironment(const char* name, double otherwise, double lowest, double highest, bool whole) {
  const auto text = Environment(name);
  if (!text) return otherwise;
  char* end = nullptr;
  const double value = std::strtod(text->c_str(), &end);
  if (*end != '\0' || !(value >= lowest && value <= highest) || (whole && value != std::floor(value))) {
    throw Error("{} must be a {}number from {} to {}, but is '{}'", name, whole ? "whole " : "", lowest, highest,
                *text);
  }
  return value;
}

}  // namespace

std::optional<std::string> Environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? std::optional<std::string>(value) : std::nullopt;
}

int UsableProcessors() {
  cpu_set_t usable;
  return sched_getaffinity(0, sizeof usable, &usable) == 0 ? std::max(CPU_COUNT(&usable), 1) : 1;
}

int ThreadCount() {
  static const auto count =
      static_cast<int>(NumberFromEnvironment("ASCTWIN_THREADS", UsableProcessors(), 1, kMaxHostThreads, true));
  return count;
}

double TimeoutSeconds() {
  static const double seconds = NumberFromEnvironment("ASCTWIN_TIMEOUT", kDefaultTimeoutSeconds, 0, 1e9, false);
  return seconds;
}

}  // namespace asctwin
