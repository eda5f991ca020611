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

int WidestVectorBits() {
#ifdef __x86_64__
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") || !__builtin_cpu_supports("bmi2")) return 128;
  const bool hasAvx512 = __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
                         __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512cd");
  return hasAvx512 ? 512 : 256;
#else
  return 128;
#endif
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

int HostVectorBits() {
  static const int bits = [] {
    const std::string limit = Environment("ASCTWIN_VECTOR_BITS").value_or("512");
    if (limit != "128" && limit != "256" && limit != "512")
      throw Error("ASCTWIN_VECTOR_BITS must be 128, 256 or 512, but is '{}'", limit);
    return std::min(std::stoi(limit), WidestVectorBits());
  }();
  return bits;
}

bool TakesFastPaths() {
  static const bool takes = NumberFromEnvironment("ASCTWIN_FAST_PATHS", 1, 0, 1, true) != 0;
  return takes;
}

double TimeoutSeconds() {
  static const double seconds = NumberFromEnvironment("ASCTWIN_TIMEOUT", kDefaultTimeoutSeconds, 0, 1e9, false);
  return seconds;
}

}  // namespace asctwin
