// Reductions of pairs, blocks, repeats and whole tensors, under their present and former names.
#pragma once

#include "asctwin/kernel/vector/forms.h"

namespace AscendC {
enum class ReduceType { SUM, MAX, MIN };
enum class ReduceOrder : uint8_t { ORDER_VALUE_INDEX, ORDER_INDEX_VALUE, ORDER_ONLY_VALUE, ORDER_ONLY_INDEX };
}  // namespace AscendC

namespace asctwin {

using ReduceScope = ReduceInstruction::Scope;

constexpr Op OpOf(AscendC::ReduceType type) {
  return type == AscendC::ReduceType::SUM ? Op::Add : type == AscendC::ReduceType::MAX ? Op::Max : Op::Min;
}

// The 950 can sum a repeat of 16-bit integers in 32 bits.
template <class Result, class T>
constexpr bool kSumWidensTo = (std::is_same_v<T, int16_t> && std::is_same_v<Result, int32_t>) ||
                              (std::is_same_v<T, uint16_t> && std::is_same_v<Result, uint32_t>);

template <bool isSetMask, class Result, class T>
ASCTWIN_INLINE void ReduceGroups(const char* api, Op op, ReduceScope scope, const AscendC::LocalTensor<Result>& dst,
                                 const AscendC::LocalTensor<T>& src, Mask mask, int32_t repeats, int32_t dstRepStride,
                                 int32_t srcBlkStride, int32_t srcRepStride,
                                 AscendC::ReduceOrder order = AscendC::ReduceOrder::ORDER_ONLY_VALUE) {
  ASCTWIN_REQUIRE_TYPE("this reduction", T, kFloats, kFloats | kInts16 | kInts32)
  const auto result = op == Op::Add ? ReduceInstruction::Result::Value : static_cast<ReduceInstruction::Result>(order);
  const Severity ofStrides = SeverityOfStride(repeats);
  Issue(ReduceInstruction{api,
                          op,
                          scope,
                          result,
                          mask.Over<isSetMask, T>(static_cast<uint32_t>(repeats)),
                          Strided(dst, 1, Narrow<uint16_t>(api, "dstRepStride", dstRepStride, ofStrides)),
                          Strided(src, Narrow<uint16_t>(api, "srcBlkStride", srcBlkStride),
                                  Narrow<uint16_t>(api, "srcRepStride", srcRepStride, ofStrides)),
                          {}});
}

template <class T>
ASCTWIN_INLINE void ReduceAll(const char* api, Op op, const AscendC::LocalTensor<T>& dst,
                              const AscendC::LocalTensor<T>& src, const AscendC::LocalTensor<T>& scratch, Lanes lanes,
                              int32_t srcRepStride, bool withIndex) {
  ASCTWIN_REQUIRE_TYPE("this reduction", T, kFloats, kFloats | (kInts & ~kInts8))
  using Result = ReduceInstruction::Result;
  const auto stride = Narrow<uint16_t>(api, "srcRepStride", srcRepStride, SeverityOfStride(lanes.repeats));
  Issue(ReduceInstruction{api, op, ReduceScope::All, withIndex ? Result::ValueThenIndex : Result::Value, lanes,
                          Dense(dst), Strided(src, 1, stride), Dense(scratch)});
}

}  // namespace asctwin

namespace AscendC {

#define ASCTWIN_REDUCE_GROUPS(Name, scope)                                                                             \
  template <ReduceType type, class T, class U, bool isSetMask = true>                                                  \
  ASCTWIN_INLINE void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, asctwin::Mask mask, int32_t repeats,  \
                           int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride,                           \
                           ReduceOrder order = asctwin::ReduceScope::scope == asctwin::ReduceScope::Repeat             \
                                                   ? ReduceOrder::ORDER_VALUE_INDEX                                    \
                                                   : ReduceOrder::ORDER_ONLY_VALUE) {                                  \
    static_assert(std::is_same_v<T, U> || (asctwin::kSumWidensTo<T, U> && type == ReduceType::SUM &&                   \
                                           asctwin::ReduceScope::scope == asctwin::ReduceScope::Repeat),               \
                  #Name " does not take this pair of element types");                                                  \
    asctwin::ReduceGroups<isSetMask>(#Name, asctwin::OpOf(type), asctwin::ReduceScope::scope, dst, src, mask, repeats, \
                                     dstRepStride, srcBlkStride, srcRepStride, order);                                 \
  }

#define ASCTWIN_WHOLE_REDUCE(Name, op)                                                                                \
  template <class T, bool isSetMask = true>                                                                           \
  ASCTWIN_INLINE void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, asctwin::Mask mask, int32_t repeats, \
                           int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride,                          \
                           ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX) {                                      \
    asctwin::ReduceGroups<isSetMask>(#Name, asctwin::Op::op, asctwin::ReduceScope::Repeat, dst, src, mask, repeats,   \
                                     dstRepStride, srcBlkStride, srcRepStride, order);                                \
  }

