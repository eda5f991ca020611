// The sizes that tiling asks about the high-level APIs. The numbers are in lane_sizes.h and row_sizes.h.
#pragma once

#include <algorithm>

#include "asctwin/host/platform.h"
#include "asctwin/host/tiling_data.h"
#include "asctwin/kernel/adv/algorithms.h"
#include "asctwin/kernel/adv/row_sizes.h"
#include "asctwin/kernel/adv/tiling_structs.h"
#include "asctwin/kernel/language/block_sizes.h"

namespace asctwin {

using Platform = platform_ascendc::PlatformAscendC;

inline const Architecture& ArchitectureOf(const Platform* platform) {
  const Architecture* known =
      platform != nullptr ? ArchitectureNumbered(static_cast<int>(platform->GetCurNpuArch())) : nullptr;
  return known != nullptr ? *known : kDav2201;
}
// For the queries that take no platform.
inline const Architecture& TiledArchitecture() {
  return ArchitectureOf(platform_ascendc::PlatformAscendCManager::GetInstance());
}

// Tiling searches for the largest shape that fits, so a size must never wrap.
inline uint32_t Saturated(int64_t value) { return static_cast<uint32_t>(std::clamp<int64_t>(value, 0, UINT32_MAX)); }
inline uint32_t CountOf(const ge::Shape& shape) { return Saturated(shape.GetShapeSize()); }

inline void Answer(const TemporarySizes& sizes, uint32_t& most, uint32_t& least) {
  most = Saturated(static_cast<int64_t>(sizes.most));
  least = Saturated(static_cast<int64_t>(sizes.least));
}

// Counted from the last axis, and 1 for one that the shape lacks.
inline uint32_t LengthFromEnd(const ge::Shape& shape, size_t axis) {
  return axis < shape.GetDimNum() ? Saturated(shape.GetDim(shape.GetDimNum() - 1 - axis)) : 1;
}

// The last axis is the rows' width.
inline tmp_size::Matrix MatrixOf(const ge::Shape& shape, uint32_t typeSize, bool reusesSource = false) {
  const uint32_t width = LengthFromEnd(shape, 0);
  return {width == 0 ? 0 : CountOf(shape) / width, width, typeSize, reusesSource};
}

// Of {B, S, H}, where `original` has B without its padding.
inline tmp_size::Matrix BatchesOf(const ge::Shape& shape, const ge::Shape& original, uint32_t typeSize) {
  return {LengthFromEnd(original, 2), uint64_t{LengthFromEnd(shape, 1)} * LengthFromEnd(shape, 0), typeSize};
}

// Of {N, C, H, W}, with a row for each group of each sample.
inline tmp_size::Matrix GroupsOf(const ge::Shape& shape, uint32_t groups, uint32_t typeSize, bool reusesSource) {
  const uint64_t rows = uint64_t{LengthFromEnd(shape, 3)} * groups;
  return {rows, rows == 0 ? 0 : CountOf(shape) / rows, typeSize, reusesSource};
}

// {B, S, H, H without padding} as {B, S, H}.
inline ge::Shape WithoutOriginalLength(const ge::Shape& shape) {
  return shape.GetDimNum() == 4 ? ge::Shape({shape.GetDim(0), shape.GetDim(1), shape.GetDim(2)}) : shape;
}

constexpr bool IsBasicBlock(uint64_t rows, uint64_t width) { return rows % 8 == 0 && width % 64 == 0 && width < 2048; }

inline uint32_t ReducedTypeSize(ge::DataType type) {
  return type == ge::DT_FLOAT || type == ge::DT_INT32 ? 4 : type == ge::DT_FLOAT16 ? 2 : 1;
}

inline tmp_size::AntiQuantForm AntiQuantFormOf(const ge::Shape& scales, bool isTranspose, ge::DataType from,
                                               ge::DataType to) {
  return {std::max(CountOf(scales), 1U), isTranspose, from == ge::DT_FLOAT4_E2M1 || from == ge::DT_FLOAT4_E1M2,
          to == ge::DT_FLOAT16};
}

}  // namespace asctwin

