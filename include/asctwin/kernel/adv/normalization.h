// The high-level APIs that normalise each row of a tensor.
#pragma once

#include "asctwin/kernel/adv/algorithms.h"
#include "asctwin/kernel/adv/temporary.h"
#include "kernel_tiling/kernel_tiling.h"

namespace AscendC {

using tiling::BatchNormTiling, tiling::DeepNormTiling, tiling::GroupNormTiling, tiling::LayerNormGradBetaTiling,
    tiling::LayerNormGradTiling, tiling::LayerNormSeparateTiling, tiling::LayerNormTiling, tiling::RmsNormTiling;

struct LayerNormConfig {
  bool isNoBeta = false;
  bool isNoGamma = false;
  bool isOnlyOutput = false;
  bool isOutputRstd = true;
};
inline constexpr LayerNormConfig LNCFG_NORM;

struct NormalizeConfig {
  ReducePattern reducePattern = ReducePattern::AR;
  int32_t aLength = -1;
  bool isNoBeta = false;
  bool isNoGamma = false;
  bool isOnlyOutput = false;
};
inline constexpr NormalizeConfig NLCFG_NORM;

struct LayerNormPara {
  uint32_t aLength = 0;
  uint32_t rLength = 0;
  uint32_t rLengthWithPadding = 0;
};
using NormalizePara = LayerNormPara;

struct LayerNormGradShapeInfo {
  DataFormat dataFormat = DataFormat::ND;
};

struct WelfordUpdateConfig {
  bool isInplace = false;
};
inline constexpr WelfordUpdateConfig WFUPDATE_DEFAULT_CFG;
struct WelfordUpdateParam {
  uint32_t rnLength = 1;
  uint32_t abLength = 0;
  uint32_t abComputeLength = 0;
  float nRec = 0;
};

struct WelfordFinalizeConfig {
  bool isCorrection = false;
};
inline constexpr WelfordFinalizeConfig WFFINALIZE_DEFAULT_CFG;
struct WelfordFinalizePara {
  uint32_t rnLength = 0;
  uint32_t abLength = 0;
  uint32_t headCount = 0;
  uint32_t headCountLength = 0;
  uint32_t tailCount = 0;
  uint32_t tailCountLength = 0;
  float abRec = 0;
  float rRec = 0;
  float rRecWithCorrection = 0;
};

}  // namespace AscendC

namespace asctwin {

template <class Tiling>
ASCTWIN_INLINE Rows UnpaddedRows(const Tiling& tiling) {
  return {tiling.bLength * tiling.sLength, tiling.originalHLength, tiling.originalHLength};
}

template <class T, class Tiling>
ASCTWIN_INLINE tmp_size::Matrix SequencesOf(const Tiling& tiling, bool isReuseSource) {
  return {tiling.bLength * tiling.sLength, tiling.hLength, sizeof(T), isReuseSource};
}

template <class T, class Gamma>
constexpr void RequirePreciseGamma() {
  static_assert(AscendC::SupportType<Gamma, T, float>(), "gamma and beta must have the type of the source, or float");
}

// A padded length that was left out is the usual one.
template <class T>
ASCTWIN_INLINE uint32_t RowStepOf(const AscendC::LayerNormPara& para) {
  return para.rLengthWithPadding != 0 ? para.rLengthWithPadding : InWholeBlocks<T>(para.rLength);
}

template <class T>
ASCTWIN_INLINE RowOperand ForEachChannelOf(const AscendC::GroupNormTiling& tiling,
                                           const AscendC::LocalTensor<T>& values) {
  RowOperand operand{Dense(values), tiling.d, tiling.hw};
  operand.rowPeriod = tiling.g;
  return operand;
}

// Without `counts`, the head and the tail of `para` say how many samples each column has had.
ASCTWIN_INLINE void IssueWelfordFinalize(const RowOperand& mean, const RowOperand& variance, const RowOperand& means,
                                         const RowOperand& squares, RowOperand counts, const Temporary& temporary,
                                         const AscendC::WelfordFinalizePara& para, bool isCorrection) {
  uint32_t headLength = para.abLength;
  float meanFactor = para.rRec;
  CheckLimits("WelfordFinalize", Limit{"abLength", para.abLength}.MultipleOf(kPerBlock<float>).OnlyWarns());
  if (counts.tensor.kind == Operand::Kind::Absent) {
    const int64_t columns = int64_t{para.headCountLength} + para.tailCountLength;
    CheckLimits("WelfordFinalize",
                Limit{"headCountLength + tailCountLength", columns, para.abLength, para.abLength}.OnlyWarns(),
                Limit{"with a tailCount of 0, tailCountLength", para.tailCountLength, 0, 0}.If(
                    para.tailCount == 0 && !kArchitecture.runsHighLevelInRegisters));
    const bool isEven = para.headCountLength == 0 || para.headCountLength == para.abLength;
    counts = Constant(isEven ? para.rnLength : para.headCount);
    if (isEven)
      meanFactor = para.abRec / counts.constant;
    else
      headLength = para.headCountLength;
  }
  Issue(RowsInstruction{"WelfordFinalize",
                        RowFormula::WelfordFinalize,
                        {1, para.abLength, para.abLength},
                        {mean, variance},
                        {means, squares, counts, Constant(para.tailCount), Constant(headLength), Constant(meanFactor),
                         Constant(isCorrection ? para.rRecWithCorrection : para.rRec)},
                        ASCTWIN_SIZED(WelfordFinalize, {para.abLength, sizeof(float)})});
}

}  // namespace asctwin

