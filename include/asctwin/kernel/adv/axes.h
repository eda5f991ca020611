// The high-level APIs that reduce, sum up or sort along one axis of a matrix.
#pragma once

#include "asctwin/kernel/adv/algorithms.h"
#include "asctwin/kernel/adv/temporary.h"
#include "kernel_tiling/kernel_tiling.h"

namespace AscendC {

using tiling::TopkTiling;

namespace Pattern::Reduce {
struct AR {};
struct RA {};
}  // namespace Pattern::Reduce

struct SumParams {
  uint32_t outter = 1;
  uint32_t inner = 0;
  uint32_t n = 0;
};
using MeanParams = SumParams;

enum class CumSumAlgorithm { CUMSUM_ALGORITHM_LINEBYLINE, CUMSUM_ALGORITHM_SKLANSKY };
struct CumSumConfig {
  bool isLastAxis = true;
  bool isReuseSource = false;
  bool outputLastRow = false;
  CumSumAlgorithm algorithm = CumSumAlgorithm::CUMSUM_ALGORITHM_LINEBYLINE;
};
inline constexpr CumSumConfig defaultCumSumConfig{true, false, true};
struct CumSumInfo {
  uint32_t outter = 0;
  uint32_t inner = 0;
};

struct TopKInfo {
  int32_t outter = 1;
  int32_t inner = 0;
  int32_t n = 0;
};

}  // namespace AscendC

namespace asctwin {

template <class Pattern, bool isReuseSource, class T>
ASCTWIN_INLINE void IssueFold(const char* api, Op op, tmp_size::Fold fold, bool averages,
                              const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& src,
                              const Temporary& temporary, const uint32_t shape[], bool isPadded) {
  constexpr bool kByColumn = std::is_same_v<Pattern, AscendC::Pattern::Reduce::RA>;
  static_assert(kByColumn || std::is_same_v<Pattern, AscendC::Pattern::Reduce::AR>, "the pattern must be AR or RA");
  const Rows rows{shape[0], isPadded ? InWholeBlocks<T>(shape[1]) : shape[1], shape[1]};
  CheckLimits(api, Limit{"srcInnerPad", isPadded, 1, 1}.OnlyWarns().If(!kArchitecture.runsHighLevelInRegisters));
  constexpr size_t kTypeBytes = AscendC::SupportType<T, half, float, int32_t>() ? sizeof(T) : 1;
  const Temporary sized = ASCTWIN_SIZED(Reduce, {shape[0], shape[1], kTypeBytes, isReuseSource}, fold, kByColumn);
  Issue(AxisReduceInstruction{api, op, kByColumn, rows, Dense(dst), Dense(src), sized, isReuseSource, averages});
}

// With a single row, the padded length places nothing.
template <class T>
ASCTWIN_INLINE void CheckPaddedLength(const char* api, const AscendC::SumParams& shape) {
  const Limit inner = Limit{"inner", shape.inner}.MultipleOf(kPerBlock<T>);
  CheckLimits(api, shape.outter > 1 ? inner : inner.OnlyWarns());
}

template <bool isReuseSource, const AscendC::SortConfig& config, class T>
ASCTWIN_INLINE void IssueSort(const AscendC::LocalTensor<T>& dst, const Operand& dstIndices,
                              const AscendC::LocalTensor<T>& src, const Operand& srcIndices, const Temporary& temporary,
                              uint32_t count) {
  ASCTWIN_REQUIRE_TYPE("Sort with a SortConfig", T, kNone,
                       config.type == AscendC::SortType::RADIX_SORT ? kNumbers : kFloats)
  constexpr bool kIsRadix = config.type == AscendC::SortType::RADIX_SORT;
  CheckLimits("Sort", Limit{"with MERGE_SORT, the count", count}.MultipleOf(32).If(!kIsRadix));
  const bool hasSrcIndex = srcIndices.kind == Operand::Kind::Tensor;
  const tmp_size::SortForm form{kIsRadix, hasSrcIndex, dstIndices.kind == Operand::Kind::Tensor,
                                hasSrcIndex ? BitsOf(srcIndices.type) / 8U : 0};
  Issue(AxisSortInstruction{"Sort",
                            {1, count, count},
                            count,
                            config.isDescend,
                            false,
                            {Dense(dst)},
                            {dstIndices},
                            Dense(src),
                            {srcIndices},
                            {},
                            temporary.Needing(tmp_size::Sort({count, sizeof(T), isReuseSource}, form)),
                            isReuseSource});
}

}  // namespace asctwin

