// SoftMax and its kin.
#pragma once

#include "asctwin/kernel/adv/temporary.h"
#include "kernel_tiling/kernel_tiling.h"

namespace AscendC {

using tiling::LogSoftMaxTiling, tiling::SoftMaxTiling;

struct SoftMaxShapeInfo {
  uint32_t srcM = 0;
  uint32_t srcK = 0;
  uint32_t oriSrcM = 0;
  uint32_t oriSrcK = 0;
};

enum class SoftmaxMode { SOFTMAX_NORMAL, SOFTMAX_OUTPUT_WITHOUT_BRC };
struct SoftmaxConfig {
  constexpr SoftmaxConfig(bool checksTiling = true, uint32_t rows = 0, uint32_t columns = 0,
                          SoftmaxMode outputs = SoftmaxMode::SOFTMAX_NORMAL)
      : isCheckTiling(checksTiling), oriSrcM(rows), oriSrcK(columns), mode(outputs) {}
  bool isCheckTiling;
  uint32_t oriSrcM;
  uint32_t oriSrcK;
  SoftmaxMode mode;
};
inline constexpr SoftmaxConfig SOFTMAX_DEFAULT_CFG;

}  // namespace AscendC

namespace asctwin {

// From the first of these that states a shape.
template <class Tiling>
ASCTWIN_INLINE Rows SoftMaxRows(const AscendC::SoftMaxShapeInfo& given, const AscendC::SoftmaxConfig& config,
                                const AscendC::ShapeInfo& tensor, const Tiling& tiling, uint32_t perBlock) {
  if (given.srcK != 0) return {given.srcM, given.srcK, given.oriSrcK != 0 ? given.oriSrcK : given.srcK};
  if (config.oriSrcM != 0 && config.oriSrcK != 0)
    return {config.oriSrcM, (config.oriSrcK + perBlock - 1) / perBlock * perBlock, config.oriSrcK};
  if (tensor.shapeDim != 0) {
    if (tensor.dataFormat == AscendC::DataFormat::NZ) Refuse("SoftMax in the NZ format is not supported yet");
    const uint32_t width = tensor.shape[tensor.shapeDim - 1];
    return {width != 0 ? GetShapeSize(tensor) / width : 0, width,
            tensor.originalShapeDim != 0 ? tensor.originalShape[tensor.originalShapeDim - 1] : width};
  }
  if (tiling.srcK == 0) Refuse("SoftMax needs a shape: pass a SoftMaxShapeInfo, or call SetShapeInfo on the source");
  return {tiling.srcM, tiling.srcK, tiling.srcK};
}

template <bool isDataFormatNZ, class T, class Tiling>
ASCTWIN_INLINE Rows RowsOf(const AscendC::LocalTensor<T>& src, const Tiling& tiling,
                           const AscendC::SoftMaxShapeInfo& shape, const AscendC::SoftmaxConfig& config = {}) {
  ASCTWIN_REQUIRE_TYPE("SoftMax", T, kFloats, kFloats)
  static_assert(!isDataFormatNZ, "SoftMax in the NZ format is not supported yet");
  return SoftMaxRows(shape, config, src.GetShapeInfo(), tiling, kPerBlock<T>);
}

// A row's total fills a block, unless the configuration says otherwise.
template <class T>
ASCTWIN_INLINE RowOperand Totals(const AscendC::LocalTensor<T>& totals, const AscendC::SoftmaxConfig& config = {}) {
  return EachRow(totals, config.mode == AscendC::SoftmaxMode::SOFTMAX_NORMAL ? kPerBlock<T> : 1);
}

template <class Total>
ASCTWIN_INLINE tmp_size::Matrix WithTotalsOf(const Rows& rows) {
  return {rows.count, rows.width, sizeof(Total)};
}

template <class Total, bool isBasicBlock, bool isDataFormatNZ, const AscendC::SoftmaxConfig& config, class T>
ASCTWIN_INLINE void IssueSoftMax(const AscendC::LocalTensor<T>& dst, const Operand& sums, const Operand& maxima,
                                 const AscendC::LocalTensor<T>& src, const Temporary& temporary,
                                 const SoftMaxTiling& tiling, const AscendC::SoftMaxShapeInfo& shape) {
  static_assert(config.mode == AscendC::SoftmaxMode::SOFTMAX_NORMAL, "SoftMax only has the mode SOFTMAX_NORMAL");
  const Rows rows = RowsOf<isDataFormatNZ>(src, tiling, shape, config);
  CheckBasicBlock<isBasicBlock>("SoftMax", rows, kRepeatBytes / sizeof(T));
  Issue(SoftMaxInstruction{rows, Dense(dst), Dense(src), sums, maxima,
                           ASCTWIN_SIZED(SoftMax, WithTotalsOf<Total>(rows))});
}

// It shares the query of SoftMax, but needs memory only to widen halves.
template <class T, class Total>
ASCTWIN_INLINE TemporarySizes SimpleSoftMaxSizes(const Rows& rows) {
  return tmp_size::SoftMax(kArchitecture, WithTotalsOf<Total>(rows))
      .SurelyUsing(sizeof(T) == sizeof(float) ? 0 : sizeof(float) * rows.width)
      .UnusedIf(kArchitecture.runsHighLevelInRegisters);
}

template <bool isUpdate, bool isBasicBlock, bool isDataFormatNZ, const AscendC::SoftmaxConfig& config, class T,
          class Total>
ASCTWIN_INLINE void IssueFlashV2(const AscendC::LocalTensor<T>& dst, const RowOperand& ownMaxima,
                                 const AscendC::LocalTensor<Total>& sums, const AscendC::LocalTensor<Total>& maxima,
                                 const AscendC::LocalTensor<T>& src, const AscendC::LocalTensor<T>& oldFactors,
                                 const AscendC::LocalTensor<Total>& oldSums,
                                 const AscendC::LocalTensor<Total>& oldMaxima, const Temporary& temporary,
                                 const SoftMaxTiling& tiling, const AscendC::SoftMaxShapeInfo& shape) {
  const Rows rows = RowsOf<isDataFormatNZ>(src, tiling, shape, config);
  CheckBasicBlock<isBasicBlock>("SoftmaxFlashV2", rows, kRepeatBytes / sizeof(T));
  const tmp_size::FlashForm form{sizeof(T) == 2, isUpdate, isBasicBlock,
                                 config.mode != AscendC::SoftmaxMode::SOFTMAX_NORMAL};
  Issue(RowsInstruction{"SoftmaxFlashV2",
                        RowFormula::SoftmaxFlashV2,
                        rows,
                        {EachElement(dst, rows.width), Totals(sums, config), Totals(maxima, config),
                         isUpdate ? Totals(oldFactors, config) : kDropped, isUpdate ? ownMaxima : kDropped},
                        {EachElement(src, rows.width), isUpdate ? Totals(oldSums, config) : Constant(0),
                         isUpdate ? Totals(oldMaxima, config) : Constant(-__builtin_inff())},
                        ASCTWIN_SIZED(SoftmaxFlashV2, WithTotalsOf<Total>(rows), form)});
}

template <bool isDataFormatNZ, class T>
ASCTWIN_INLINE void IssueSoftmaxGrad(const char* api, bool onlySums, const AscendC::LocalTensor<T>& dst,
                                     const AscendC::LocalTensor<T>& dy, const AscendC::LocalTensor<T>& y,
                                     const Temporary& temporary, const SoftMaxTiling& tiling,
                                     const AscendC::SoftMaxShapeInfo& shape) {
  const Rows rows = RowsOf<isDataFormatNZ>(y, tiling, shape);
  Issue(RowsInstruction{api,
                        RowFormula::SoftmaxGrad,
                        rows,
                        {onlySums ? kDropped : EachElement(dst, rows.width), onlySums ? Totals(dst) : kDropped},
                        {EachElement(dy, rows.width), EachElement(y, rows.width)},
                        ASCTWIN_SIZED(SoftmaxGrad, WithTotalsOf<T>(rows), onlySums)});
}

}  // namespace asctwin