namespace AscendC {

// Each macro takes the query's first parameters in parentheses. Its last argument is the answer, which may use `chip`,
// the names of asctwin, and those of asctwin::tmp_size as `size::`.
// clang-format off
#define ASCTWIN_HOST_LIST(...) __VA_ARGS__
#define ASCTWIN_ON(architecture)                        \
  using namespace asctwin;                              \
  namespace size = asctwin::tmp_size;                   \
  [[maybe_unused]] const Architecture& chip = architecture;
#define ASCTWIN_NAMED_QUERY(Function, architecture, parameters, ...)                    \
  inline void Function(ASCTWIN_HOST_LIST parameters, uint32_t& most, uint32_t& least) { \
    ASCTWIN_ON(architecture)                                                            \
    Answer(__VA_ARGS__, most, least);                                                   \
  }
#define ASCTWIN_QUERY(Name, parameters, ...) \
  ASCTWIN_NAMED_QUERY(Get##Name##MaxMinTmpSize, TiledArchitecture(), parameters, __VA_ARGS__)
#define ASCTWIN_PLATFORM_QUERY(Name, parameters, ...)                                \
  ASCTWIN_NAMED_QUERY(Get##Name##MaxMinTmpSize, ArchitectureOf(&platform),           \
                      (const asctwin::Platform& platform, ASCTWIN_HOST_LIST parameters), __VA_ARGS__)
// Here the answer is the number of live operands, and then the further bytes.
#define ASCTWIN_FACTOR(Name, parameters, copies, extra)                                                              \
  inline void Get##Name##TmpBufferFactorSize(ASCTWIN_HOST_LIST parameters uint32_t& operands, uint32_t& extraBytes) { \
    ASCTWIN_ON(TiledArchitecture())                                                                                  \
    operands = static_cast<uint32_t>(copies);                                                                        \
    extraBytes = static_cast<uint32_t>(extra);                                                                       \
  }
// Queries that return one size each.
#define ASCTWIN_EACH_SIZE(Name, parameters, ...)            \
  inline uint32_t Get##Name##MinTmpSize parameters {        \
    ASCTWIN_ON(TiledArchitecture())                         \
    return Saturated(static_cast<int64_t>((__VA_ARGS__).least)); \
  }                                                         \
  inline uint32_t Get##Name##MaxTmpSize parameters {        \
    ASCTWIN_ON(TiledArchitecture())                         \
    return Saturated(static_cast<int64_t>((__VA_ARGS__).most)); \
  }
#define ASCTWIN_ALL_SIZES(Name, parameters, ...) \
  ASCTWIN_QUERY(Name, parameters, __VA_ARGS__)   \
  ASCTWIN_EACH_SIZE(Name, parameters, __VA_ARGS__)

#define ASCTWIN_SHAPE const ge::Shape& shape, uint32_t typeSize
#define ASCTWIN_REUSABLE ASCTWIN_SHAPE, bool isReuseSource
#define ASCTWIN_ELEMENTS size::Elements{CountOf(shape), typeSize, isReuseSource}
#define ASCTWIN_UNUSED const ge::Shape&, uint32_t, bool

// ---- Lane by lane
#define ASCTWIN_OF_LANES(Name) ASCTWIN_QUERY(Name, (ASCTWIN_REUSABLE), size::Name(chip, ASCTWIN_ELEMENTS))
#define ASCTWIN_WITH_FACTORS(Name, ...) \
  ASCTWIN_OF_LANES(Name)                \
  ASCTWIN_FACTOR(Name, (uint32_t typeSize, ), (__VA_ARGS__).For(typeSize), 0)
#define ASCTWIN_PLAIN(Name) ASCTWIN_WITH_FACTORS(Name, size::Name)

