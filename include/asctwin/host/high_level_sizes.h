// The sizes that tiling asks about the high-level APIs. They need no temporary memory here, so these are only
// plausible.
#pragma once

#include <algorithm>

#include "asctwin/host/platform.h"
#include "asctwin/host/tiling_data.h"
#include "asctwin/kernel/adv/algorithms.h"
#include "asctwin/kernel/adv/tiling_structs.h"

namespace asctwin {

using Platform = platform_ascendc::PlatformAscendC;

// Room for `copies` operands: of one repeat at least, and of the whole shape at most.
inline void TemporarySizes(uint32_t copies, const ge::Shape& shape, uint32_t typeSize, uint32_t& most,
                           uint32_t& least) {
  constexpr uint64_t kRepeat = 256;
  const uint64_t bytes = uint64_t{typeSize} * std::clamp<int64_t>(shape.GetShapeSize(), 1, UINT32_MAX);
  const uint64_t repeats = std::clamp<uint64_t>((bytes + kRepeat - 1) / kRepeat * copies, copies, UINT32_MAX / kRepeat);
  least = copies * kRepeat;
  most = static_cast<uint32_t>(repeats * kRepeat);
}

// A shape as rows, which are worked on a batch at a time.
struct RowBatches {
  explicit RowBatches(const ge::Shape& shape) {
    if (shape.GetShapeSize() <= 0 || shape.GetShapeSize() > INT32_MAX) return;
    width = static_cast<uint32_t>(shape.GetDim(shape.GetDimNum() - 1));
    rows = static_cast<uint32_t>(shape.GetShapeSize() / width);
  }
  uint32_t BytesFor(uint32_t count) const {
    return static_cast<uint32_t>(std::min<uint64_t>(count * TemporaryBytesOfRow(width), UINT32_MAX));
  }
  uint32_t RowsIn(uint32_t bytes) const { return BatchOf(rows, width, bytes); }

  uint32_t rows = 0;
  uint32_t width = 0;
};

// Room for one row at least, and for all at most.
inline void RowSizes(const ge::Shape& shape, uint32_t& most, uint32_t& least) {
  const RowBatches batches(shape);
  most = batches.BytesFor(std::max(batches.rows, 1U));
  least = batches.BytesFor(1);
}

// {B, S, H, H without padding} as {B, S, H}.
inline ge::Shape WithoutOriginalLength(const ge::Shape& shape) {
  return shape.GetDimNum() == 4 ? ge::Shape({shape.GetDim(0), shape.GetDim(1), shape.GetDim(2)}) : shape;
}

constexpr bool IsBasicBlock(uint32_t rows, uint32_t width) { return rows % 8 == 0 && width % 64 == 0 && width < 2048; }

}  // namespace asctwin

namespace AscendC {

#define ASCTWIN_SIZES(Query, copies, ...)                                                                           \
  inline void Query(__VA_ARGS__ const ge::Shape& shape, uint32_t typeSize, bool, uint32_t& most, uint32_t& least) { \
    asctwin::TemporarySizes(copies, shape, typeSize, most, least);                                                  \
  }
#define ASCTWIN_FACTOR(Name, copies, ...)                                                                \
  inline void Get##Name##TmpBufferFactorSize(__VA_ARGS__ uint32_t& liveOperands, uint32_t& extraBytes) { \
    liveOperands = copies;                                                                               \
    extraBytes = 0;                                                                                      \
  }
