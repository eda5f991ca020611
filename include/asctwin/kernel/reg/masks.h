// Making masks, and computing on them.
#pragma once

#include "asctwin/kernel/reg/lanes.h"

namespace AscendC::Reg {

enum class MaskPattern { ALL, VL1, VL2, VL3, VL4, VL8, VL16, VL32, VL64, VL128, M3, M4, H, Q, ALLF = 15 };

}  // namespace AscendC::Reg

namespace asctwin::lanes {

constexpr Predicate MaskOf(AscendC::Reg::MaskPattern pattern, uint32_t laneBytes) {
  using Pattern = AscendC::Reg::MaskPattern;
  const uint32_t lanes = kRegisterBytes / laneBytes;
  const uint32_t counts[] = {lanes, 1, 2, 3, 4, 8, 16, 32, 64, 128, lanes, lanes, lanes / 2, lanes / 4, 0, 0};
  const uint32_t step = pattern == Pattern::M3 ? 3 : pattern == Pattern::M4 ? 4 : 1;
  Predicate mask = kNoLanes;
  for (uint32_t lane = 0; lane < counts[static_cast<int>(pattern)] && lane < lanes; lane += step)
    mask.bits.Set(lane * laneBytes);
  return mask;
}

template <Shuffle::Kind kind, int kLaneBytes>
ASCTWIN_INLINE void RegroupMasks(Predicate& dst0, Predicate& dst1, const Predicate& src0, const Predicate& src1) {
  static_assert(kLaneBytes <= 4, "Interleave and DeInterleave of masks take types of up to 32 bits");
  CheckDistinct(&dst0, &dst1, "Interleave and DeInterleave need two different destinations");
  MoveBoth<kind, kLaneBytes>(dst0, dst1, src0, src1);
}

}  // namespace asctwin::lanes

namespace AscendC::Reg {

template <class T, MaskPattern pattern = MaskPattern::ALL, const RegTrait& trait = RegTraitNumOne>
ASCTWIN_INLINE MaskReg CreateMask() {
  constexpr MaskReg kMask = asctwin::lanes::MaskOf(pattern, sizeof(T) / trait.REG_NUM);
  return kMask;
}

// The first `remaining` lanes, which are then taken off it.
template <class T, const RegTrait& trait = RegTraitNumOne>
ASCTWIN_INLINE MaskReg UpdateMask(uint32_t& remaining) {
  constexpr uint32_t kLaneBytes = sizeof(T) / trait.REG_NUM;
  constexpr uint32_t kLanes = asctwin::kRegisterBytes / kLaneBytes;
  MaskReg mask = CreateMask<T, MaskPattern::ALL, trait>();
  if (__builtin_expect(remaining < kLanes, 0)) mask.bits = mask.bits & asctwin::LaneBits::Below(remaining * kLaneBytes);
  remaining = remaining < kLanes ? 0 : remaining - kLanes;
  return mask;
}

template <class = DefaultType, int16_t offset, class U>
ASCTWIN_INLINE void MaskGenWithRegTensor(MaskReg& dst, const U& src) {
  constexpr uint32_t kLaneBytes = sizeof(typename U::ActualT);
  static_assert(kLaneBytes == 2 || kLaneBytes == 4, "MaskGenWithRegTensor takes 16-bit and 32-bit elements");
  static_assert(offset >= 0 && offset < 8 * kLaneBytes, "the offset must be below 16 for b16, and below 32 for b32");
  asctwin::MaskFromBits(kLaneBytes, dst, src.reg[0], offset * asctwin::kBlockBytes / kLaneBytes);
}

// The mask that SetVectorMask left.
template <class T>
ASCTWIN_INLINE MaskReg MoveMask() {
  RegTensor<T> bits{asctwin::lanes::kZeros};
  __builtin_memcpy(bits.reg[0].bytes, asctwin::CoreRegisters().mask, 2 * sizeof(uint64_t));
  MaskReg mask;
  MaskGenWithRegTensor<T, 0>(mask, bits);
  return mask;
}

#define ASCTWIN_MASK_LOGIC(Name, FormerName)                                                                    \
  ASCTWIN_INLINE void Name(MaskReg& dst, const MaskReg& src0, const MaskReg& src1, const MaskReg& mask) {       \
    dst = asctwin::lanes::Combine<asctwin::Op::Name>(src0, src1, mask);                                         \
  }                                                                                                             \
  ASCTWIN_INLINE void FormerName(MaskReg& dst, const MaskReg& src0, const MaskReg& src1, const MaskReg& mask) { \
    Name(dst, src0, src1, mask);                                                                                \
  }
ASCTWIN_MASK_LOGIC(And, MaskAnd)
ASCTWIN_MASK_LOGIC(Or, MaskOr)
ASCTWIN_MASK_LOGIC(Xor, MaskXor)
ASCTWIN_MASK_LOGIC(Select, MaskSel)
#undef ASCTWIN_MASK_LOGIC

ASCTWIN_INLINE void Not(MaskReg& dst, const MaskReg& src, const MaskReg& mask) {
  Xor(dst, src, asctwin::lanes::kAllLanes, mask);
}
ASCTWIN_INLINE void MaskNot(MaskReg& dst, const MaskReg& src, const MaskReg& mask) { Not(dst, src, mask); }

ASCTWIN_INLINE void Move(MaskReg& dst, const MaskReg& src, const MaskReg& mask = asctwin::lanes::kAllLanes) {
  And(dst, src, asctwin::lanes::kAllLanes, mask);
}
ASCTWIN_INLINE void MaskMov(MaskReg& dst, const MaskReg& src, const MaskReg& mask = asctwin::lanes::kAllLanes) {
  Move(dst, src, mask);
}

template <HighLowPart part = HighLowPart::LOWEST>
ASCTWIN_INLINE void Pack(MaskReg& dst, const MaskReg& src) {
  using namespace asctwin::lanes;
  constexpr bool kLow = part == HighLowPart::LOWEST;
  dst = Moved<kUnzip, 1>(kLow ? src : kNoLanes, kLow ? kNoLanes : src);
}
template <HighLowPart part = HighLowPart::LOWEST>
ASCTWIN_INLINE void UnPack(MaskReg& dst, const MaskReg& src) {
  dst = asctwin::lanes::Moved<asctwin::lanes::kZip, 1, static_cast<int>(part)>(src);
}
template <class T>
ASCTWIN_INLINE void Interleave(MaskReg& dst0, MaskReg& dst1, const MaskReg& src0, const MaskReg& src1) {
  asctwin::lanes::RegroupMasks<asctwin::lanes::kZip, sizeof(T)>(dst0, dst1, src0, src1);
}
template <class T>
ASCTWIN_INLINE void DeInterleave(MaskReg& dst0, MaskReg& dst1, const MaskReg& src0, const MaskReg& src1) {
  asctwin::lanes::RegroupMasks<asctwin::lanes::kUnzip, sizeof(T)>(dst0, dst1, src0, src1);
}

ASCTWIN_FORMER_NAME(MaskPack, Pack, 0)
ASCTWIN_FORMER_NAME(MaskUnPack, UnPack, 0)
ASCTWIN_FORMER_NAME(MaskInterleave, Interleave, 1)
ASCTWIN_FORMER_NAME(MaskDeInterleave, DeInterleave, 1)

}  // namespace AscendC::Reg