ASCTWIN_PLAIN(Acos) ASCTWIN_PLAIN(Asin)  ASCTWIN_PLAIN(Asinh) ASCTWIN_PLAIN(Atan) ASCTWIN_PLAIN(Atanh) ASCTWIN_PLAIN(Ceil)
ASCTWIN_PLAIN(Cos)  ASCTWIN_PLAIN(Cosh)  ASCTWIN_PLAIN(Erf)   ASCTWIN_PLAIN(Erfc) ASCTWIN_PLAIN(Floor) ASCTWIN_PLAIN(Fmod)
ASCTWIN_PLAIN(Frac) ASCTWIN_PLAIN(GeGLU) ASCTWIN_PLAIN(Log)   ASCTWIN_PLAIN(Log10) ASCTWIN_PLAIN(Sign) ASCTWIN_PLAIN(Sin)
ASCTWIN_PLAIN(Sinh) ASCTWIN_PLAIN(Tan)   ASCTWIN_PLAIN(Tanh)  ASCTWIN_PLAIN(Trunc) ASCTWIN_PLAIN(Xor)
ASCTWIN_WITH_FACTORS(Acosh,   size::kAcoshFactors)
ASCTWIN_WITH_FACTORS(Axpy,    size::kAxpyFactors)
ASCTWIN_WITH_FACTORS(Clamp,   size::Factors{1, 1})
ASCTWIN_WITH_FACTORS(Digamma, size::DigammaFactors(chip))
ASCTWIN_WITH_FACTORS(Lgamma,  size::Factors{13, 8})
ASCTWIN_WITH_FACTORS(Log2,    size::Factors{2, 0})
ASCTWIN_OF_LANES(ReduceXorSum) ASCTWIN_OF_LANES(ReGlu) ASCTWIN_OF_LANES(Sigmoid) ASCTWIN_OF_LANES(WelfordFinalize)

ASCTWIN_ALL_SIZES(DropOut, (ASCTWIN_REUSABLE), size::DropOut(chip, ASCTWIN_ELEMENTS))
ASCTWIN_ALL_SIZES(Gelu, (ASCTWIN_SHAPE), size::Gelu(chip, {CountOf(shape), typeSize}))
ASCTWIN_QUERY(WelfordUpdate, (ASCTWIN_SHAPE, uint32_t, bool isReuseSource, bool), size::WelfordUpdate(chip, ASCTWIN_ELEMENTS))
ASCTWIN_FACTOR(Exp, (uint32_t typeSize, ), typeSize == sizeof(float) ? 3 : 8, 0)
ASCTWIN_FACTOR(Mean, (uint32_t, ), 1, 0)
ASCTWIN_FACTOR(SwiGLU, (uint32_t typeSize, ), size::SwiGLU.For(typeSize), 0)

ASCTWIN_PLATFORM_QUERY(Round, (ASCTWIN_REUSABLE),
    (chip.runsHighLevelInRegisters ? size::None : size::Round)(chip, ASCTWIN_ELEMENTS))
ASCTWIN_FACTOR(Round, (const asctwin::Platform& platform, uint32_t typeSize, ),
    ArchitectureOf(&platform).runsHighLevelInRegisters ? 0 : size::Round.For(typeSize), 0)

#define ASCTWIN_PERIODIC(Name, First, reduces)                                                        \
  ASCTWIN_QUERY(Name, ([[maybe_unused]] const First& first, ASCTWIN_REUSABLE),                        \
      (reduces) ? size::RadianReduction(chip, ASCTWIN_ELEMENTS) : TemporarySizes())                   \
  ASCTWIN_FACTOR(Name, ([[maybe_unused]] const First& first, uint32_t typeSize, ),                    \
      !(reduces) ? 0 : typeSize == sizeof(float) ? 2 : 4, (reduces) && typeSize == sizeof(float) ? size::kBlock : 0)
ASCTWIN_PERIODIC(Cos, CosConfig, first.algo == CosAlgo::RADIAN_REDUCTION)
ASCTWIN_PERIODIC(Sin, SinConfig, first.algo == SinAlgo::RADIAN_REDUCTION)
ASCTWIN_PERIODIC(SinCos, asctwin::Platform, true)

ASCTWIN_QUERY(Power, (const ge::Shape& bases, const ge::Shape& exponents, bool isInteger, uint32_t typeSize, bool),
    size::Power(chip, {std::max(CountOf(bases), CountOf(exponents)), typeSize},
                {CountOf(bases) != 1 && CountOf(exponents) != 1, isInteger}))
ASCTWIN_FACTOR(Power, (bool baseIsTensor, bool exponentIsTensor, bool isInteger, uint32_t typeSize, ),
    size::PowerCopies(chip, {baseIsTensor && exponentIsTensor, isInteger}, typeSize),
    size::PowerExtraBytes(chip, {baseIsTensor && exponentIsTensor, isInteger}))