// After the copies come the parameters that the queries start with, each with its comma.
#define ASCTWIN_QUERIES(Name, copies, ...)                     \
  ASCTWIN_SIZES(Get##Name##MaxMinTmpSize, copies, __VA_ARGS__) \
  ASCTWIN_FACTOR(Name, copies, __VA_ARGS__ uint32_t, )

// clang-format off
ASCTWIN_QUERIES(Acos, 2, )    ASCTWIN_QUERIES(Acosh, 2, )   ASCTWIN_QUERIES(Asin, 2, )    ASCTWIN_QUERIES(Asinh, 2, )
ASCTWIN_QUERIES(Atan, 2, )    ASCTWIN_QUERIES(Atanh, 1, )   ASCTWIN_QUERIES(Axpy, 1, )    ASCTWIN_QUERIES(Ceil, 1, )
ASCTWIN_QUERIES(Clamp, 1, )   ASCTWIN_QUERIES(Cos, 2, )     ASCTWIN_QUERIES(Cosh, 2, )    ASCTWIN_QUERIES(Digamma, 2, )
ASCTWIN_QUERIES(Erf, 2, )     ASCTWIN_QUERIES(Erfc, 2, )    ASCTWIN_QUERIES(Floor, 1, )   ASCTWIN_QUERIES(Fmod, 2, )
ASCTWIN_QUERIES(Frac, 1, )    ASCTWIN_QUERIES(Lgamma, 2, )  ASCTWIN_QUERIES(Log, 1, )     ASCTWIN_QUERIES(Log2, 1, )
ASCTWIN_QUERIES(Log10, 1, )   ASCTWIN_QUERIES(Sign, 1, )    ASCTWIN_QUERIES(Sin, 2, )     ASCTWIN_QUERIES(Sinh, 1, )
ASCTWIN_QUERIES(Tan, 2, )     ASCTWIN_QUERIES(Tanh, 1, )    ASCTWIN_QUERIES(Trunc, 1, )   ASCTWIN_QUERIES(Xor, 1, )

ASCTWIN_QUERIES(Cos, 2, const CosConfig&, )
ASCTWIN_QUERIES(Sin, 2, const SinConfig&, )
ASCTWIN_QUERIES(GeGLU, 1, )
ASCTWIN_QUERIES(Hypot, 0, )
ASCTWIN_QUERIES(Round, 1, const asctwin::Platform&, )

#define ASCTWIN_NEEDS_NONE(Name) ASCTWIN_QUERIES(Name, 0, const asctwin::Platform&, )
ASCTWIN_NEEDS_NONE(BitwiseAnd)  ASCTWIN_NEEDS_NONE(BitwiseNot) ASCTWIN_NEEDS_NONE(BitwiseOr)
ASCTWIN_NEEDS_NONE(BitwiseXor)  ASCTWIN_NEEDS_NONE(Fma)        ASCTWIN_NEEDS_NONE(IsInf)
ASCTWIN_NEEDS_NONE(IsNan)       ASCTWIN_NEEDS_NONE(LogicalAnd) ASCTWIN_NEEDS_NONE(LogicalAnds)
ASCTWIN_NEEDS_NONE(LogicalNot)  ASCTWIN_NEEDS_NONE(LogicalOr)  ASCTWIN_NEEDS_NONE(LogicalOrs)
ASCTWIN_NEEDS_NONE(LogicalXor)  ASCTWIN_NEEDS_NONE(Rint)       ASCTWIN_NEEDS_NONE(SinCos)
ASCTWIN_NEEDS_NONE(Where)

ASCTWIN_SIZES(GetDropOutMaxMinTmpSize, 1, )
ASCTWIN_SIZES(GetReduceXorSumMaxMinTmpSize, 2, )
ASCTWIN_SIZES(GetReGluMaxMinTmpSize, 1, )
ASCTWIN_SIZES(GetBroadCastMaxMinTmpSize, 1, const asctwin::Platform&, const ge::Shape&, )
ASCTWIN_SIZES(GetSigmoidMaxMinTmpSize, 1, )
ASCTWIN_SIZES(GetSiluTmpSize, 0, )
ASCTWIN_SIZES(GetSwishTmpSize, 0, )
ASCTWIN_FACTOR(AscendQuant, 1, )
ASCTWIN_FACTOR(AntiQuantize, 1, const ge::Shape&, const ge::Shape&, ge::DataType, ge::DataType, )
ASCTWIN_FACTOR(AscendAntiQuant, 1, const ge::Shape&, const ge::Shape&, bool, ge::DataType, ge::DataType, )
ASCTWIN_FACTOR(AscendDequant, 1, const ge::Shape&, )
ASCTWIN_FACTOR(Dequantize, 1, const ge::Shape&, )
ASCTWIN_FACTOR(Mean, 1, uint32_t, )
ASCTWIN_FACTOR(Quantize, 1, )
ASCTWIN_FACTOR(SwiGLU, 1, uint32_t, )
ASCTWIN_FACTOR(Exp, 2, uint32_t, )
ASCTWIN_FACTOR(Power, 2, bool, bool, bool, uint32_t, )

// The other queries of this form, with their parameters before the sizes, and what the sizes are of.
#define ASCTWIN_QUERY(Name, parameters, Sizes, ...)                                              \
  inline void Get##Name##MaxMinTmpSize(ASCTWIN_HOST_LIST parameters, uint32_t& most, uint32_t& least) { \
    asctwin::Sizes(__VA_ARGS__, most, least);                                                    \
  }