namespace AscendC {

struct SoftMaxParams {
  uint32_t srcM = 0;
  uint32_t srcK = 0;
  uint32_t oriSrcM = 0;
  uint32_t oriSrcK = 0;
  uint32_t loopCnt = 1;
  uint32_t splitMeanCnt = 8;
  float alpha = 0.9375F;
};

// clang-format off
#define ASCTWIN_OPTIONS                                                              \
  bool isReuseSource = false, bool isBasicBlock = false, bool isDataFormatNZ = false, \
  const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG
#define ASCTWIN_SHAPE (, const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {})

#define ASCTWIN_WITH_TOTALS(Element, Total)                                                                          \
  ASCTWIN_WITH_TEMPORARY(SoftMax, (class T, ASCTWIN_OPTIONS),                                                        \
      (const LocalTensor<Element>& dst, const LocalTensor<Total>& sums, const LocalTensor<Total>& maxima,            \
       const LocalTensor<Element>& src), ASCTWIN_SHAPE,                                                              \
      asctwin::IssueSoftMax<Total, isBasicBlock, isDataFormatNZ, config>(dst, Dense(sums), Dense(maxima), src,       \
                                                                         temporary, tiling, shape))                  \
  ASCTWIN_WITH_TEMPORARY(SimpleSoftMax, (class T, ASCTWIN_OPTIONS),                                                  \
      (const LocalTensor<Element>& dst, const LocalTensor<Total>& sums, const LocalTensor<Total>& maxima,            \
       const LocalTensor<Element>& src), ASCTWIN_SHAPE,                                                              \
      const asctwin::Rows rows = asctwin::RowsOf<isDataFormatNZ>(src, tiling, shape, config);                        \
      asctwin::CheckBasicBlock<isBasicBlock>("SimpleSoftMax", rows, asctwin::kRepeatBytes / sizeof(Element));        \
      Issue(asctwin::RowsInstruction{"SimpleSoftMax", asctwin::RowFormula::SimpleSoftMax, rows,                      \
          {EachElement(dst, rows.width)}, {EachElement(src, rows.width), Totals(sums), Totals(maxima)},              \
          temporary.Needing(asctwin::SimpleSoftMaxSizes<Element, Total>(rows))}))                                    \
  ASCTWIN_WITH_TEMPORARY(SoftmaxFlash, (class T, bool isReuseSource = false, bool isBasicBlock = false),             \
      (const LocalTensor<Element>& dst, const LocalTensor<Total>& sums, const LocalTensor<Total>& maxima,            \
       const LocalTensor<Element>& src, const LocalTensor<Element>& oldFactors, const LocalTensor<Total>& oldSums,   \
       const LocalTensor<Total>& oldMaxima),                                                                         \
      (, const SoftMaxTiling& tiling, bool isUpdate = false, const SoftMaxShapeInfo& shape = {}),                    \
      using namespace asctwin;                                                                                       \
      const Rows rows = RowsOf<false>(src, tiling, shape);                                                           \
      Issue(RowsInstruction{"SoftmaxFlash", RowFormula::SoftmaxFlash, rows,                                          \
          {EachElement(dst, rows.width), Totals(sums), Totals(maxima), isUpdate ? Totals(oldFactors) : kDropped},    \
          {EachElement(src, rows.width), isUpdate ? Totals(oldSums) : Constant(0),                                   \
           isUpdate ? Totals(oldMaxima) : Constant(-__builtin_inff())},                                              \
          ASCTWIN_SIZED(SoftMax, WithTotalsOf<Total>(rows))}))                                                       \
  ASCTWIN_WITH_TEMPORARY(SoftmaxFlashV2, (class T, bool isUpdate = false, ASCTWIN_OPTIONS),                          \
      (const LocalTensor<Element>& dst, const LocalTensor<Total>& sums, const LocalTensor<Total>& maxima,            \
       const LocalTensor<Element>& src, const LocalTensor<Element>& oldFactors, const LocalTensor<Total>& oldSums,   \
       const LocalTensor<Total>& oldMaxima), ASCTWIN_SHAPE,                                                          \
      asctwin::IssueFlashV2<isUpdate, isBasicBlock, isDataFormatNZ, config>(dst, asctwin::kDropped, sums, maxima,    \
          src, oldFactors, oldSums, oldMaxima, temporary, tiling, shape))

ASCTWIN_WITH_TOTALS(T, T)
ASCTWIN_WITH_TOTALS(half, float)

ASCTWIN_WITH_TEMPORARY(SoftMax,
    (class T, bool isReuseSource = false, bool isBasicBlock = false, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG),
    (const LocalTensor<T>& dst, const LocalTensor<T>& src), ASCTWIN_SHAPE,
    asctwin::IssueSoftMax<T, isBasicBlock, false, config>(dst, {}, {}, src, temporary, tiling, shape))

ASCTWIN_WITH_TEMPORARY(SoftmaxFlashV2, (class T, bool isUpdate = false, ASCTWIN_OPTIONS),
    (const LocalTensor<T>& dst, const LocalTensor<T>& ownMaxima, const LocalTensor<T>& sums,
     const LocalTensor<T>& maxima, const LocalTensor<T>& src, const LocalTensor<T>& oldFactors,
     const LocalTensor<T>& oldSums, const LocalTensor<T>& oldMaxima), ASCTWIN_SHAPE,
    static_assert(config.mode == SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC,
                  "SoftmaxFlashV2 with outReduceMax needs SOFTMAX_OUTPUT_WITHOUT_BRC");
    asctwin::IssueFlashV2<isUpdate, isBasicBlock, isDataFormatNZ, config>(dst, EachRow(ownMaxima), sums, maxima, src,
        oldFactors, oldSums, oldMaxima, temporary, tiling, shape))

ASCTWIN_WITH_TEMPORARY(SoftmaxFlashV3, (class T, class U, bool isUpdate = false, ASCTWIN_OPTIONS),
    (const LocalTensor<T>& dst, const LocalTensor<U>& means, const LocalTensor<U>& sums, const LocalTensor<U>& maxima,
     const LocalTensor<T>& src, const LocalTensor<T>& oldFactors, const LocalTensor<U>& oldMeans,
     const LocalTensor<U>& oldSums, const LocalTensor<U>& oldMaxima),
    (, const SoftMaxTiling&, const SoftMaxParams& params),
    using namespace asctwin;
    ASCTWIN_REQUIRE_TYPE("SoftmaxFlashV3", T, kF16, kF16)
    ASCTWIN_REQUIRE_TYPE("SoftmaxFlashV3", U, kF32, kF32)
    if (params.srcK < 512 || params.srcK % 64 != 0 || params.splitMeanCnt != 8)
      Refuse("SoftmaxFlashV3: srcK must be a multiple of 64 from 512 on, and splitMeanCnt must be 8");
    CheckLimits("SoftmaxFlashV3", Limit{"srcM", params.srcM}.MultipleOf(8), Limit{"loopCnt", params.loopCnt, 1}.If(isUpdate));
    Issue(RowsInstruction{"SoftmaxFlashV3", RowFormula::SoftmaxFlashV3, {params.srcM, params.srcK, params.srcK},
        {EachElement(dst, params.srcK), Totals(means), Totals(sums), Totals(maxima),
         isUpdate ? Totals(oldFactors) : kDropped},
        {EachElement(src, params.srcK), isUpdate ? Totals(oldMeans) : Constant(0),
         isUpdate ? Totals(oldSums) : Constant(0), isUpdate ? Totals(oldMaxima) : Constant(-__builtin_inff()),
         Constant(isUpdate ? params.loopCnt : 1), Constant(params.alpha)},
        ASCTWIN_SIZED(SoftmaxFlashV3, {params.srcM, params.srcK, sizeof(U)}, isUpdate)}))

ASCTWIN_WITH_TEMPORARY(LogSoftMax, (class T, bool isReuseSource = false, bool isDataFormatNZ = false),
    (const LocalTensor<T>& dst, const LocalTensor<T>& sums, const LocalTensor<T>& maxima, const LocalTensor<T>& src),
    (, const LogSoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {}),
    const asctwin::Rows rows = asctwin::RowsOf<isDataFormatNZ>(src, tiling, shape);
    Issue(asctwin::RowsInstruction{"LogSoftMax", asctwin::RowFormula::LogSoftMax, rows,
        {EachElement(dst, rows.width), Totals(sums), Totals(maxima)}, {EachElement(src, rows.width)},
        ASCTWIN_SIZED(SoftMax, asctwin::WithTotalsOf<T>(rows))}))

ASCTWIN_WITH_TEMPORARY(SoftmaxGrad, (class T, bool isReuseSource = false, bool isDataFormatNZ = false),
    (const LocalTensor<T>& dst, const LocalTensor<T>& dy, const LocalTensor<T>& y),
    (, const SoftMaxTiling& tiling, bool isFront = false, const SoftMaxShapeInfo& shape = {}),
    asctwin::IssueSoftmaxGrad<isDataFormatNZ>("SoftmaxGrad", isFront, dst, dy, y, temporary, tiling, shape))

ASCTWIN_WITH_TEMPORARY(SoftmaxGradFront, (class T, bool isBasicBlock = false, bool isDataFormatNZ = false),
    (const LocalTensor<T>& dst, const LocalTensor<T>& dy, const LocalTensor<T>& y), ASCTWIN_SHAPE,
    asctwin::IssueSoftmaxGrad<isDataFormatNZ>("SoftmaxGradFront", true, dst, dy, y, temporary, tiling, shape))
// clang-format on
#undef ASCTWIN_WITH_TOTALS
#undef ASCTWIN_SHAPE
#undef ASCTWIN_OPTIONS

constexpr SoftMaxTiling SoftMaxFlashV2TilingFunc(const SoftMaxShapeInfo& shape, uint32_t, uint32_t totalBytes,
                                                 uint32_t bufferBytes, bool = false, bool = false, bool = false,
                                                 bool = false) {
  return asctwin::SoftMaxTilingOf<SoftMaxTiling>({shape.srcM, shape.srcK, totalBytes}, bufferBytes);
}

template <class T, class Total, bool isDataFormatNZ = false, uint8_t stepSizeMode = 0>
ASCTWIN_INLINE bool AdjustSoftMaxRes(const LocalTensor<T>& results, const LocalTensor<Total>& maxima, uint32_t from,
                                     asctwin::ScalarOf<T> to, const SoftMaxShapeInfo& shape) {
  ASCTWIN_REQUIRE_TYPE("AdjustSoftMaxRes", T, kFloats, kFloats)
  ASCTWIN_REQUIRE_TYPE("AdjustSoftMaxRes", Total, kFloats, kFloats)
  static_assert(!isDataFormatNZ, "AdjustSoftMaxRes in the NZ format is not supported yet");
  constexpr uint32_t kStep = stepSizeMode == 0 ? asctwin::kBlockBytes / sizeof(Total) : 1;
  return Issue(asctwin::AdjustRowsInstruction{{shape.srcM, shape.srcK, shape.srcK},
                                              asctwin::Dense(results),
                                              asctwin::Dense(maxima),
                                              kStep,
                                              from,
                                              asctwin::BitsOfValue(to)});
}

}  // namespace AscendC