namespace AscendC {

// clang-format off
#define ASCTWIN_BY_PATTERN(Name, op, fold, averages, on910B, on950)                                       \
  ASCTWIN_WITH_TEMPORARY(Name, (class T, class Pattern, bool isReuseSource = false),                      \
      (const LocalTensor<T>& dst, const LocalTensor<T>& src), (, const uint32_t shape[], bool srcInnerPad), \
      ASCTWIN_REQUIRE_TYPE(#Name " by a pattern", T, on910B, on950)                                       \
      asctwin::IssueFold<Pattern, isReuseSource>(#Name, asctwin::Op::op, asctwin::tmp_size::Fold::fold, averages, \
                                                 dst, src, temporary, shape, srcInnerPad))

ASCTWIN_BY_PATTERN(ReduceSum,  Add, Sum,     false, kF32,       kF32 | kInts32 | kInts64)
ASCTWIN_BY_PATTERN(ReduceMean, Add, Sum,     true,  kF32,       kF32)
ASCTWIN_BY_PATTERN(ReduceProd, Mul, Product, false, kF32,       kF32)
ASCTWIN_BY_PATTERN(ReduceMax,  Max, Extreme, false, kFloats,    kNumbers)
ASCTWIN_BY_PATTERN(ReduceMin,  Min, Extreme, false, kFloats,    kNumbers)
ASCTWIN_BY_PATTERN(ReduceAny,  Max, Logical, false, kF32 | kU8, kF32 | kU8)
ASCTWIN_BY_PATTERN(ReduceAll,  Min, Logical, false, kF32 | kU8, kF32 | kU8)
#undef ASCTWIN_BY_PATTERN

ASCTWIN_WITH_TEMPORARY(Sum, (class T, int32_t reduceDim = -1, bool isReuseSource = false, bool isBasicBlock = false),
    (const LocalTensor<T>& dst, const LocalTensor<T>& src), (, const SumParams& shape),
    ASCTWIN_REQUIRE_TYPE("Sum", T, kFloats, kFloats)
    asctwin::CheckPaddedLength<T>("Sum", shape);
    Issue(asctwin::AxisReduceInstruction{"Sum", asctwin::Op::Add, false, {shape.outter, shape.inner, shape.n}, Dense(dst),
                                   Dense(src), ASCTWIN_SIZED(Sum, {shape.outter, shape.n, sizeof(T)})}))

ASCTWIN_WITH_TEMPORARY(Mean,
    (class T, class Total = T, bool isReuseSource = false, bool isBasicBlock = false, int32_t reduceDim = -1),
    (const LocalTensor<T>& dst, const LocalTensor<T>& src), (, const MeanParams& shape),
    ASCTWIN_REQUIRE_TYPE("Mean", T, kFloats, kFloats)
    static_assert(SupportType<Total, T, float>(), "Mean adds in the type of its source, or in float");
    asctwin::CheckPaddedLength<T>("Mean", shape);
    Issue(asctwin::AxisReduceInstruction{"Mean", asctwin::Op::Add, false, {shape.outter, shape.inner, shape.n}, Dense(dst),
                                   Dense(src), ASCTWIN_SIZED(Mean, {shape.outter, shape.n, sizeof(T)}, sizeof(Total)),
                                   false, true, std::is_same_v<Total, float>}))

ASCTWIN_WITH_TEMPORARY(ReduceXorSum, (class T, bool isReuseSource = false),
    (const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b), (, uint32_t count),
    ASCTWIN_REQUIRE_TYPE("ReduceXorSum", T, kI16, kI16)
    Issue(asctwin::RowsInstruction{"ReduceXorSum", asctwin::RowFormula::XorSum, {1, count, count}, {EachRow(dst)},
                                   {EachElement(a), EachElement(b)},
                                   ASCTWIN_SIZED(ReduceXorSum, {count, sizeof(T), isReuseSource})}))

ASCTWIN_WITH_TEMPORARY(CumSum, (class T, const CumSumConfig& config = defaultCumSumConfig),
    (const LocalTensor<T>& dst, const LocalTensor<T>& lastRow, const LocalTensor<T>& src), (, const CumSumInfo& shape),
    ASCTWIN_REQUIRE_TYPE("CumSum", T, kFloats, kFloats)
    asctwin::CheckLimits("CumSum", asctwin::Limit{"outter", shape.outter, 1}, asctwin::Limit{"inner", shape.inner, 1});
    Issue(asctwin::ScanInstruction{!config.isLastAxis,
                                   asctwin::kArchitecture.runsHighLevelInRegisters && config.algorithm == CumSumAlgorithm::CUMSUM_ALGORITHM_SKLANSKY,
                                   {shape.outter, shape.inner, shape.inner}, Dense(dst),
                                   config.outputLastRow ? Dense(lastRow) : asctwin::Operand(), Dense(src),
                                   ASCTWIN_SIZED(CumSum, {shape.outter, shape.inner, sizeof(T)}, !config.isLastAxis)}))

#define ASCTWIN_SORT(types, parameters, dstIndices, srcIndices)                                           \
  ASCTWIN_WITH_TEMPORARY(Sort,                                                                            \
      (ASCTWIN_LIST types, bool isReuseSource = false, const SortConfig& config = DEFAULT_SORT_CONFIG),   \
      (const LocalTensor<T>& dst, ASCTWIN_LIST parameters), (, uint32_t count),                           \
      asctwin::IssueSort<isReuseSource, config>(dst, dstIndices, src, srcIndices, temporary, count))

ASCTWIN_SORT((class T), (const LocalTensor<T>& src), {}, {})
ASCTWIN_SORT((class T), (const LocalTensor<uint32_t>& order, const LocalTensor<T>& src), Dense(order), {})
ASCTWIN_SORT((class T, class U), (const LocalTensor<U>& order, const LocalTensor<T>& src, const LocalTensor<U>& indices),
             Dense(order), Dense(indices))
#undef ASCTWIN_SORT

// In the small mode, results lie without gaps, and each row has indices of its own.
ASCTWIN_WITH_TEMPORARY(TopK,
    (class T, bool isInitIndex = false, bool isHasfinish = false, bool isReuseSrc = false,
     TopKMode mode = TopKMode::TOPK_NORMAL, const TopKConfig& config = defaultTopKConfig),
    (const LocalTensor<T>& dst, const LocalTensor<int32_t>& order, const LocalTensor<T>& src,
     const LocalTensor<int32_t>& indices, const LocalTensor<bool>& finished),
    (, int32_t k, const TopkTiling&, const TopKInfo& shape, bool isLargest = true),
    using namespace asctwin;
    ASCTWIN_REQUIRE_TYPE("TopK", T, kFloats, config.algo == TopKAlgo::RADIX_SELECT ? kNumbers : kFloats)
    constexpr bool kIsSmall = mode == TopKMode::TOPK_NSMALL;
    CheckLimits("TopK", Limit{"isHasfinish in the small mode", isHasfinish, 0, 0}.If(kIsSmall));
    if (shape.outter < 0 || shape.inner % 32 != 0 || (kIsSmall && shape.inner != 32))
      Refuse("TopK: outter must not be negative, and inner must be a multiple of 32, or 32 in the small mode");
    const auto kept = static_cast<uint32_t>(k);
    const Rows rows{static_cast<uint32_t>(shape.outter), static_cast<uint32_t>(shape.inner),
                    static_cast<uint32_t>(shape.n)};
    const bool descends = config.order == TopKOrder::UNSET ? isLargest : config.order == TopKOrder::LARGEST;
    const tmp_size::Matrix matrix{rows.count, rows.width, sizeof(T), isReuseSrc};
    const tmp_size::TopKForm form{kIsSmall, isInitIndex, descends};
    const TemporarySizes sizes = config.algo == TopKAlgo::RADIX_SELECT
        ? tmp_size::TopKByRadix(matrix, form, std::is_unsigned_v<T>, config.sorted ? kept : 0)
        : tmp_size::TopKByMerging(kArchitecture, matrix, form);
    Issue(AxisSortInstruction{"TopK", rows, kept, descends, true,
        {Dense(dst), kIsSmall ? kept : InWholeBlocks<T>(kept)},
        {Dense(order), kIsSmall ? kept : InWholeBlocks<int32_t>(kept)}, Dense(src),
        {isInitIndex ? Dense(indices) : Operand(), kIsSmall ? rows.width : 0},
        isHasfinish ? Dense(finished) : Operand(), temporary.Needing(sizes),
        isReuseSrc && kArchitecture.runsHighLevelInRegisters && std::is_same_v<T, float>}))
// clang-format on

}  // namespace AscendC