#define ASCTWIN_HOST_LIST(...) __VA_ARGS__
#define ASCTWIN_OF_SHAPE(Name, copies, ...) \
  ASCTWIN_QUERY(Name, (const ge::Shape& shape, uint32_t typeSize __VA_ARGS__), TemporarySizes, copies, shape, typeSize)
#define ASCTWIN_OF_ROWS(Name, rows, ...) ASCTWIN_QUERY(Name, (const ge::Shape& shape, __VA_ARGS__), RowSizes, rows)

ASCTWIN_OF_SHAPE(AscendDequant, 1, )
ASCTWIN_OF_SHAPE(AscendQuant, 1, )
ASCTWIN_OF_SHAPE(CumSum, 1, , bool, bool)
ASCTWIN_OF_SHAPE(Dequantize, 1, )
ASCTWIN_OF_SHAPE(Gelu, 2, )
ASCTWIN_OF_SHAPE(Pad, 1, )
ASCTWIN_OF_SHAPE(Quantize, 1, )
ASCTWIN_OF_SHAPE(Transpose, 1, , uint32_t)
ASCTWIN_OF_ROWS(LayerNorm, asctwin::WithoutOriginalLength(shape), uint32_t, bool)
ASCTWIN_OF_ROWS(LayerNormGrad, asctwin::WithoutOriginalLength(shape), uint32_t, bool)
ASCTWIN_OF_ROWS(LayerNormGradBeta, asctwin::WithoutOriginalLength(shape), uint32_t, bool)
ASCTWIN_OF_ROWS(AntiQuantize, shape, const ge::Shape&, bool, ge::DataType, ge::DataType)
ASCTWIN_OF_ROWS(AscendAntiQuant, shape, const ge::Shape&, bool, ge::DataType, ge::DataType)
ASCTWIN_QUERY(UnPad, (const asctwin::Platform&, const ge::Shape& shape, uint32_t typeSize), TemporarySizes, 1, shape,
              typeSize)
ASCTWIN_QUERY(Sum, (uint32_t n, uint32_t typeSize, bool), TemporarySizes, 1, ge::Shape({n / 64}), typeSize)
ASCTWIN_QUERY(Mean, (uint32_t n, uint32_t, uint32_t totalSize, bool), TemporarySizes, 1, ge::Shape({n}), totalSize)
ASCTWIN_QUERY(Select, (const ge::Shape&, const ge::Shape&, uint32_t typeSize, const ge::Shape& mask, uint32_t, bool),
              TemporarySizes, 1, mask, typeSize)

// The 950 does these in registers, and its kernels add the most that these ask for to a UB that is nearly full.
#define ASCTWIN_ONE_REPEAT(Name, ...) ASCTWIN_QUERY(Name, (const ge::Shape&, __VA_ARGS__), TemporarySizes, 1, ge::Shape({1}), 1)
ASCTWIN_ONE_REPEAT(LayerNorm, uint32_t, bool, bool, bool)
ASCTWIN_ONE_REPEAT(Normalize, uint32_t, uint32_t, bool, bool, bool)
ASCTWIN_ONE_REPEAT(WelfordUpdate, uint32_t, uint32_t, bool, bool)
ASCTWIN_ONE_REPEAT(WelfordFinalize, uint32_t, bool)