// These former names take the repeats before the mask.
#define ASCTWIN_BLOCK_REDUCE(Name, op, scope)                                                                         \
  template <class T, bool isSetMask = true>                                                                           \
  ASCTWIN_INLINE void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeats, asctwin::Mask mask, \
                           int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride) {                        \
    asctwin::ReduceGroups<isSetMask>(#Name, asctwin::Op::op, asctwin::ReduceScope::scope, dst, src, mask, repeats,    \
                                     dstRepStride, srcBlkStride, srcRepStride);                                       \
  }

#define ASCTWIN_REDUCE_ALL(Name, op)                                                                                  \
  template <class T, bool isSetMask = true>                                                                           \
  ASCTWIN_INLINE void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& scratch,       \
                           int32_t count, bool withIndex = false) {                                                   \
    asctwin::ReduceAll(#Name, asctwin::Op::op, dst, src, scratch, asctwin::Counted<isSetMask>(count),                 \
                       DEFAULT_REPEAT_STRIDE, withIndex);                                                             \
  }                                                                                                                   \
  template <class T>                                                                                                  \
  ASCTWIN_INLINE void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& scratch,       \
                           asctwin::Mask mask, int32_t repeats, int32_t srcRepStride, bool withIndex = false) {       \
    asctwin::ReduceAll(#Name, asctwin::Op::op, dst, src, scratch, mask.Over<true, T>(static_cast<uint32_t>(repeats)), \
                       srcRepStride, withIndex);                                                                      \
  }

ASCTWIN_REDUCE_GROUPS(ReducePairElem, Pair)
ASCTWIN_REDUCE_GROUPS(ReduceDataBlock, Block)
ASCTWIN_REDUCE_GROUPS(ReduceRepeat, Repeat)
ASCTWIN_WHOLE_REDUCE(WholeReduceSum, Add)
ASCTWIN_WHOLE_REDUCE(WholeReduceMax, Max)
ASCTWIN_WHOLE_REDUCE(WholeReduceMin, Min)
ASCTWIN_BLOCK_REDUCE(PairReduceSum, Add, Pair)
ASCTWIN_BLOCK_REDUCE(BlockReduceSum, Add, Block)
ASCTWIN_BLOCK_REDUCE(BlockReduceMax, Max, Block)
ASCTWIN_BLOCK_REDUCE(BlockReduceMin, Min, Block)
ASCTWIN_REDUCE_ALL(ReduceSum, Add)
ASCTWIN_REDUCE_ALL(ReduceMax, Max)
ASCTWIN_REDUCE_ALL(ReduceMin, Min)

template <class T, bool isSetMask = true>
ASCTWIN_INLINE void RepeatReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeats, int32_t mask,
                                    int32_t, int32_t srcBlkStride, int32_t dstRepStride, int32_t srcRepStride) {
  asctwin::ReduceGroups<isSetMask>("RepeatReduceSum", asctwin::Op::Add, asctwin::ReduceScope::Repeat, dst, src, mask,
                                   repeats, dstRepStride, srcBlkStride, srcRepStride);
}

// The total of the last sum, over all its repeats.
template <class T>
ASCTWIN_INLINE T GetReduceRepeatSumSpr() {
  ASCTWIN_REQUIRE_TYPE("GetReduceRepeatSumSpr", T, kFloats, kFloats)
  T sum;
  __builtin_memcpy(&sum, &asctwin::CoreRegisters().lastSum, sizeof sum);
  return sum;
}
template <class T>
ASCTWIN_INLINE T GetAccVal() {
  return GetReduceRepeatSumSpr<T>();
}

// The last maximum or minimum, over all its repeats. The index is an integer's bits.
template <class T>
ASCTWIN_INLINE void GetReduceRepeatMaxMinSpr(T& value, T& index) {
  ASCTWIN_REQUIRE_TYPE("GetReduceRepeatMaxMinSpr", T, kFloats, kNone)
  asctwin::FindLastExtreme(asctwin::ElementTypeOf<T>(), &value, &index);
}
template <class T>
ASCTWIN_INLINE void GetReduceMaxMinCount(T& value, T& index) {
  GetReduceRepeatMaxMinSpr(value, index);
}

}  // namespace AscendC
