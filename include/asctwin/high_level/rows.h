// The high-level APIs that normalise each row of a tensor.
#pragma once

#include "asctwin/high_level/temporary.h"
#include "kernel_tiling/kernel_tiling.h"

namespace AscendC {

using tiling::RmsNormTiling, tiling::SoftMaxTiling;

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
ASCTWIN_INLINE Rows SoftMaxRows(const AscendC::SoftMaxShapeInfo& given, const AscendC::SoftmaxConfig& config,
                                const AscendC::ShapeInfo& tensor, const SoftMaxTiling& tiling, uint32_t perBlock) {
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

template <bool isDataFormatNZ, const AscendC::SoftmaxConfig& config, class T>
ASCTWIN_INLINE void IssueSoftMax(const AscendC::LocalTensor<T>& dst, const Operand& sums, const Operand& maxima,
                                 const AscendC::LocalTensor<T>& src, const Temporary& temporary,
                                 const SoftMaxTiling& tiling, const AscendC::SoftMaxShapeInfo& shape) {
  ASCTWIN_REQUIRE_TYPE("SoftMax", T, kFloats, kFloats)
  static_assert(!isDataFormatNZ, "SoftMax in the NZ format is not supported yet");
  static_assert(config.mode == AscendC::SoftmaxMode::SOFTMAX_NORMAL, "SoftMax only has the mode SOFTMAX_NORMAL");
  const Rows rows = SoftMaxRows(shape, config, src.GetShapeInfo(), tiling, kBlockBytes / sizeof(T));
  Issue(SoftMaxInstruction{rows, Dense(dst), Dense(src), sums, maxima, temporary});
}

}  // namespace asctwin

namespace AscendC {

#define ASCTWIN_SOFTMAX_WITH_TOTALS(Element, Total)                                                                    \
  ASCTWIN_WITH_TEMPORARY(SoftMax,                                                                                      \
                         (class T, bool isReuseSource = false, bool isBasicBlock = false, bool isDataFormatNZ = false, \
                          const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG),                                          \
                         (const LocalTensor<Element>& dst, const LocalTensor<Total>& sums,                             \
                          const LocalTensor<Total>& maxima, const LocalTensor<Element>& src),                          \
                         (, const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {}),                          \
                         asctwin::IssueSoftMax<isDataFormatNZ, config>(                                                \
                             dst, asctwin::Dense(sums), asctwin::Dense(maxima), src, temporary, tiling, shape))

ASCTWIN_SOFTMAX_WITH_TOTALS(T, T)
ASCTWIN_SOFTMAX_WITH_TOTALS(half, float)
#undef ASCTWIN_SOFTMAX_WITH_TOTALS

// clang-format off
ASCTWIN_WITH_TEMPORARY(SoftMax,
    (class T, bool isReuseSource = false, bool isBasicBlock = false, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG),
    (const LocalTensor<T>& dst, const LocalTensor<T>& src),
    (, const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {}),
    asctwin::IssueSoftMax<false, config>(dst, {}, {}, src, temporary, tiling, shape))

ASCTWIN_WITH_TEMPORARY(RmsNorm,
    (class T, bool isBasicBlock = false),
    (const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& gamma),
    (, asctwin::ScalarOf<T> epsilon, const RmsNormTiling& tiling),
    ASCTWIN_REQUIRE_TYPE("RmsNorm", T, kFloats, kFloats)
    Issue(asctwin::RmsNormInstruction{{tiling.bLength * tiling.sLength, tiling.hLength, tiling.originalHLength},
                                      asctwin::Dense(dst), asctwin::Dense(src), asctwin::Dense(gamma),
                                      tiling.reciprocalOfHLength, static_cast<float>(epsilon), temporary}))
// clang-format on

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