// A reduction that may use its source needs nothing else.
#define ASCTWIN_REDUCTION(Name)                                                                                 \
  inline void Get##Name##MaxMinTmpSize(const ge::Shape& shape, ge::DataType type, ReducePattern, bool,          \
                                       bool isReuseSource, uint32_t& most, uint32_t& least) {                   \
    asctwin::TemporarySizes(isReuseSource ? 0 : 1, shape, (ge::GetSizeByDataType(type) + 1) / 2, most, least);  \
    least = most;                                                                                               \
  }
ASCTWIN_REDUCTION(ReduceAll) ASCTWIN_REDUCTION(ReduceAny)  ASCTWIN_REDUCTION(ReduceMax) ASCTWIN_REDUCTION(ReduceMean)
ASCTWIN_REDUCTION(ReduceMin) ASCTWIN_REDUCTION(ReduceProd) ASCTWIN_REDUCTION(ReduceSum)

// Queries that return one size, from one of the form above that takes the same arguments.
#define ASCTWIN_ONE_SIZE(Name, Both)                                 \
  template <class... Arguments>                                      \
  uint32_t Get##Name##MaxTmpSize(const ge::Shape& shape, const Arguments&... arguments) { \
    uint32_t most = 0, least = 0;                                    \
    Both(shape, arguments..., most, least);                          \
    return most;                                                     \
  }                                                                  \
  template <class... Arguments>                                      \
  uint32_t Get##Name##MinTmpSize(const ge::Shape& shape, const Arguments&... arguments) { \
    uint32_t most = 0, least = 0;                                    \
    Both(shape, arguments..., most, least);                          \
    return least;                                                    \
  }
ASCTWIN_ONE_SIZE(AscendAntiQuant, GetAscendAntiQuantMaxMinTmpSize)
ASCTWIN_ONE_SIZE(DropOut, GetDropOutMaxMinTmpSize)
ASCTWIN_ONE_SIZE(Gelu, GetGeluMaxMinTmpSize)
ASCTWIN_ONE_SIZE(Select, GetSelectMaxMinTmpSize)
ASCTWIN_ONE_SIZE(SelectWithBytesMask, GetSelectMaxMinTmpSize)

#define ASCTWIN_SOFTMAX_SIZES(Name, ...)                                       \
  inline uint32_t Get##Name##MinTmpSize(const ge::Shape& shape, __VA_ARGS__) { \
    return asctwin::RowBatches(shape).BytesFor(1);                             \
  }                                                                            \
  inline uint32_t Get##Name##MaxTmpSize(const ge::Shape& shape, __VA_ARGS__) { \
    const asctwin::RowBatches batches(shape);                                  \
    return batches.BytesFor(std::max(batches.rows, 1U));                       \
  }
ASCTWIN_SOFTMAX_SIZES(LogSoftMax, uint32_t, bool)
ASCTWIN_SOFTMAX_SIZES(SoftMax, uint32_t, bool)
ASCTWIN_SOFTMAX_SIZES(SoftMaxFlashV2, uint32_t, uint32_t, bool, bool = false, bool = false)
ASCTWIN_SOFTMAX_SIZES(SoftMaxGrad, uint32_t, bool, bool)

#undef ASCTWIN_SOFTMAX_SIZES
#undef ASCTWIN_ONE_SIZE
#undef ASCTWIN_REDUCTION
#undef ASCTWIN_ONE_REPEAT
#undef ASCTWIN_OF_ROWS
#undef ASCTWIN_OF_SHAPE
#undef ASCTWIN_HOST_LIST
#undef ASCTWIN_QUERY
#undef ASCTWIN_NEEDS_NONE
#undef ASCTWIN_QUERIES
#undef ASCTWIN_FACTOR
#undef ASCTWIN_SIZES

inline constexpr auto& GetSelectWithBytesMaskMaxMinTmpSize = GetSelectMaxMinTmpSize;
// clang-format on

