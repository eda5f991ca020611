// Host code for Ascend is often written on Arm, and uses __fp16. On x86, clang before 15 converts that by calling
// these. libgcc lacks the first two, and returns the third's result in another register than that clang expects.
#ifdef __x86_64__
#include <bit>
#include <cstdint>

#include "asctwin/numerics/float16.h"

// It is returned in rax and xmm0, so callers of both conventions find it.
struct HalfInBothRegisters {
  uint64_t integer;
  double floating;
};

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {
float __gnu_h2f_ieee(uint16_t bits) { return asctwin::Half::FromBits(bits); }
uint16_t __gnu_f2h_ieee(float value) { return asctwin::Half(value).Bits(); }
HalfInBothRegisters __truncdfhf2(double value) {
  const uint64_t bits = asctwin::Half(value).Bits();
  return {bits, std::bit_cast<double>(bits)};
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
#endif
