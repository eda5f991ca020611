// Moves within and between registers.
#pragma once

#include "asctwin/kernel/reg/arithmetic.h"

namespace asctwin::lanes {

template <bool kMerges, class U>
ASCTWIN_INLINE void CopyActive(U& dst, const U& src, const Predicate& mask) {
  for (int i = 0; i < U::REG_NUM; ++i)
    Compute<Op::Copy, Unsigned<kLaneBytesOf<U>>, kMerges>(dst.reg[i], src.reg[i], src.reg[i], mask);
}

template <Shuffle::Kind kind, class U>
ASCTWIN_INLINE void Regroup(U& dst0, U& dst1, const U& src0, const U& src1) {
  static_assert(kLaneBytesOf<U> <= 4, "Interleave and DeInterleave take 64-bit elements only with RegTraitNumTwo");
  CheckDistinct(&dst0, &dst1, "Interleave and DeInterleave need two different destinations");
  for (int i = 0; i < U::REG_NUM; ++i)
    MoveBoth<kind, kLaneBytesOf<U>>(dst0.reg[i], dst1.reg[i], src0.reg[i], src1.reg[i]);
}

}  // namespace asctwin::lanes

namespace AscendC {

template <SpecialPurposeReg>
ASCTWIN_INLINE int64_t GetSpr() {
  return asctwin::CoreRegisters().squeezedBytes;
}
template <SpecialPurposeReg>
ASCTWIN_INLINE void ClearSpr() {
  if constexpr (asctwin::kCheckedBuild) asctwin::AnnounceArUse(asctwin::ArUse::Clear);
  asctwin::SpecialRegisters& registers = asctwin::CoreRegisters();
  registers.squeezedBytes = registers.lastSqueezedBytes = 0;
}

}  // namespace AscendC