inline bool GetExpMaxMinTmpSize(const ge::Shape& shape, uint32_t typeSize, bool, uint32_t& most, uint32_t& least) {
  asctwin::TemporarySizes(2, shape, typeSize, most, least);
  return true;
}
inline void GetPowerMaxMinTmpSize(const ge::Shape& bases, const ge::Shape& exponents, bool, uint32_t typeSize, bool,
                                  uint32_t& most, uint32_t& least) {
  asctwin::TemporarySizes(2, bases.GetShapeSize() > exponents.GetShapeSize() ? bases : exponents, typeSize, most,
                          least);
}
inline void GetSwiGLUMaxMinTmpSize(const ge::Shape& shape, uint32_t typeSize, uint32_t& most, uint32_t& least, bool) {
  asctwin::TemporarySizes(1, shape, typeSize, most, least);
}
inline void GetArangeMaxMinTmpSize(uint32_t& most, uint32_t& least) { most = least = 0; }
inline void GetArithProgressionMaxMinTmpSize(uint32_t& most, uint32_t& least) { most = least = 0; }

inline void GetSoftMaxFlashV3MaxMinTmpSize(const ge::Shape& shape, uint32_t, uint32_t, uint32_t& most, uint32_t& least,
                                           bool, bool = false) {
  asctwin::RowSizes(shape, most, least);
}
inline bool GetRmsNormMaxMinTmpSize(const ge::Shape& shape, uint32_t, uint32_t& most, uint32_t& least,
                                    bool isBasicBlock = false) {
  const asctwin::RowBatches batches(shape);
  most = batches.BytesFor(batches.rows);
  least = batches.BytesFor(1);
  return batches.rows != 0 && (!isBasicBlock || asctwin::IsBasicBlock(batches.rows, batches.width));
}
inline bool GetDeepNormMaxMinTmpSize(const ge::Shape& shape, uint32_t typeSize, bool, bool isBasicBlock, uint32_t& most,
                                     uint32_t& least) {
  return GetRmsNormMaxMinTmpSize(shape, typeSize, most, least, isBasicBlock);
}

// The configuration's type is the kernel's.
template <class Config>
bool GetTransDataMaxMinTmpSize(const asctwin::Platform&, const ge::Shape& shape, const ge::Shape&, ge::DataType type,
                               const Config&, uint32_t& most, uint32_t& least) {
  asctwin::TemporarySizes(1, shape, ge::GetSizeByDataType(type), most, least);
  return ge::GetSizeByDataType(type) == 2;
}

// Sort merges records of 8 bytes there.
inline uint32_t GetSortTmpSize(const asctwin::Platform&, uint32_t count, uint32_t) { return 8 * count; }
inline uint32_t GetConcatTmpSize(const asctwin::Platform&, uint32_t, uint32_t) { return 0; }

// A radix sort's table of counts, a second copy of each value and index, and three bytes for its digit and place.
inline void GetSortMaxMinTmpSize(const ge::Shape& shape, ge::DataType valueType, ge::DataType indexType,
                                 bool isReuseSource, const SortConfig& config, uint32_t& most, uint32_t& least) {
  const uint64_t each = 3 + (isReuseSource ? 0 : ge::GetSizeByDataType(valueType)) +
                        (config.hasDstIndex ? ge::GetSizeByDataType(indexType) : 0);
  const uint64_t count = (std::clamp<int64_t>(shape.GetShapeSize(), 0, UINT32_MAX) + 31) / 32 * 32;
  most = least = static_cast<uint32_t>(std::min<uint64_t>(512 + count * each, UINT32_MAX));
}

// Two copies of a row's records.
inline bool GetTopKMaxMinTmpSize(const asctwin::Platform&, int32_t inner, int32_t, bool, bool, TopKMode, bool, uint32_t,
                                 uint32_t& most, uint32_t& least) {
  most = least = 16 * static_cast<uint32_t>(inner);
  return inner > 0 && inner % 32 == 0;
}
inline bool GetTopKMaxMinTmpSize(int32_t inner, int32_t, int32_t k, bool, bool, TopKMode, bool, ge::DataType,
                                 const TopKConfig&, uint32_t& most, uint32_t& least) {
  most = least = 16 * static_cast<uint32_t>(inner);
  return k > 0 && k <= inner && inner % 32 == 0;
}

}  // namespace AscendC
