// Vector instructions that fill, copy and rearrange.
#pragma once

#include "asctwin/kernel/vector/forms.h"

namespace AscendC {

template <class T>
ASCTWIN_INLINE void Duplicate(const LocalTensor<T>& dst, asctwin::ScalarOf<T> scalar, int32_t count) {
  ASCTWIN_REQUIRE_TYPE("Duplicate", T, kNumbers & ~kInts8 & ~kInts64, kAny)
  asctwin::Issue({"Duplicate",
                  asctwin::Op::Copy,
                  0,
                  asctwin::Counted(count),
                  asctwin::Dense(dst),
                  {asctwin::Scalar<T>()},
                  asctwin::BitsOfValue(scalar)});
}
template <class T, bool isSetMask = true>
ASCTWIN_INLINE void Duplicate(const LocalTensor<T>& dst, asctwin::ScalarOf<T> scalar, asctwin::Mask mask,
                              uint32_t repeats, uint16_t blockStride, int64_t wideRepeatStride) {
  ASCTWIN_REQUIRE_TYPE("Duplicate", T, kNumbers & ~kInts8 & ~kInts64, kAny)
  const auto repeatStride =
      asctwin::Narrow<uint8_t>("Duplicate", "dstRepeatStride", wideRepeatStride, asctwin::SeverityOfStride(repeats));
  asctwin::Issue({"Duplicate",
                  asctwin::Op::Copy,
                  0,
                  mask.Over<isSetMask, T>(repeats),
                  asctwin::Strided(dst, blockStride, repeatStride),
                  {asctwin::Scalar<T>()},
                  asctwin::BitsOfValue(scalar)});
}
template <class T>
ASCTWIN_INLINE void Duplicate(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t count) {
  ASCTWIN_REQUIRE_TYPE("Duplicate from a tensor", T, kNone, kAny)
  auto instruction = asctwin::Contiguous("Duplicate", asctwin::Op::Copy, 0, asctwin::Counted(count), dst, src);
  instruction.src[0].kind = asctwin::Operand::Kind::FirstElement;
  Issue(instruction);
}

template <class T>
ASCTWIN_INLINE void CreateVecIndex(const LocalTensor<T>& dst, asctwin::ScalarOf<T> first, uint32_t count) {
  ASCTWIN_REQUIRE_TYPE("CreateVecIndex", T, kFloats | kI16 | kI32, kFloats | kI8 | kI16 | kI32 | kI64)
  asctwin::Issue({"CreateVecIndex",
                  asctwin::Op::Iota,
                  0,
                  asctwin::Counted(count),
                  asctwin::Dense(dst),
                  {},
                  asctwin::BitsOfValue(first)});
}
template <class T>
ASCTWIN_INLINE void CreateVecIndex(const LocalTensor<T>& dst, asctwin::ScalarOf<T> first, asctwin::Mask mask,
                                   uint32_t repeats, uint16_t blockStride, uint8_t repeatStride) {
  ASCTWIN_REQUIRE_TYPE("CreateVecIndex", T, kFloats | kI16 | kI32, kFloats | kI16 | kI32)
  asctwin::Issue({"CreateVecIndex",
                  asctwin::Op::Iota,
                  0,
                  mask.Over<true, T>(repeats),
                  asctwin::Strided(dst, blockStride, repeatStride),
                  {},
                  asctwin::BitsOfValue(first)});
}

struct CopyRepeatParams {
  uint16_t dstStride = 1;
  uint16_t srcStride = 1;
  uint16_t dstRepeatSize = 8;
  uint16_t srcRepeatSize = 8;

  CopyRepeatParams() = default;
  CopyRepeatParams(uint16_t dstBlock, uint16_t srcBlock, uint16_t dstRepeat, uint16_t srcRepeat)
      : dstStride(dstBlock), srcStride(srcBlock), dstRepeatSize(dstRepeat), srcRepeatSize(srcRepeat) {}
};

// Unlike any other instruction's, its counter is of the elements in each repeat, which may be more than eight blocks.
template <class T, bool isSetMask = true>
ASCTWIN_INLINE void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, asctwin::Mask mask, uint32_t repeats,
                         const CopyRepeatParams& params) {
  ASCTWIN_REQUIRE_TYPE("Copy", T, kNumbers & ~kInts8 & ~kInts64, kAny)
  using asctwin::Limit;
  CheckLimits("Copy", Limit{"dstRepeatSize", params.dstRepeatSize, 0, 4095}.If(repeats > 1),
              Limit{"srcRepeatSize", params.srcRepeatSize, 0, 4095}.If(repeats > 1));
  asctwin::VectorInstruction copy{"Copy",
                                  asctwin::Op::Copy,
                                  0,
                                  mask.Over<isSetMask, T>(repeats),
                                  asctwin::Strided(dst, params.dstStride, params.dstRepeatSize),
                                  {asctwin::Strided(src, params.srcStride, params.srcRepeatSize)},
                                  0};
  if (!asctwin::CoreRegisters().maskIsCount) return Issue(copy);
  copy.dst.repeatStride = Std::min(DEFAULT_BLK_NUM * params.dstStride, UINT16_MAX);
  copy.src[0].repeatStride = Std::min(DEFAULT_BLK_NUM * params.srcStride, UINT16_MAX);
  for (int left = asctwin::Narrow<uint8_t>("Copy", "repeatTime", repeats); left > 0; --left) {
    Issue(copy);
    copy.dst.place.address += params.dstRepeatSize * size_t{asctwin::kBlockBytes};
    copy.src[0].place.address += params.srcRepeatSize * size_t{asctwin::kBlockBytes};
  }
}
#if __NPU_ARCH__ == 3510
template <class T, bool isSetMask = true>
ASCTWIN_INLINE void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
  Issue(asctwin::Contiguous("Copy", asctwin::Op::Copy, 0, asctwin::Counted(count), dst, src));
}
#else
// Operators for this chip write their own, to which an ellipsis gives way.
template <class T, bool isSetMask = true>
void Copy(const LocalTensor<T>&, const LocalTensor<T>&, ...) {
  ASCTWIN_REQUIRE_TYPE("Copy with a count", T, kNone, kAny)
}
#endif