#define ASCTWIN_NEEDS_NONE(Name)                                        \
  ASCTWIN_PLATFORM_QUERY(Name, (ASCTWIN_UNUSED), TemporarySizes())      \
  ASCTWIN_FACTOR(Name, (const asctwin::Platform&, uint32_t, ), 0, 0)
ASCTWIN_NEEDS_NONE(BitwiseAnd)  ASCTWIN_NEEDS_NONE(BitwiseNot) ASCTWIN_NEEDS_NONE(BitwiseOr)
ASCTWIN_NEEDS_NONE(BitwiseXor)  ASCTWIN_NEEDS_NONE(Fma)        ASCTWIN_NEEDS_NONE(IsInf)
ASCTWIN_NEEDS_NONE(IsNan)       ASCTWIN_NEEDS_NONE(LogicalAnd) ASCTWIN_NEEDS_NONE(LogicalAnds)
ASCTWIN_NEEDS_NONE(LogicalNot)  ASCTWIN_NEEDS_NONE(LogicalOr)  ASCTWIN_NEEDS_NONE(LogicalOrs)
ASCTWIN_NEEDS_NONE(LogicalXor)  ASCTWIN_NEEDS_NONE(Rint)       ASCTWIN_NEEDS_NONE(Where)
ASCTWIN_QUERY(Hypot, (ASCTWIN_UNUSED), TemporarySizes())
ASCTWIN_FACTOR(Hypot, (uint32_t, ), 0, 0)
ASCTWIN_NAMED_QUERY(GetSiluTmpSize, TiledArchitecture(), (ASCTWIN_UNUSED), TemporarySizes())
ASCTWIN_NAMED_QUERY(GetSwishTmpSize, TiledArchitecture(), (ASCTWIN_UNUSED), TemporarySizes())

// ---- SoftMax and normalisation
ASCTWIN_EACH_SIZE(SoftMax, (ASCTWIN_SHAPE, bool), size::SoftMax(chip, MatrixOf(shape, typeSize)))
ASCTWIN_EACH_SIZE(LogSoftMax, (ASCTWIN_SHAPE, bool), size::SoftMax(chip, MatrixOf(shape, typeSize)))
ASCTWIN_EACH_SIZE(SoftMaxGrad, (ASCTWIN_SHAPE, bool isFront, bool),
    size::SoftmaxGrad(chip, MatrixOf(shape, typeSize), isFront))
ASCTWIN_EACH_SIZE(SoftMaxFlash, (ASCTWIN_SHAPE, bool, bool), size::SoftMax(chip, MatrixOf(shape, typeSize)))
ASCTWIN_EACH_SIZE(SoftMaxFlashV2,
    (ASCTWIN_SHAPE, uint32_t totalSize, bool isUpdate, bool isBasicBlock = false, bool packsTotals = false),
    size::SoftmaxFlashV2(chip, MatrixOf(shape, totalSize), {typeSize == 2, isUpdate, isBasicBlock, packsTotals}))

#define ASCTWIN_OF_SEQUENCES(Name) ASCTWIN_QUERY(Name, (ASCTWIN_REUSABLE), \
    size::Name(chip, MatrixOf(WithoutOriginalLength(shape), typeSize, isReuseSource)))
ASCTWIN_OF_SEQUENCES(LayerNorm) ASCTWIN_OF_SEQUENCES(LayerNormGrad) ASCTWIN_OF_SEQUENCES(LayerNormGradBeta)
ASCTWIN_QUERY(LayerNorm, (ASCTWIN_SHAPE, bool, bool givesRstd, bool),
    size::LayerNormOfRows(chip, MatrixOf(shape, typeSize), givesRstd))
ASCTWIN_QUERY(Normalize, (const ge::Shape& shape, uint32_t gammaSize, uint32_t typeSize, bool, bool, bool),
    size::Normalize(chip, MatrixOf(shape, typeSize), gammaSize))

