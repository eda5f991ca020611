// The array loops as a core's state colours them.
#pragma once

#include "device/core/core.h"
#include "simd/simd.h"

namespace asctwin {

// Fails the launch if there is no such loop.
simd::Loop RequireLoop(Core& core, const char* api, Op op, ElementType type, bool flush = false);

// Fails the launch unless the core's chip has this Cast.
void RequireCast(Core& core, const char* api, ElementType to, ElementType from, Rounding rounding);

// What becomes of a conversion's results that do not fit, by the core's control register and the instruction's wish.
Overflow CastOverflow(const Core& core, ElementType to, CastSaturation saturation);

// Converts `count` dense elements as the register Cast does, or as Truncate does if the types are the same. Fails the
// launch if that has no such pair or rounding. Every pair takes Rounding::None, and those that never round take any.
void ConvertRegisterLanes(Core& core, const char* api, void* dst, ElementType to, const void* src, ElementType from,
                          Rounding rounding, CastSaturation saturation, size_t count);

// The bits of the control register that only the 950 has.
constexpr int kKeepNanBit = 50;
constexpr int kSaturateIntegersBit = 53;

inline bool ControlBit(const Core& core, int bit) { return (core.registers.control >> bit & 1) != 0; }

// In saturation mode, 16-bit float results of arithmetic lose their infinities and NaNs. The 950 does this for half
// only.
class Saturation {
 public:
  Saturation(const Core& core, ElementType type) {
    if (ControlBit(core, SpecialRegisters::kKeepInfinityBit)) return;
    if (!core.Arch().saturatesPerInstruction ||
        (type == ElementType::Float16 && ControlBit(core, SpecialRegisters::kGlobalSaturationBit)))
      loop_ = simd::FindElementwise(Op::ToFinite, type);
  }
  bool IsOn() const { return loop_ != nullptr; }
  void Apply(void* results, size_t count) const {
    if (loop_ != nullptr) loop_(results, {results}, {}, count);
  }

 private:
  simd::Loop loop_ = nullptr;
};

}  // namespace asctwin
