// The vector functions that the 950 makes from several register operations.
#pragma once

#include "asctwin/kernel/adv/math.h"
#include "asctwin/kernel/vector/math.h"

namespace asctwin {

// Moves between two runs of `pairs` elements and their pairs, which lie in `mixed` from its start.
template <bool kMixes, class T>
ASCTWIN_INLINE void MovePairs(const char* api, const AscendC::LocalTensor<T>& mixed,
                              const AscendC::LocalTensor<T>& evens, const AscendC::LocalTensor<T>& odds, uint32_t first,
                              uint32_t pairs) {
  ASCTWIN_REQUIRE_TYPE("Interleave or DeInterleave", T, kNone, kNumbers)
  for (const uint32_t side : {0, 1}) {
    const Operand run = Dense(side == 0 ? evens : odds);
    if constexpr (kMixes)
      Issue(MoveInstruction{api, Dense(mixed), run, {{pairs, 2, 1}}, {}, 0, side, first});
    else
      Issue(MoveInstruction{api, run, Dense(mixed), {{pairs, 1, 2}}, {}, 0, first, side});
  }
}

// The destinations have `dstCount` elements each, and the source has `srcCount`.
template <class T>
ASCTWIN_INLINE void CheckBothApart(const char* api, const AscendC::LocalTensor<T>& dst0,
                                   const AscendC::LocalTensor<T>& dst1, uint64_t dstCount,
                                   const AscendC::LocalTensor<T>& src, uint64_t srcCount) {
  CheckApart(api, dst0.Where(), dstCount * sizeof(T), src.Where(), srcCount * sizeof(T));
  CheckApart(api, dst1.Where(), dstCount * sizeof(T), src.Where(), srcCount * sizeof(T));
}

ASCTWIN_INLINE uint32_t PairsIn(int32_t count) {
  if (count < 0 || count % 2 != 0) Refuse("Interleave and DeInterleave take an even count that is not negative");
  return static_cast<uint32_t>(count) / 2;
}

}  // namespace asctwin

namespace AscendC {

template <class T>
ASCTWIN_INLINE void Interleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src0,
                               const LocalTensor<T>& src1, int32_t count) {
  const uint32_t pairs = asctwin::PairsIn(count);
  asctwin::CheckBothApart("Interleave", dst0, dst1, count, src0, count);
  asctwin::CheckBothApart("Interleave", dst0, dst1, count, src1, count);
  asctwin::MovePairs<true>("Interleave", dst0, src0, src1, 0, pairs);
  asctwin::MovePairs<true>("Interleave", dst1, src0, src1, pairs, pairs);
}

template <class T>
ASCTWIN_INLINE void DeInterleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src,
                                 int32_t count) {
  asctwin::CheckBothApart("DeInterleave", dst0, dst1, count / 2, src, count);
  asctwin::MovePairs<false>("DeInterleave", src, dst0, dst1, 0, asctwin::PairsIn(count));
}
template <class T>
ASCTWIN_INLINE void DeInterleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src0,
                                 const LocalTensor<T>& src1, int32_t count) {
  const uint32_t pairs = asctwin::PairsIn(count);
  asctwin::CheckBothApart("DeInterleave", dst0, dst1, count, src0, count);
  asctwin::CheckBothApart("DeInterleave", dst0, dst1, count, src1, count);
  asctwin::MovePairs<false>("DeInterleave", src0, dst0, dst1, 0, pairs);
  asctwin::MovePairs<false>("DeInterleave", src1, dst0, dst1, pairs, pairs);
}

template <class T, class U>
ASCTWIN_INLINE void ExpSub(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1,
                           uint32_t count) {
  ASCTWIN_REQUIRE_TYPE("ExpSub", T, kNone, kFloats)
  ASCTWIN_REQUIRE_TYPE("ExpSub", U, kNone, kFloats)
  IssueFormula("ExpSub", asctwin::RowFormula::ExpSub, {}, count, dst, EachElement(src0), EachElement(src1));
}

template <class T>
ASCTWIN_INLINE void Mull(const LocalTensor<T>& low, const LocalTensor<T>& high, const LocalTensor<T>& src0,
                         const LocalTensor<T>& src1, uint32_t count) {
  ASCTWIN_REQUIRE_TYPE("Mull", T, kNone, kInts32)
  const auto isSource = [&](const LocalTensor<T>& dst) {
    return dst.Where().address == src0.Where().address || dst.Where().address == src1.Where().address;
  };
  if (isSource(low) && isSource(high)) asctwin::Refuse("Mull into both of its sources is not supported yet");
  // The result that takes the place of a source comes last.
  if (!isSource(low)) asctwin::IssueFunction("Mull", asctwin::Op::Mul, {}, count, low, src0, src1);
  asctwin::IssueFunction("Mull", asctwin::Op::MulHigh, {}, count, high, src0, src1);
  if (isSource(low)) asctwin::IssueFunction("Mull", asctwin::Op::Mul, {}, count, low, src0, src1);
}

template <class = BinaryDefaultType, class = BinaryDefaultType, const BinaryConfig& config = DEFAULT_BINARY_CONFIG,
          class A, class B>
ASCTWIN_INLINE void MulsCast(const LocalTensor<half>& dst, const A& src0, const B& src1, uint32_t count) {
  using asctwin::VectorOrScalar;
  constexpr int kScalar = asctwin::kIsTensor<A> && asctwin::kIsTensor<B> ? config.scalarTensorIndex : -1;
  Issue(asctwin::RowsInstruction{"MulsCast",
                                 asctwin::RowFormula::Scale,
                                 {1, count, count},
                                 {EachElement(dst)},
                                 {VectorOrScalar(src0, kScalar == 0), VectorOrScalar(src1, kScalar == 1)},
                                 {},
                                 asctwin::Rounding::NearestAway});
}

}  // namespace AscendC
