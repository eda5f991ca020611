// What tiling asks about the high-level APIs. They need no temporary memory here, so the sizes are only plausible ones.
#pragma once

#include <algorithm>

#include "asctwin/high_level/algorithms.h"
#include "asctwin/high_level/tiling_structs.h"
#include "asctwin/host/platform.h"
#include "asctwin/host/tiling_data.h"

namespace optiling {

// The qualified name tells the toolchain that the kernel has the struct already.
#define ASCTWIN_TILING_CLASS(Name, FIELDS)                                                                      \
  class Name : public TilingDef {                                                                               \
   public:                                                                                                      \
    Name() : TilingDef("AscendC::tiling::" #Name) {}                                                            \
    void Assign(const AscendC::tiling::Name& plain){FIELDS(ASCTWIN_ASSIGN_FIELD)} FIELDS(TILING_DATA_FIELD_DEF) \
  };
#define ASCTWIN_ASSIGN_FIELD(Type, name) set_##name(plain.name);

ASCTWIN_TILING_CLASS(SoftMaxTiling, ASCTWIN_SOFTMAX_TILING)
ASCTWIN_TILING_CLASS(RmsNormTiling, ASCTWIN_RMS_NORM_TILING)
#undef ASCTWIN_ASSIGN_FIELD
#undef ASCTWIN_TILING_CLASS

}  // namespace optiling

namespace asctwin {

// Room for `copies` operands: of one repeat at least, and of the whole shape at most.
inline void TemporarySizes(uint32_t copies, const ge::Shape& shape, uint32_t typeSize, uint32_t& most,
                           uint32_t& least) {
  constexpr uint64_t kRepeat = 256;
  const uint64_t bytes = uint64_t{typeSize} * std::clamp<int64_t>(shape.GetShapeSize(), 1, UINT32_MAX);
  const uint64_t repeats = std::clamp<uint64_t>((bytes + kRepeat - 1) / kRepeat * copies, copies, UINT32_MAX / kRepeat);
  least = copies * kRepeat;
  most = static_cast<uint32_t>(repeats * kRepeat);
}

// A shape as rows, which are worked on a batch at a time. A row takes its floats, and one repeat for its totals.
struct RowBatches {
  explicit RowBatches(const ge::Shape& shape) {
    if (shape.GetShapeSize() <= 0 || shape.GetShapeSize() > INT32_MAX) return;
    width = static_cast<uint32_t>(shape.GetDim(shape.GetDimNum() - 1));
    rows = static_cast<uint32_t>(shape.GetShapeSize() / width);
  }
  uint32_t BytesFor(uint32_t count) const {
    return static_cast<uint32_t>(std::min<uint64_t>(count * RowBytes(), UINT32_MAX));
  }
  uint32_t RowsIn(uint32_t bytes) const {
    return std::max(1U, std::min(rows, static_cast<uint32_t>(bytes / RowBytes())));
  }
  uint64_t RowBytes() const { return (uint64_t{width} + 7) / 8 * 32 + 256; }

  uint32_t rows = 0;
  uint32_t width = 0;
};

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
ASCTWIN_QUERIES(Round, 1, const platform_ascendc::PlatformAscendC&, )
ASCTWIN_SIZES(GetSigmoidMaxMinTmpSize, 1, )
ASCTWIN_SIZES(GetSiluTmpSize, 0, )
ASCTWIN_SIZES(GetSwishTmpSize, 0, )
ASCTWIN_FACTOR(AscendQuant, 1, )
ASCTWIN_FACTOR(Exp, 2, uint32_t, )
ASCTWIN_FACTOR(Power, 2, bool, bool, bool, uint32_t, )
// clang-format on
#undef ASCTWIN_QUERIES
#undef ASCTWIN_FACTOR
#undef ASCTWIN_SIZES

