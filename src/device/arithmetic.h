// The array loops as a core's state colours them.
#pragma once

#include "device/core.h"
#include "simd/simd.h"

namespace asctwin {

// Fails the launch if there is no such loop.
simd::Loop RequireLoop(Core& core, const char* api, Op op, ElementType type, bool flush = false);

// Fails the launch unless the core's chip has this Cast.
void RequireCast(Core& core, const char* api, ElementType to, ElementType from, Rounding rounding);

// In saturation mode, 16-bit float results lose their infinities and NaNs.
class Saturation {
 public:
  Saturation(const Core& core, ElementType type)
      : loop_((core.registers.control >> Registers::kKeepInfinityBit & 1) == 0
                  ? simd::FindElementwise(Op::ToFinite, type)
                  : nullptr) {}
  void Apply(void* results, size_t count) const {
    if (loop_ != nullptr) loop_(results, {results}, {}, count);
  }

 private:
  simd::Loop loop_;
};

}  // namespace asctwin
