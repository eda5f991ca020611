// Arguments that the vendor's API keeps in fewer bits than a kernel computes them in, and operands that must be apart.
#pragma once

#include "asctwin/abi/rules.h"

namespace asctwin {

// Both are silent unless the launch is checked.
void NoticeNarrowing(const char* api, const char* name, int64_t value, int bits, Severity severity);
void CheckApart(const char* api, const Place& dst, uint64_t dstBytes, const Place& src, uint64_t srcBytes);

// The low bits of `value`, which are all that the chip gets. The loss of the others is a finding.
template <class Field>
ASCTWIN_INLINE constexpr Field Narrow(const char* api, const char* name, int64_t value,
                                      Severity severity = Severity::Error) {
  const auto kept = static_cast<Field>(value);
  if (__builtin_expect(kept != value, 0)) NoticeNarrowing(api, name, value, 8 * sizeof(Field), severity);
  return kept;
}

// For a stride, which means nothing where there is only one turn.
constexpr Severity SeverityOfStride(int64_t turns) { return turns > 1 ? Severity::Error : Severity::Strict; }

}  // namespace asctwin