// ---- Reductions and sorting
#define ASCTWIN_REDUCTION(Name, fold)                                                                               \
  ASCTWIN_QUERY(Name, (const ge::Shape& shape, ge::DataType type, ReducePattern pattern, bool, bool isReuseSource), \
      size::Reduce(chip, MatrixOf(shape, ReducedTypeSize(type), isReuseSource), size::Fold::fold,                   \
                   pattern != ReducePattern::AR))
ASCTWIN_REDUCTION(ReduceAll, Logical) ASCTWIN_REDUCTION(ReduceAny, Logical) ASCTWIN_REDUCTION(ReduceMax, Extreme)
ASCTWIN_REDUCTION(ReduceMin, Extreme) ASCTWIN_REDUCTION(ReduceMean, Sum)    ASCTWIN_REDUCTION(ReduceSum, Sum)
ASCTWIN_REDUCTION(ReduceProd, Product)
ASCTWIN_QUERY(Sum, (uint32_t n, uint32_t typeSize, bool), size::Sum(chip, {1, n, typeSize}))
ASCTWIN_QUERY(Mean, (uint32_t n, uint32_t typeSize, uint32_t totalSize, bool), size::Mean(chip, {1, n, typeSize}, totalSize))
ASCTWIN_QUERY(CumSum, (ASCTWIN_SHAPE, bool isLastAxis, bool), size::CumSum(chip, MatrixOf(shape, typeSize), !isLastAxis))
ASCTWIN_QUERY(Sort,
    (const ge::Shape& shape, ge::DataType valueType, ge::DataType indexType, bool isReuseSource, const SortConfig& config),
    size::Sort({CountOf(shape), Saturated(ge::GetSizeByDataType(valueType)), isReuseSource},
               {config.type == SortType::RADIX_SORT, config.hasSrcIndex, config.hasDstIndex,
                Saturated(ge::GetSizeByDataType(indexType))}))

// ---- Arrangement
ASCTWIN_PLATFORM_QUERY(BroadCast, (const ge::Shape& from, ASCTWIN_SHAPE, bool),
    size::Broadcast(chip, MatrixOf(shape, typeSize), CountOf(from), LengthFromEnd(from, 0) == 1))
ASCTWIN_QUERY(Pad, (ASCTWIN_SHAPE), size::Pad(chip, MatrixOf(shape, typeSize)))
ASCTWIN_PLATFORM_QUERY(UnPad, (const ge::Shape&, uint32_t), TemporarySizes())
ASCTWIN_QUERY(Transpose, (ASCTWIN_SHAPE, uint32_t type),
    size::Transpose(chip, {LengthFromEnd(shape, 1), LengthFromEnd(shape, 0), typeSize}, type))
#define ASCTWIN_SELECT(Name)                                                                                          \
  ASCTWIN_ALL_SIZES(Name,                                                                                             \
      (const ge::Shape& a, const ge::Shape& b, uint32_t, const ge::Shape& mask, uint32_t maskSize, bool isReuseMask), \
      size::Select(chip, std::max(CountOf(a), CountOf(b)),                                                            \
                   isReuseMask || LengthFromEnd(mask, 0) <= std::max(LengthFromEnd(a, 0), LengthFromEnd(b, 0))        \
                       ? 0 : uint64_t{std::max(CountOf(a), CountOf(b))} * maskSize))
ASCTWIN_SELECT(Select)
ASCTWIN_SELECT(SelectWithBytesMask)

// ---- Quantisation
#define ASCTWIN_QUANTIZATION(Narrowing, Widening)                                                      \
  ASCTWIN_QUERY(Narrowing, (ASCTWIN_SHAPE), size::AscendQuant(chip, {CountOf(shape), typeSize}))       \
  ASCTWIN_FACTOR(Narrowing, (), 2, 0)                                                                  \
  ASCTWIN_QUERY(Widening, (ASCTWIN_SHAPE), size::AscendDequant(chip, MatrixOf(shape, typeSize)))       \
  ASCTWIN_FACTOR(Widening, (const ge::Shape& shape, ), shape.GetDimNum() == 1 ? 2 : 1,                 \
      72 + (shape.GetDimNum() == 1 ? 0 : LengthFromEnd(shape, 0)))
ASCTWIN_QUANTIZATION(AscendQuant, AscendDequant)
ASCTWIN_QUANTIZATION(Quantize, Dequantize)

