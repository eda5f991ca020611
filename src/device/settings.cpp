#include "device/settings.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdlib>

#include "device/error.h"

namespace asctwin {
namespace {

constexpr int kMaxHostThreads = 1024;
constexpr double kDefaultTimeoutSeconds = 120;

std::atomic<const Chip*> chosenChip;
std::atomic<int> programArchitecture;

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

const Chip* NamedChip() {
  if (const Chip* chip = chosenChip) return chip;
  static const Chip* const fromEnvironment = []() -> const Chip* {
    const auto name = Environment("ASCTWIN_SOC");
    try {
      return name ? &FindChip(*name) : nullptr;
    } catch (const Error& error) {
      throw Error("ASCTWIN_SOC: {}", error.what());
    }
  }();
  return fromEnvironment;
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

const Chip& ChipForArchitecture(int number) {
  const Chip* named = NamedChip();
  if (named != nullptr && named->architecture->number == number) return *named;
  if (DefaultChip().architecture->number == number) return DefaultChip();
  return ChipOfArchitecture(fmt::format("dav-{}", number));
}

const Chip* ChosenChip() {
  const int architecture = programArchitecture;
  return architecture != 0 ? &ChipForArchitecture(architecture) : NamedChip();
}

const Chip& CurrentChip() {
  const Chip* chip = ChosenChip();
  return chip != nullptr ? *chip : DefaultChip();
}

void ChooseChip(const Chip& chip) { chosenChip = &chip; }

void NoteProgramArchitecture(int number) noexcept { programArchitecture = number; }

}  // namespace asctwin
