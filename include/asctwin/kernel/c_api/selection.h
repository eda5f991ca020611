// The 910B's instructions that choose elements in the UB: by comparing them, by bits, and by offsets.
#pragma once

#include "asctwin/kernel/c_api/operands.h"
#include "asctwin/kernel/vector/gather_mask.h"
#include "asctwin/kernel/vector/select.h"

namespace asctwin::c_api {

// The bits are contiguous, whatever strides the call gives for them.
ASCTWIN_INLINE Operand BitsAt(const char* api, const uint8_t* address) {
  return {LocalPlaceOf(api, address), Operand::Kind::Tensor, ElementType::Bit, 1, 1};
}

template <class T>
ASCTWIN_INLINE void KeepChosen(T* dst, const Operand& src, const Operand& pattern, uint32_t fixedPattern,
                               uint32_t repeats, uint32_t lanes) {
  ASCTWIN_REQUIRE_TYPE("asc_reduce", T, kU16 | kU32, kNone)
  const uint64_t kept = Issue(
      CompactInstruction{"asc_reduce", LocalPlaceOf("asc_reduce", dst), src, pattern, fixedPattern, repeats, lanes});
  CoreRegisters().compactedCount = kept;
}

}  // namespace asctwin::c_api

// ---- Comparisons

// Without a destination, one repeat is compared into the compare register. A source stands in for the destination while
// the instruction is built.
#define ASCTWIN_C_COMPARE(name, mode, types)                                                                   \
  template <class T, class... Strides>                                                                         \
  ASCTWIN_INLINE void name(const T* src0, const T* src1, uint8_t, uint8_t dstBlock, Strides... strides) {      \
    ASCTWIN_REQUIRE_TYPE(#name, T, kFloats, kNone)                                                             \
    asctwin::IssueCompare<T>(                                                                                  \
        asctwin::c_api::Binary(#name, asctwin::Op::Compare, src0, src0, src1, 1, dstBlock, strides...),        \
        asctwin::CompareRegister(), AscendC::CMPMODE::mode);                                                   \
  }                                                                                                            \
  template <class T, class... Strides>                                                                         \
  ASCTWIN_INLINE void name(uint8_t* dst, const T* src0, const T* src1, uint8_t repeats, uint8_t dstBlock,      \
                           Strides... strides) {                                                               \
    ASCTWIN_REQUIRE_TYPE(#name, T, types, kNone)                                                               \
    asctwin::IssueCompare<T>(                                                                                  \
        asctwin::c_api::Binary(#name, asctwin::Op::Compare, src0, src0, src1, repeats, dstBlock, strides...),  \
        asctwin::c_api::BitsAt(#name, dst), AscendC::CMPMODE::mode);                                           \
  }                                                                                                            \
  template <class T, class... Strides>                                                                         \
  ASCTWIN_INLINE void name##_scalar(uint8_t* dst, const T* src, asctwin::ScalarOf<T> value, uint8_t repeats,   \
                                    uint16_t dstBlock, Strides... strides) {                                   \
    ASCTWIN_REQUIRE_TYPE(#name "_scalar", T, types, kNone)                                                     \
    const auto unary =                                                                                         \
        asctwin::c_api::Unary(#name "_scalar", asctwin::Op::Compare, src, src, repeats, dstBlock, strides...); \
    asctwin::IssueCompare<T>(asctwin::WithScalar(unary, value), asctwin::c_api::BitsAt(unary.api, dst),        \
                             AscendC::CMPMODE::mode);                                                          \
  }                                                                                                            \
  ASCTWIN_C_WITH_SYNC(name)                                                                                    \
  ASCTWIN_C_WITH_SYNC(name##_scalar)

ASCTWIN_C_COMPARE(asc_eq, EQ, kFloats | kI32)
ASCTWIN_C_COMPARE(asc_ne, NE, kFloats)
ASCTWIN_C_COMPARE(asc_lt, LT, kFloats)
ASCTWIN_C_COMPARE(asc_le, LE, kFloats)
ASCTWIN_C_COMPARE(asc_gt, GT, kFloats)
ASCTWIN_C_COMPARE(asc_ge, GE, kFloats)
#undef ASCTWIN_C_COMPARE

ASCTWIN_INLINE void asc_get_cmp_mask(void* dst) {
  asctwin::MoveCompareRegister(asctwin::LocalPlaceOf("asc_get_cmp_mask", dst), true);
}
ASCTWIN_INLINE void asc_set_cmp_mask(const void* src) {
  asctwin::MoveCompareRegister(asctwin::LocalPlaceOf("asc_set_cmp_mask", src), false);
}

// ---- By bits

// Every repeat takes the same bits, from the compare register.
template <class T, class... Shape>
ASCTWIN_INLINE void asc_select(T* dst, const T* src0, const T* src1, Shape... shape) {
  asctwin::IssueSelect<T>(asctwin::c_api::Binary("asc_select", asctwin::Op::Select, dst, src0, src1, shape...),
                          asctwin::CompareRegister());
}

// Despite its name, this is GatherMask. Like every form with a count, the first one resets the core's mask.
template <class T>
ASCTWIN_INLINE void asc_reduce(T* dst, const T* src, const T* pattern, uint32_t count) {
  using asctwin::c_api::At;
  asctwin::c_api::KeepChosen(dst, At("asc_reduce", src), At("asc_reduce", pattern), 0, 1, count);
  AscendC::SetMaskNorm();
  AscendC::ResetMask();
}
template <class T>
ASCTWIN_INLINE void asc_reduce(T* dst, const T* src, const asctwin::ScalarOf<T>* pattern, uint16_t repeats,
                               uint8_t srcBlock, uint8_t patternMode, uint16_t srcRepeat, uint8_t patternRepeat) {
  using asctwin::c_api::At;
  if (patternMode > 7) asctwin::Refuse("asc_reduce: pattern_mode must be 0 to 7");
  const bool isFixed = patternMode != 0;
  asctwin::c_api::KeepChosen(dst, At("asc_reduce", src, srcBlock, srcRepeat),
                             isFixed ? asctwin::Operand{} : At("asc_reduce", pattern, 1, patternRepeat),
                             isFixed ? asctwin::kFixedPatterns[patternMode - 1] : 0, repeats,
                             asctwin::kRepeatBytes / sizeof(T));
}
ASCTWIN_INLINE int64_t asc_get_rsvd_count() { return AscendC::GetGatherMaskRemainCount(); }

// ---- By offsets, which count bytes

namespace asctwin::c_api {

template <class T>
ASCTWIN_INLINE void GatherElements(Lanes lanes, T* dst, uint16_t dstRepeat, const T* src, const uint32_t* offsets) {
  ASCTWIN_REQUIRE_TYPE("asc_gather", T, kNumbers & ~kInts8 & ~kInts64, kNone)
  constexpr const char* kApi = "asc_gather";
  Issue(IndexedInstruction{kApi, IndexedInstruction::Kind::Gather, lanes, At(kApi, dst, 1, dstRepeat), At(kApi, src),
                           At(kApi, offsets), 0});
}

}  // namespace asctwin::c_api

template <class T>
ASCTWIN_INLINE void asc_gather(T* dst, const T* src, const uint32_t* offsets, uint32_t count) {
  asctwin::c_api::GatherElements(asctwin::Counted(count), dst, AscendC::DEFAULT_REPEAT_STRIDE, src, offsets);
}
template <class T>
ASCTWIN_INLINE void asc_gather(T* dst, const T* src, const uint32_t* offsets, uint16_t dstRepeat, uint8_t repeats) {
  asctwin::c_api::GatherElements(asctwin::c_api::Repeats(repeats), dst, dstRepeat, src, offsets);
}

// As in Gatherb, a block stride of 0 stands for 1.
template <class T>
ASCTWIN_INLINE void asc_gather_datablock(T* dst, const T* src, const uint32_t* offsets, uint16_t dstRepeat,
                                         uint8_t dstBlock, uint8_t repeats) {
  ASCTWIN_REQUIRE_TYPE("asc_gather_datablock", T, kU16 | kU32, kNone)
  using asctwin::c_api::At, asctwin::IndexedInstruction;
  constexpr const char* kApi = "asc_gather_datablock";
  Issue(IndexedInstruction{kApi, IndexedInstruction::Kind::GatherBlocks, asctwin::c_api::Repeats(repeats),
                           At(kApi, dst, dstBlock == 0 ? 1 : dstBlock, dstRepeat), At(kApi, src), At(kApi, offsets),
                           0});
}

template <class T>
ASCTWIN_INLINE void asc_brcb(T* dst, const T* src, uint16_t dstBlock, uint16_t dstRepeat, uint8_t repeats) {
  ASCTWIN_REQUIRE_TYPE("asc_brcb", T, kU16 | kU32, kNone)
  using asctwin::c_api::At, asctwin::IndexedInstruction;
  Issue(IndexedInstruction{"asc_brcb",
                           IndexedInstruction::Kind::Spread,
                           asctwin::c_api::Repeats(repeats),
                           At("asc_brcb", dst, dstBlock, dstRepeat),
                           At("asc_brcb", src),
                           {},
                           0});
}

ASCTWIN_C_WITH_SYNC(asc_select)
ASCTWIN_C_WITH_SYNC(asc_reduce)
ASCTWIN_C_WITH_SYNC(asc_gather)
ASCTWIN_C_WITH_SYNC(asc_gather_datablock)
ASCTWIN_C_WITH_SYNC(asc_brcb)