struct BrcbRepeatParams {
  BrcbRepeatParams() = default;
  BrcbRepeatParams(uint16_t dstBlock, uint16_t dstRepeat) : dstBlkStride(dstBlock), dstRepStride(dstRepeat) {}
  uint16_t dstBlkStride = 1;
  uint16_t dstRepStride = 8;
};

struct GatherRepeatParams {
  GatherRepeatParams() = default;
  GatherRepeatParams(uint8_t dstBlock, uint8_t dstRepeat) : dstBlkStride(dstBlock), dstRepStride(dstRepeat) {}
  uint8_t dstBlkStride = 1;
  uint16_t dstRepStride = 8;
};

template <class T>
ASCTWIN_INLINE void Brcb(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t repeats,
                         const BrcbRepeatParams& params) {
  ASCTWIN_REQUIRE_TYPE("Brcb", T, kNumbers & ~kInts8 & ~kInts64, kNumbers)
  if constexpr (asctwin::kArchitecture.countUsesMask) ResetMask();
  Issue(asctwin::IndexedInstruction{"Brcb",
                                    asctwin::IndexedInstruction::Kind::Spread,
                                    {asctwin::Lanes::Form::CoreMask, repeats, {}},
                                    asctwin::Strided(dst, params.dstBlkStride, params.dstRepStride),
                                    asctwin::Dense(src),
                                    {},
                                    0});
}

template <class T>
ASCTWIN_INLINE void Gatherb(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets,
                            uint32_t repeats, const GatherRepeatParams& params) {
  ASCTWIN_REQUIRE_TYPE("Gatherb", T, kNumbers & ~kInts8 & ~kInts64, kNumbers)
  const uint16_t blockStride = params.dstBlkStride == 0 ? 1 : params.dstBlkStride;
  Issue(asctwin::IndexedInstruction{"Gatherb",
                                    asctwin::IndexedInstruction::Kind::GatherBlocks,
                                    {asctwin::Lanes::Form::CoreMask, repeats, {}},
                                    asctwin::Strided(dst, blockStride, params.dstRepStride),
                                    asctwin::Dense(src),
                                    asctwin::Dense(offsets),
                                    0});
}

// The repeat stride is that of the operand that the offsets do not index; the other's is not used.
#define ASCTWIN_INDEXED(Name, on910B)                                                                                  \
  template <class T>                                                                                                   \
  ASCTWIN_INLINE void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets, \
                           uint32_t base, uint32_t count) {                                                            \
    ASCTWIN_REQUIRE_TYPE(#Name, T, on910B, kNumbers)                                                                   \
    Issue(asctwin::IndexedInstruction{#Name, asctwin::IndexedInstruction::Kind::Name, asctwin::Counted(count),         \
                                      asctwin::Dense(dst), asctwin::Dense(src), asctwin::Dense(offsets), base});       \
  }                                                                                                                    \
  template <class T>                                                                                                   \
  ASCTWIN_INLINE void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets, \
                           uint32_t base, asctwin::Mask mask, uint32_t repeats, uint16_t repeatStride) {               \
    ASCTWIN_REQUIRE_TYPE(#Name, T, on910B, kNumbers)                                                                   \
    Issue(asctwin::IndexedInstruction{#Name, asctwin::IndexedInstruction::Kind::Name, mask.Over<true, T>(repeats),     \
                                      asctwin::Strided(dst, 1, repeatStride), asctwin::Strided(src, 1, repeatStride),  \
                                      asctwin::Dense(offsets), base});                                                 \
  }

ASCTWIN_INDEXED(Gather, kNumbers & ~kInts8 & ~kInts64)
ASCTWIN_INDEXED(Scatter, kNone)
#undef ASCTWIN_INDEXED

}  // namespace AscendC