namespace AscendC {

// clang-format off
ASCTWIN_WITH_TEMPORARY(RmsNorm,
    (class T, bool isBasicBlock = false),
    (const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& gamma),
    (, asctwin::ScalarOf<T> epsilon, const RmsNormTiling& tiling),
    ASCTWIN_REQUIRE_TYPE("RmsNorm", T, kFloats, kFloats)
    const asctwin::Rows rows{tiling.bLength * tiling.sLength, tiling.hLength, tiling.originalHLength};
    asctwin::CheckBasicBlock<isBasicBlock>("RmsNorm", rows);
    asctwin::CheckApart("RmsNorm: dst must not be gamma", dst, gamma);
    Issue(asctwin::RmsNormInstruction{rows, asctwin::Dense(dst), asctwin::Dense(src), asctwin::Dense(gamma),
                                      tiling.reciprocalOfHLength, static_cast<float>(epsilon),
                                      ASCTWIN_SIZED(RmsNorm, asctwin::SequencesOf<T>(tiling, false))}))

ASCTWIN_WITH_TEMPORARY(LayerNorm, (class T, bool isReuseSource = false),
    (const LocalTensor<T>& dst, const LocalTensor<T>& means, const LocalTensor<T>& variances, const LocalTensor<T>& src,
     const LocalTensor<T>& gamma, const LocalTensor<T>& beta),
    (, asctwin::ScalarOf<T> epsilon, const LayerNormTiling& tiling),
    using namespace asctwin;
    ASCTWIN_REQUIRE_TYPE("LayerNorm", T, kFloats, kFloats)
    CheckApart("LayerNorm: outputMean must not be inputX", means, src);
    CheckApart("LayerNorm: outputVariance must not be inputX", variances, src);
    Issue(RowsInstruction{"LayerNorm", RowFormula::LayerNorm, UnpaddedRows(tiling),
        {EachElement(dst, tiling.hLength), EachRow(means), EachRow(variances), kDropped},
        {EachElement(src, tiling.hLength), EachElement(gamma), EachElement(beta), Constant(epsilon)},
        ASCTWIN_SIZED(LayerNorm, SequencesOf<T>(tiling, isReuseSource))}))

// `spreads` gets the reciprocals of the standard deviations, or else the variances.
ASCTWIN_WITH_TEMPORARY(LayerNorm,
    (class U, class T, bool isReuseSource = false, const LayerNormConfig& config = LNCFG_NORM),
    (const LocalTensor<T>& dst, const LocalTensor<float>& means, const LocalTensor<float>& spreads,
     const LocalTensor<T>& src, const LocalTensor<U>& gamma, const LocalTensor<U>& beta, float epsilon),
    (, const LayerNormPara& para, const LayerNormSeparateTiling&),
    using namespace asctwin;
    ASCTWIN_REQUIRE_TYPE("LayerNorm", T, kFloats, kFloats | kBF16)
    ASCTWIN_REQUIRE_TYPE("LayerNorm", U, kFloats, kFloats | kBF16)
    static_assert(!config.isOnlyOutput, "LayerNorm has no isOnlyOutput");
    RequirePreciseGamma<T, U>();
    CheckApart("LayerNorm of [A, R]: output must not be inputX", dst, src);
    Issue(RowsInstruction{"LayerNorm", RowFormula::LayerNorm, {para.aLength, para.rLength, para.rLength},
        {EachElement(dst, RowStepOf<T>(para)), EachRow(means), config.isOutputRstd ? kDropped : EachRow(spreads),
         config.isOutputRstd ? EachRow(spreads) : kDropped},
        {EachElement(src, RowStepOf<T>(para)), config.isNoGamma ? Constant(1) : EachElement(gamma),
         config.isNoBeta ? Constant(0) : EachElement(beta), Constant(epsilon)},
        ASCTWIN_SIZED(LayerNormOfRows, {para.aLength, para.rLength, sizeof(T)}, config.isOutputRstd)}))

ASCTWIN_WITH_TEMPORARY(Normalize,
    (class U, class T, bool isReuseSource = false, const NormalizeConfig& config = NLCFG_NORM),
    (const LocalTensor<T>& dst, const LocalTensor<float>& rstds, const LocalTensor<float>& means,
     const LocalTensor<float>& variances, const LocalTensor<T>& src, const LocalTensor<U>& gamma,
     const LocalTensor<U>& beta),
    (, float epsilon, const NormalizePara& para),
    using namespace asctwin;
    ASCTWIN_REQUIRE_TYPE("Normalize", T, kFloats, kFloats | kBF16)
    ASCTWIN_REQUIRE_TYPE("Normalize", U, kFloats, kFloats | kBF16)
    static_assert(!config.isOnlyOutput && config.reducePattern == ReducePattern::AR,
                  "Normalize has no isOnlyOutput, and no pattern but AR");
    RequirePreciseGamma<T, U>();
    CheckApart("Normalize: output must not be inputX", dst, src);
    CheckLimits("Normalize", Limit{"aLength", para.aLength, config.aLength, config.aLength}.OnlyWarns().If(config.aLength > 0));
    Issue(RowsInstruction{"Normalize", RowFormula::Normalize, {para.aLength, para.rLength, para.rLength},
        {EachElement(dst, RowStepOf<T>(para)), EachRow(rstds)},
        {EachElement(src, RowStepOf<T>(para)), EachRow(means), EachRow(variances),
         config.isNoGamma ? Constant(1) : EachElement(gamma), config.isNoBeta ? Constant(0) : EachElement(beta),
         Constant(epsilon)}, ASCTWIN_SIZED(Normalize, {para.aLength, para.rLength, sizeof(T)}, sizeof(U))}))

ASCTWIN_WITH_TEMPORARY(DeepNorm, (class T, bool isReuseSrc = false, bool isBasicBlock = false),
    (const LocalTensor<T>& dst, const LocalTensor<T>& means, const LocalTensor<T>& variances, const LocalTensor<T>& src,
     const LocalTensor<T>& gx, const LocalTensor<T>& beta, const LocalTensor<T>& gamma),
    (, asctwin::ScalarOf<T> alpha, asctwin::ScalarOf<T> epsilon, const DeepNormTiling& tiling),
    using namespace asctwin;
    ASCTWIN_REQUIRE_TYPE("DeepNorm", T, kFloats, kFloats)
    CheckBasicBlock<isBasicBlock>("DeepNorm", {tiling.bLength * tiling.sLength, tiling.hLength, tiling.hLength});
    if constexpr (!isReuseSrc) CheckApart("DeepNorm: without isReuseSrc, dst must not be src", dst, src);
    Issue(RowsInstruction{"DeepNorm", RowFormula::DeepNorm, UnpaddedRows(tiling),
        {EachElement(dst, tiling.hLength), EachRow(means), EachRow(variances)},
        {EachElement(src, tiling.hLength), EachElement(gx, tiling.hLength), EachElement(gamma), EachElement(beta),
         Constant(alpha), Constant(epsilon)}, ASCTWIN_SIZED(DeepNorm, SequencesOf<T>(tiling, isReuseSrc))}))

ASCTWIN_WITH_TEMPORARY(LayerNormGrad, (class T, bool isReuseSource = false),
    (const LocalTensor<T>& dx, const LocalTensor<T>& normalized, const LocalTensor<T>& dy, const LocalTensor<T>& x,
     const LocalTensor<T>& variances, const LocalTensor<T>& means, const LocalTensor<T>& gamma),
    (, asctwin::ScalarOf<T> epsilon, const LayerNormGradTiling& tiling, const LayerNormGradShapeInfo& shape = {}),
    using namespace asctwin;
    ASCTWIN_REQUIRE_TYPE("LayerNormGrad", T, kFloats, kFloats)
    if (shape.dataFormat != DataFormat::ND) Refuse("LayerNormGrad takes no format but ND");
    Issue(RowsInstruction{"LayerNormGrad", RowFormula::LayerNormGrad, UnpaddedRows(tiling),
        {EachElement(dx, tiling.hLength), EachElement(normalized, tiling.hLength)},
        {EachElement(dy, tiling.hLength), EachElement(x, tiling.hLength), EachRow(means), EachRow(variances),
         EachElement(gamma), Constant(epsilon)}, ASCTWIN_SIZED(LayerNormGrad, SequencesOf<T>(tiling, isReuseSource))}))

ASCTWIN_WITH_TEMPORARY(LayerNormGradBeta, (class T, bool isReuseSource = false),
    (const LocalTensor<T>& dGamma, const LocalTensor<T>& dBeta, const LocalTensor<T>& normalized,
     const LocalTensor<T>& dy),
    (, const LayerNormGradBetaTiling& tiling),
    ASCTWIN_REQUIRE_TYPE("LayerNormGradBeta", T, kFloats, kFloats)
    asctwin::AxisReduceInstruction sum{"LayerNormGradBeta", asctwin::Op::Add, true,
        {tiling.bLength * tiling.sLength, tiling.hLength, tiling.hLength}, Dense(dGamma), Dense(dy),
        ASCTWIN_SIZED(LayerNormGradBeta, asctwin::SequencesOf<T>(tiling, isReuseSource))};
    sum.inFloat = true;
    sum.weights = Dense(normalized);
    Issue(sum);
    sum.dst = Dense(dBeta);
    sum.weights = {};
    Issue(sum))

ASCTWIN_WITH_TEMPORARY(WelfordUpdate,
    (class T, class U, bool isReuseSource = false, const WelfordUpdateConfig& config = WFUPDATE_DEFAULT_CFG),
    (const LocalTensor<U>& means, const LocalTensor<U>& squares, const LocalTensor<U>& oldMeans,
     const LocalTensor<U>& oldSquares, const LocalTensor<T>& src),
    (, const WelfordUpdateParam& para),
    using namespace asctwin;
    ASCTWIN_REQUIRE_TYPE("WelfordUpdate", T, kFloats, kFloats | kBF16)
    ASCTWIN_REQUIRE_TYPE("WelfordUpdate", U, kF32, kF32)
    const uint32_t count = para.abComputeLength;
    if (para.rnLength != 1 || count > para.abLength)
      Refuse("WelfordUpdate: rnLength must be 1, and abComputeLength at most abLength");
    CheckLimits("WelfordUpdate", Limit{"abLength", para.abLength}.MultipleOf(kPerBlock<T>).OnlyWarns(),
                Limit{"abComputeLength", count, 1}.OnlyWarns());
    CheckApart("WelfordUpdate: outputMean must not be inputX", means, src);
    CheckApart("WelfordUpdate: outputVariance must not be inputX", squares, src);
    if constexpr (config.isInplace) {
      Issue(MoveInstruction{"WelfordUpdate", Dense(means), Dense(oldMeans), {{para.abLength, 1, 1}}});
      Issue(MoveInstruction{"WelfordUpdate", Dense(squares), Dense(oldSquares), {{para.abLength, 1, 1}}});
    }
    Issue(RowsInstruction{"WelfordUpdate", RowFormula::WelfordUpdate, {1, count, count},
        {EachElement(means), EachElement(squares)},
        {EachElement(src), EachElement(oldMeans), EachElement(oldSquares), Constant(para.nRec)},
        ASCTWIN_SIZED(WelfordUpdate, {count, sizeof(T), isReuseSource})}))

#define ASCTWIN_WELFORD_FINALIZE(parameter, counts)                                                        \
  ASCTWIN_WITH_TEMPORARY(WelfordFinalize,                                                                  \
      (bool isReuseSource = false, const WelfordFinalizeConfig& config = WFFINALIZE_DEFAULT_CFG),          \
      (const LocalTensor<float>& mean, const LocalTensor<float>& variance, const LocalTensor<float>& means, \
       const LocalTensor<float>& squares ASCTWIN_LIST parameter), (, const WelfordFinalizePara& para),     \
      IssueWelfordFinalize(EachRow(mean), EachRow(variance), EachElement(means), EachElement(squares), counts, \
                           temporary, para, config.isCorrection))

ASCTWIN_WELFORD_FINALIZE((), asctwin::RowOperand())
ASCTWIN_WELFORD_FINALIZE((, const LocalTensor<int32_t>& counts), EachElement(counts))
#undef ASCTWIN_WELFORD_FINALIZE

ASCTWIN_WITH_TEMPORARY(BatchNorm, (class T, bool isReuseSource = false, bool isBasicBlock = false),
    (const LocalTensor<T>& dst, const LocalTensor<T>& means, const LocalTensor<T>& variances, const LocalTensor<T>& src,
     const LocalTensor<T>& gamma, const LocalTensor<T>& beta),
    (, asctwin::ScalarOf<T> epsilon, const BatchNormTiling& tiling),
    using namespace asctwin;
    ASCTWIN_REQUIRE_TYPE("BatchNorm", T, kFloats, kFloats)
    CheckLimits("BatchNorm with isBasicBlock", Limit{"B", tiling.originalBLength}.MultipleOf(8).If(isBasicBlock),
                Limit{"S * H", tiling.meanVarSize, 0, 2047}.MultipleOf(64).If(isBasicBlock));
    Issue(BatchNormInstruction{tiling.originalBLength, tiling.meanVarSize, Dense(dst), Dense(means), Dense(variances),
        Dense(src), Dense(gamma), Dense(beta), static_cast<float>(epsilon),
        ASCTWIN_SIZED(BatchNorm, {tiling.originalBLength, tiling.meanVarSize, sizeof(T)})}))

ASCTWIN_WITH_TEMPORARY(GroupNorm, (class T, bool isReuseSource = false),
    (const LocalTensor<T>& dst, const LocalTensor<T>& means, const LocalTensor<T>& variances, const LocalTensor<T>& src,
     const LocalTensor<T>& gamma, const LocalTensor<T>& beta),
    (, asctwin::ScalarOf<T> epsilon, const GroupNormTiling& tiling),
    using namespace asctwin;
    ASCTWIN_REQUIRE_TYPE("GroupNorm", T, kFloats, kFloats)
    // The documentation does not say how a channel would be padded.
    if (tiling.hw % kPerBlock<T> != 0) Refuse("GroupNorm is not supported yet where H * W does not fill whole blocks");
    const uint32_t width = tiling.d * tiling.hw;
    Issue(RowsInstruction{"GroupNorm", RowFormula::LayerNorm, {tiling.n * tiling.g, width, width},
        {EachElement(dst, width), EachRow(means), EachRow(variances), kDropped},
        {EachElement(src, width), ForEachChannelOf(tiling, gamma), ForEachChannelOf(tiling, beta), Constant(epsilon)},
        ASCTWIN_SIZED(GroupNorm, {tiling.n * tiling.g, width, sizeof(T), isReuseSource})}))
// clang-format on

}  // namespace AscendC
