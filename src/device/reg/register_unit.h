// What the parts of the register unit share.
#pragma once

#include "device/core/core.h"
#include "events/lane_bits.h"

namespace asctwin {

// Null unless an observer follows registers. It is for the steps that are too small for Enter.
ASCTWIN_INLINE Core* TracingCore() {
  return currentCore != nullptr && currentCore->Wants(kRegisterLanes) ? currentCore : nullptr;
}

// The history of a new value. `describe` gives its LaneFlow, and is only called for a tracer.
template <class Describe>
History Follow(Core& core, Describe describe) {
  return core.Wants(kRegisterLanes) ? core.Tape().AddFlow(core.site, describe()) : kConstant;
}

inline LaneFlow::Source SourceOf(const Register* value, const LaneBits& matter) {
  return {value != nullptr ? value->history : kConstant, matter};
}
// Of the positions that `mask` has left.
inline LaneFlow::Source SourceOf(const Register* value, const LaneBits& matter, const Predicate& mask) {
  return {value != nullptr ? value->history : kConstant, matter, mask.history != kConstant};
}
inline LaneFlow::Source SourceOf(const Predicate& mask, uint32_t laneBytes) {
  return {mask.history, LaneBits::Leads(laneBytes)};
}

// The value, with these positions undefined because of the broken rule that `why` stands for.
inline History Unspecified(Core& core, History value, const LaneBits& positions, History why) {
  if (!positions.Any()) return value;
  return Follow(core, [&] { return LaneFlow{LaneFlow::Kind::Lanes, 1, 1, {{{why, positions}, {value, kAllBytes}}}}; });
}

// dst = `chosen` ? a : b, byte by byte.
void Blend(uint8_t* dst, const LaneBits& chosen, const uint8_t* a, const uint8_t* b);

// The bits at every `step` of `bits`, side by side at its start; and the reverse.
LaneBits Packed(const LaneBits& bits, uint32_t step);
LaneBits Unpacked(const LaneBits& bits, uint32_t step);

// An unsigned lane of up to 8 bytes.
uint64_t LaneOf(const Register& value, uint32_t laneBytes, uint32_t lane);

inline constexpr Register kZeroRegister{{}, kConstant};

}  // namespace asctwin