                                                    inline bool GetExpMaxMinTmpSize(const ge::Shape& shape,
                                                                                    uint32_t typeSize, bool,
                                                                                    uint32_t& most, uint32_t& least) {
  asctwin::TemporarySizes(2, shape, typeSize, most, least);
  return true;
}
inline void GetPowerMaxMinTmpSize(const ge::Shape& bases, const ge::Shape& exponents, bool, uint32_t typeSize, bool,
                                  uint32_t& most, uint32_t& least) {
  asctwin::TemporarySizes(2, bases.GetShapeSize() > exponents.GetShapeSize() ? bases : exponents, typeSize, most,
                          least);
}
inline void GetAscendQuantMaxMinTmpSize(const ge::Shape& shape, uint32_t typeSize, uint32_t& most, uint32_t& least) {
  asctwin::TemporarySizes(1, shape, typeSize, most, least);
}

inline void GetGeluMaxMinTmpSize(const ge::Shape& shape, uint32_t typeSize, uint32_t& most, uint32_t& least) {
  asctwin::TemporarySizes(2, shape, typeSize, most, least);
}
inline uint32_t GetGeluMaxTmpSize(const ge::Shape& shape, uint32_t typeSize) {
  uint32_t most = 0;
  uint32_t least = 0;
  GetGeluMaxMinTmpSize(shape, typeSize, most, least);
  return most;
}
inline uint32_t GetGeluMinTmpSize(const ge::Shape&, uint32_t typeSize) { return GetGeluMaxTmpSize({}, typeSize); }

// Sort merges records of 8 bytes there.
inline uint32_t GetSortTmpSize(const platform_ascendc::PlatformAscendC&, uint32_t count, uint32_t) { return 8 * count; }
inline uint32_t GetConcatTmpSize(const platform_ascendc::PlatformAscendC&, uint32_t, uint32_t) { return 0; }

inline uint32_t GetSoftMaxMinTmpSize(const ge::Shape& shape, uint32_t, bool) {
  return asctwin::RowBatches(shape).BytesFor(1);
}
inline uint32_t GetSoftMaxMaxTmpSize(const ge::Shape& shape, uint32_t, bool) {
  const asctwin::RowBatches batches(shape);
  return batches.BytesFor(std::max(batches.rows, 1U));
}

inline void SoftMaxTilingFunc(const ge::Shape& shape, uint32_t typeSize, uint32_t bufferBytes,
                              tiling::SoftMaxTiling& out) {
  const asctwin::RowBatches batches(shape);
  out.srcM = out.outMaxM = batches.rows;
  out.srcK = out.splitK = batches.width;
  out.outMaxK = out.reduceK = 32 / std::max(typeSize, 1U);
  out.splitM = out.reduceM = batches.RowsIn(bufferBytes);
  out.rangeM = out.srcM / out.splitM;
  out.tailM = out.srcM % out.splitM;
  out.srcSize = out.srcM * out.srcK;
  out.outMaxSize = out.outMaxM * out.outMaxK;
  out.splitSize = out.splitM * out.splitK;
  out.reduceSize = out.reduceM * out.reduceK;
  out.tailSplitSize = out.tailM * out.splitK;
  out.tailReduceSize = out.tailM * out.reduceK;
}
inline void SoftMaxTilingFunc(const ge::Shape& shape, uint32_t typeSize, uint32_t bufferBytes,
                              optiling::SoftMaxTiling& out) {
  tiling::SoftMaxTiling plain;
  SoftMaxTilingFunc(shape, typeSize, bufferBytes, plain);
  out.Assign(plain);
}

inline bool IsBasicBlockInSoftMax(const tiling::SoftMaxTiling& tiling, uint32_t typeSize = 2) {
  return asctwin::IsBasicBlock(tiling.splitM, tiling.splitK) && tiling.tailM == 0 && tiling.splitK * typeSize >= 256;
}
inline bool IsBasicBlockInSoftMax(const optiling::SoftMaxTiling& tiling, uint32_t typeSize = 2) {
  AscendC::tiling::SoftMaxTiling plain;
  plain.splitM = tiling.get_splitM();
  plain.splitK = tiling.get_splitK();
  plain.tailM = tiling.get_tailM();
  return IsBasicBlockInSoftMax(plain, typeSize);
}

inline bool GetRmsNormMaxMinTmpSize(const ge::Shape& shape, uint32_t, uint32_t& most, uint32_t& least,
                                    bool isBasicBlock = false) {
  const asctwin::RowBatches batches(shape);
  most = batches.BytesFor(batches.rows);
  least = batches.BytesFor(1);
  return batches.rows != 0 && (!isBasicBlock || asctwin::IsBasicBlock(batches.rows, batches.width));
}

inline bool GetRmsNormTilingInfo(const ge::Shape& shape, const ge::Shape& original, uint32_t bufferBytes,
                                 uint32_t typeSize, tiling::RmsNormTiling& out, bool isBasicBlock = false) {
  const asctwin::RowBatches batches(shape);
  const asctwin::RowBatches unpadded(original);
  uint32_t most = 0;
  uint32_t least = 0;
  if (!GetRmsNormMaxMinTmpSize(shape, typeSize, most, least, isBasicBlock) || bufferBytes < least ||
      unpadded.rows != batches.rows || unpadded.width > batches.width)
    return false;
  out.bLength = shape.GetDimNum() > 2 ? static_cast<uint32_t>(shape.GetDim(0)) : 1;
  out.sLength = batches.rows / out.bLength;
  out.hLength = batches.width;
  out.originalHLength = unpadded.width;
  out.reciprocalOfHLength = 1.0F / static_cast<float>(unpadded.width);
  out.mainBsLength = batches.RowsIn(bufferBytes);
  out.mainBsLengthAlign = (out.mainBsLength + 7) / 8 * 8;
  out.mainBshLength = out.mainBsLength * out.hLength;
  out.loopRound = batches.rows / out.mainBsLength;
  out.inputTailPos = out.loopRound * out.mainBshLength;
  out.tailBsLength = batches.rows % out.mainBsLength;
  out.tailBshLength = out.tailBsLength * out.hLength;
  return true;
}
inline bool GetRmsNormTilingInfo(const ge::Shape& shape, const ge::Shape& original, uint32_t bufferBytes,
                                 uint32_t typeSize, optiling::RmsNormTiling& out, bool isBasicBlock = false) {
  tiling::RmsNormTiling plain;
  if (!GetRmsNormTilingInfo(shape, original, bufferBytes, typeSize, plain, isBasicBlock)) return false;
  out.Assign(plain);
  return true;
}

}  // namespace AscendC