#define ASCTWIN_ANTI_QUANT \
  const ge::Shape& shape, const ge::Shape& scales, bool isTranspose, ge::DataType from, ge::DataType to
#define ASCTWIN_ANTI_QUANT_SIZES size::AscendAntiQuant(chip, MatrixOf(shape, 1), AntiQuantFormOf(scales, isTranspose, from, to))
ASCTWIN_ALL_SIZES(AscendAntiQuant, (ASCTWIN_ANTI_QUANT), ASCTWIN_ANTI_QUANT_SIZES)
ASCTWIN_FACTOR(AscendAntiQuant, (ASCTWIN_ANTI_QUANT, ), CountOf(scales) <= 1 && ASCTWIN_ANTI_QUANT_SIZES.least != 0,
    CountOf(scales) <= 1 ? 0 : ASCTWIN_ANTI_QUANT_SIZES.least)
ASCTWIN_QUERY(AntiQuantize, (const ge::Shape&, const ge::Shape&, bool, ge::DataType, ge::DataType), TemporarySizes())
ASCTWIN_FACTOR(AntiQuantize, (const ge::Shape&, const ge::Shape&, ge::DataType, ge::DataType, ), 0, 0)
    // clang-format on

    // ---- The queries with signatures of their own

    inline bool GetExpMaxMinTmpSize(ASCTWIN_REUSABLE, uint32_t& most, uint32_t& least) {
  ASCTWIN_ON(TiledArchitecture())
  Answer(size::TaylorExp(chip, ASCTWIN_ELEMENTS), most, least);
  return true;
}
inline void GetSwiGLUMaxMinTmpSize(ASCTWIN_SHAPE, uint32_t& most, uint32_t& least, bool isReuseSource) {
  ASCTWIN_ON(TiledArchitecture())
  Answer(size::SwiGLU(chip, ASCTWIN_ELEMENTS), most, least);
}
inline void GetArangeMaxMinTmpSize(uint32_t& most, uint32_t& least) { most = least = 0; }
inline void GetArithProgressionMaxMinTmpSize(uint32_t& most, uint32_t& least) { most = least = 0; }

inline void GetSoftMaxFlashV3MaxMinTmpSize(const ge::Shape& shape, uint32_t, uint32_t totalSize, uint32_t& most,
                                           uint32_t& least, bool isUpdate, bool = false) {
  ASCTWIN_ON(TiledArchitecture())
  Answer(size::SoftmaxFlashV3(chip, MatrixOf(shape, totalSize), isUpdate), most, least);
}
inline bool GetRmsNormMaxMinTmpSize(ASCTWIN_SHAPE, uint32_t& most, uint32_t& least, bool isBasicBlock = false) {
  ASCTWIN_ON(TiledArchitecture())
  const size::Matrix matrix = MatrixOf(shape, typeSize);
  Answer(size::RmsNorm(chip, matrix), most, least);
  return matrix.rows != 0 && (!isBasicBlock || IsBasicBlock(matrix.rows, matrix.width));
}
inline bool GetBatchNormMaxMinTmpSize(const ge::Shape& shape, const ge::Shape& original, uint32_t typeSize, bool,
                                      uint32_t& most, uint32_t& least, bool isBasicBlock = false) {
  ASCTWIN_ON(TiledArchitecture())
  const size::Matrix matrix = BatchesOf(shape, original, typeSize);
  Answer(size::BatchNorm(chip, matrix), most, least);
  return !isBasicBlock || (matrix.rows % 8 == 0 && matrix.width % 64 == 0 && matrix.width < 2048);
}

inline void GetGroupNormMaxMinTmpSize(ASCTWIN_REUSABLE, uint32_t groups, uint32_t& most, uint32_t& least) {
  ASCTWIN_ON(TiledArchitecture())
  Answer(size::GroupNorm(chip, GroupsOf(shape, groups, typeSize, isReuseSource)), most, least);
}