namespace AscendC::Reg {

using AscendC::ClearSpr, AscendC::GetSpr;

template <class = DefaultType, MaskMergeMode mode = MaskMergeMode::MERGING, class U, asctwin::IfRegister<U> = 0>
ASCTWIN_INLINE void Move(U& dst, const U& src, const MaskReg& mask = asctwin::lanes::kAllLanes) {
  ASCTWIN_REQUIRE_TYPE("Reg::Move", typename U::ActualT, kNone, kNumbers | kBool)
  static_assert(mode == MaskMergeMode::MERGING, "Reg::Move only takes MaskMergeMode::MERGING");
  asctwin::lanes::CopyActive<true>(dst, src, mask);
}

template <class = DefaultType, class U, asctwin::IfRegister<U> = 0>
ASCTWIN_INLINE void Select(U& dst, const U& src0, const U& src1, const MaskReg& mask) {
  for (int i = 0; i < U::REG_NUM; ++i)
    asctwin::lanes::Select<asctwin::lanes::kLaneBytesOf<U>>(dst.reg[i], src0.reg[i], src1.reg[i], mask);
}

template <class = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, class Value, class U,
          asctwin::IfScalar<Value> = 0, asctwin::IfRegister<U> = 0>
ASCTWIN_INLINE void Duplicate(U& dst, Value scalar, const MaskReg& mask) {
  using namespace asctwin::lanes;
  const uint64_t bits = ScalarAs<typename U::ActualT>(scalar).bits;
  for (int i = 0; i < U::REG_NUM; ++i) {
    const Scalar part{bits >> 32 * i};
    Compute<asctwin::Op::Copy, Unsigned<kLaneBytesOf<U>>, Merges(mode)>(dst.reg[i], part, part, mask);
  }
}
template <class = DefaultType, class Value, class U, asctwin::IfRegister<U> = 0>
ASCTWIN_INLINE void Duplicate(U& dst, Value scalar) {
  Duplicate(dst, scalar, asctwin::lanes::kAllLanes);
}
template <class = DefaultType, HighLowPart part = HighLowPart::LOWEST, MaskMergeMode mode = MaskMergeMode::ZEROING,
          class U, asctwin::IfRegister<U> = 0>
ASCTWIN_INLINE void Duplicate(U& dst, const U& src, const MaskReg& mask) {
  using namespace asctwin::lanes;
  constexpr int kLane = part == HighLowPart::LOWEST ? 0 : asctwin::kRegisterBytes / kLaneBytesOf<U> - 1;
  WarnOfUnsupported<part == HighLowPart::HIGHEST>("Duplicate of a register only supports HighLowPart::LOWEST");
  U repeated;
  for (int i = 0; i < U::REG_NUM; ++i)
    asctwin::lanes::Move<kRepeat, kLaneBytesOf<U>, kLane>(repeated.reg[i], src.reg[i]);
  CopyActive<Merges(mode)>(dst, repeated, mask);
}

template <class = DefaultType, class U, asctwin::IfRegister<U> = 0>
ASCTWIN_INLINE void Interleave(U& dst0, U& dst1, const U& src0, const U& src1) {
  asctwin::lanes::Regroup<asctwin::lanes::kZip>(dst0, dst1, src0, src1);
}
template <class = DefaultType, class U, asctwin::IfRegister<U> = 0>
ASCTWIN_INLINE void DeInterleave(U& dst0, U& dst1, const U& src0, const U& src1) {
  asctwin::lanes::Regroup<asctwin::lanes::kUnzip>(dst0, dst1, src0, src1);
}

// The low half of each element, into one half of the register.
template <class = DefaultType, class = DefaultType, HighLowPart part = HighLowPart::LOWEST, class S, class V,
          asctwin::IfRegister<V> = 0>
ASCTWIN_INLINE void Pack(S& dst, const V& src) {
  using namespace asctwin::lanes;
  constexpr int kBytes = sizeof(typename S::ActualT);
  static_assert(sizeof(typename V::ActualT) == 2 * kBytes, "Pack halves the width of its elements");
  static_assert(std::is_unsigned_v<typename S::ActualT> && Holds<V>(asctwin::types::kInts),
                "Pack makes unsigned integers from integers");
  constexpr bool kLow = part == HighLowPart::LOWEST;
  WarnOfUnsupported<V::REG_NUM == 2 && !kLow>("Pack of RegTraitNumTwo only supports HighLowPart::LOWEST");
  if constexpr (V::REG_NUM == 2)
    dst.reg[0] = src.reg[0];
  else
    asctwin::lanes::Move<kUnzip, kBytes>(dst.reg[0], kLow ? src.reg[0] : kZeros, kLow ? kZeros : src.reg[0]);
}

template <class = DefaultType, class = DefaultType, HighLowPart part = HighLowPart::LOWEST, class S, class V,
          asctwin::IfRegister<V> = 0>
ASCTWIN_INLINE void UnPack(S& dst, const V& src) {
  using namespace asctwin::lanes;
  using T = typename V::ActualT;
  static_assert(sizeof(typename S::ActualT) == 2 * sizeof(T), "UnPack doubles the width of its elements");
  static_assert(Holds<S>(asctwin::types::kInts) && Holds<V>(asctwin::types::kInts) &&
                    std::is_signed_v<typename S::ActualT> == std::is_signed_v<T>,
                "UnPack takes integers that are both signed or both unsigned");
  WarnOfUnsupported<S::REG_NUM == 2 && part == HighLowPart::HIGHEST>(
      "UnPack to RegTraitNumTwo only supports HighLowPart::LOWEST");
  asctwin::Register signs = kZeros;
  if constexpr (std::is_signed_v<T>) Compute<asctwin::Op::ShiftRight, T>(signs, src.reg[0], Scalar{8 * sizeof(T) - 1});
  if constexpr (S::REG_NUM == 2)
    dst = {src.reg[0], signs};
  else
    asctwin::lanes::Move<kZip, sizeof(T), static_cast<int>(part)>(dst.reg[0], src.reg[0], signs);
}

template <class = DefaultType, class = DefaultType, class S, class V, asctwin::IfRegister<V> = 0>
ASCTWIN_INLINE void Gather(S& dst, const S& src, const V& indices) {
  static_assert(sizeof(typename S::ActualT) == sizeof(typename V::ActualT), "indices must be as wide as the elements");
  ASCTWIN_REQUIRE_TYPE("the index of Reg::Gather within a register", typename V::ActualT, kNone, kU8 | kU16 | kU32)
  asctwin::PickLanes(asctwin::lanes::kLaneBytesOf<S>, dst.reg[0], src.reg[0], indices.reg[0]);
}

template <class = DefaultType, GatherMaskMode mode = GatherMaskMode::NO_STORE_REG, class U, asctwin::IfRegister<U> = 0>
ASCTWIN_INLINE void Squeeze(U& dst, const U& src, const MaskReg& mask) {
  ASCTWIN_REQUIRE_TYPE("Reg::Squeeze", typename U::ActualT, kNone, kNumbers & ~kInts64 & ~kBF16)
  const uint32_t bytes = asctwin::SqueezeLanes(sizeof(typename U::ActualT), dst.reg[0], src.reg[0], mask);
  if constexpr (mode == GatherMaskMode::STORE_REG) {
    if constexpr (asctwin::kCheckedBuild) asctwin::AnnounceArUse(asctwin::ArUse::Squeeze);
    asctwin::SpecialRegisters& registers = asctwin::CoreRegisters();
    registers.squeezedBytes += registers.lastSqueezedBytes = bytes;
  }
}

template <class = DefaultType, class U>
ASCTWIN_INLINE void Unsqueeze(U& dst, const MaskReg& mask) {
  ASCTWIN_REQUIRE_TYPE("Reg::Unsqueeze", typename U::ActualT, kNone, kInts & ~kInts64)
  asctwin::CountActiveLanes(sizeof(typename U::ActualT), dst.reg[0], mask);
}

ASCTWIN_FORMER_NAME(Copy, Move, 1)
ASCTWIN_FORMER_NAME(GatherMask, Squeeze, 1)
ASCTWIN_FORMER_NAME(PrefixSum, Unsqueeze, 1)

}  // namespace AscendC::Reg
