// The rules of the vendor's reference that the chip does not enforce itself. An API states its ranges as data beside
// its instruction, and a broken one becomes a finding while the run goes on, as it would on the chip.
#pragma once

#include "asctwin/abi/instructions.h"

namespace asctwin {

enum class FaultKind : uint8_t {
  OutOfBounds,
  Misaligned,
  BadArgument,
  LocalMemoryFull,
  Uninitialized,
  UnwrittenOutput,
  PipeRace,
  CoreRace,
  StreamRace,
  FlagMisuse,
  QueueMisuse,
  Deadlock,
  BadHandle,
  Timeout,
  NotDeviceCode,
  Leak,
  StateLeft,
  RedundantSync,
};

enum class Severity : uint8_t {
  Strict,   // It changes no result, and is a warning only under --strict.
  Warning,  // This run shows it to be harmless, or shipped vendor code relies on it.
  Error,    // It can change a result, hang or fault on the chip.
};

// An argument, under its name in the reference, and the values that it may have.
struct Limit {
  constexpr Limit MultipleOf(int64_t step) const { return {name, value, lowest, highest, step, severity}; }
  constexpr Limit OnlyWarns() const { return {name, value, lowest, highest, multiple, Severity::Warning}; }
  // For a rule that only some architectures, types or modes have.
  constexpr Limit If(bool applies) const { return applies ? *this : Limit{name, 0}; }
  constexpr bool Holds() const {
    return lowest <= value && value <= highest && (multiple == 1 || value % multiple == 0);
  }

  const char* name;
  int64_t value;
  int64_t lowest = 0;
  int64_t highest = INT64_MAX;
  int64_t multiple = 1;
  Severity severity = Severity::Error;
};

// Both are silent unless the launch is checked. Their finding is at the kernel's line, so only inline code of the API
// calls them. The device has Core::Check and Core::Notice.
void NoticeLimit(const char* api, Limit limit);
void NoticeRule(FaultKind kind, Severity severity, const char* message, const char* remedy = "");

// Arguments are mostly constants, and then nothing is left of this.
template <class... Limits>
ASCTWIN_INLINE void CheckLimits(const char* api, const Limits&... limits) {
  ((limits.Holds() ? void() : NoticeLimit(api, limits)), ...);
}

}  // namespace asctwin