inline bool GetDeepNormMaxMinTmpSize(ASCTWIN_REUSABLE, bool isBasicBlock, uint32_t& most, uint32_t& least) {
  ASCTWIN_ON(TiledArchitecture())
  const size::Matrix matrix = MatrixOf(shape, typeSize, isReuseSource);
  Answer(size::DeepNorm(chip, matrix), most, least);
  return matrix.rows != 0 && (!isBasicBlock || IsBasicBlock(matrix.rows, matrix.width));
}

// The configuration's type is the kernel's.
template <class Config>
bool GetTransDataMaxMinTmpSize(const asctwin::Platform& platform, const ge::Shape& from, const ge::Shape& to,
                               ge::DataType type, const Config& config, uint32_t& most, uint32_t& least) {
  ASCTWIN_ON(ArchitectureOf(&platform))
  using Format = decltype(config.srcFormat);
  const bool packs = config.srcFormat == Format::NCDHW;
  const auto length = [&](size_t axis) -> uint64_t { return LengthFromEnd(packs ? from : to, axis); };
  const bool isFractal = (packs ? config.dstFormat : config.srcFormat) == Format::FRACTAL_Z_3D;
  Answer(size::TransData(chip, {length(4), length(3), length(2), length(1) * length(0)}, packs, isFractal), most,
         least);
  return ge::GetSizeByDataType(type) == 2;
}

// Sort merges records of 8 bytes there.
inline uint32_t GetSortTmpSize(const asctwin::Platform&, uint32_t count, uint32_t) { return 8 * count; }
inline uint32_t GetConcatTmpSize(const asctwin::Platform&, uint32_t, uint32_t) { return 0; }

inline bool GetTopKMaxMinTmpSize(const asctwin::Platform& platform, int32_t inner, int32_t outter, bool,
                                 bool isInitIndex, TopKMode mode, bool isLargest, uint32_t typeSize, uint32_t& most,
                                 uint32_t& least) {
  ASCTWIN_ON(ArchitectureOf(&platform))
  const size::TopKForm form{mode == TopKMode::TOPK_NSMALL, isInitIndex, isLargest};
  Answer(size::TopKByMerging(chip, {Saturated(outter), Saturated(inner), typeSize}, form), most, least);
  return inner > 0 && inner % 32 == 0;
}
inline bool GetTopKMaxMinTmpSize(int32_t inner, int32_t outter, int32_t k, bool isReuseSource, bool isInitIndex,
                                 TopKMode mode, bool isLargest, ge::DataType type, const TopKConfig& config,
                                 uint32_t& most, uint32_t& least) {
  ASCTWIN_ON(TiledArchitecture())
  const size::Matrix matrix{Saturated(outter), Saturated(inner), Saturated(ge::GetSizeByDataType(type)), isReuseSource};
  const size::TopKForm form{mode == TopKMode::TOPK_NSMALL, isInitIndex, isLargest};
  const bool isUnsigned =
      type == ge::DT_UINT8 || type == ge::DT_UINT16 || type == ge::DT_UINT32 || type == ge::DT_UINT64;
  Answer(size::TopKByRadix(matrix, form, isUnsigned, config.sorted ? Saturated(k) : 0), most, least);
  return k > 0 && k <= inner && inner % 32 == 0;
}

#undef ASCTWIN_ANTI_QUANT_SIZES
#undef ASCTWIN_ANTI_QUANT
#undef ASCTWIN_QUANTIZATION
#undef ASCTWIN_SELECT
#undef ASCTWIN_REDUCTION
#undef ASCTWIN_OF_SEQUENCES
#undef ASCTWIN_NEEDS_NONE
#undef ASCTWIN_PERIODIC
#undef ASCTWIN_PLAIN
#undef ASCTWIN_WITH_FACTORS
#undef ASCTWIN_OF_LANES
#undef ASCTWIN_UNUSED
#undef ASCTWIN_ELEMENTS
#undef ASCTWIN_REUSABLE
#undef ASCTWIN_SHAPE
#undef ASCTWIN_ALL_SIZES
#undef ASCTWIN_EACH_SIZE
#undef ASCTWIN_FACTOR
#undef ASCTWIN_PLATFORM_QUERY
#undef ASCTWIN_QUERY
#undef ASCTWIN_NAMED_QUERY
#undef ASCTWIN_ON
#undef ASCTWIN_HOST_LIST

}  // namespace AscendC
