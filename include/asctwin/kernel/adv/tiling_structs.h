// The tiling structs of the high-level APIs, as plain structs for host and kernel alike. Most hold only the shape, as
// nothing here is worked on in batches. Each takes a multiple of 8 bytes, as it does in serialised tiling data.
#pragma once

#include <cstdint>

#include "asctwin/kernel/adv/row_sizes.h"

// clang-format off
#define ASCTWIN_SOFTMAX_TILING(FIELD)                                                                       \
  FIELD(uint32_t, srcM)    FIELD(uint32_t, srcK)    FIELD(uint32_t, srcSize)                                \
  FIELD(uint32_t, outMaxM) FIELD(uint32_t, outMaxK) FIELD(uint32_t, outMaxSize)                             \
  FIELD(uint32_t, splitM)  FIELD(uint32_t, splitK)  FIELD(uint32_t, splitSize)                              \
  FIELD(uint32_t, reduceM) FIELD(uint32_t, reduceK) FIELD(uint32_t, reduceSize)                             \
  FIELD(uint32_t, rangeM)  FIELD(uint32_t, tailM)   FIELD(uint32_t, tailSplitSize) FIELD(uint32_t, tailReduceSize)

#define ASCTWIN_RMS_NORM_TILING(FIELD)                                                                      \
  FIELD(uint32_t, bLength)         FIELD(uint32_t, sLength)          FIELD(uint32_t, hLength)               \
  FIELD(uint32_t, originalHLength) FIELD(float, reciprocalOfHLength) FIELD(uint32_t, mainBshLength)         \
  FIELD(uint32_t, mainBsLength)    FIELD(uint32_t, mainBsLengthAlign) FIELD(uint32_t, loopRound)            \
  FIELD(uint32_t, inputTailPos)    FIELD(uint32_t, tailBshLength)    FIELD(uint32_t, tailBsLength)

#define ASCTWIN_NORM_TILING(FIELD)                                                                          \
  FIELD(uint32_t, bLength) FIELD(uint32_t, sLength) FIELD(uint32_t, hLength) FIELD(uint32_t, originalHLength) \
  FIELD(uint32_t, stackBufferSize) FIELD(uint32_t, tmpBufSize)
#define ASCTWIN_BATCH_NORM_TILING(FIELD) FIELD(uint32_t, originalBLength) FIELD(uint32_t, meanVarSize)
// g groups of d channels.
#define ASCTWIN_GROUP_NORM_TILING(FIELD)                                                                    \
  FIELD(uint32_t, n) FIELD(uint32_t, c) FIELD(uint32_t, hw) FIELD(uint32_t, g) FIELD(uint32_t, d)           \
  FIELD(uint32_t, tmpBufSize)
#define ASCTWIN_SEPARATE_NORM_TILING(FIELD) FIELD(uint32_t, aLength) FIELD(uint32_t, rLength)
#define ASCTWIN_PAD_TILING(FIELD)                                                                           \
  FIELD(uint32_t, srcHeight) FIELD(uint32_t, srcWidth) FIELD(uint32_t, srcOriHeight) FIELD(uint32_t, srcOriWidth)
// TopK reads none of these here, but some kernels fill them themselves.
#define ASCTWIN_TOP_K_TILING(FIELD)                                                                        \
  FIELD(int32_t, tmpLocalSize) FIELD(int32_t, allDataSize)                                                  \
  FIELD(int32_t, innerDataSize) FIELD(uint32_t, sortRepeat)                                                 \
  FIELD(int32_t, mrgSortRepeat) FIELD(int32_t, kAlignFourBytes)                                             \
  FIELD(int32_t, kAlignTwoBytes) FIELD(int32_t, maskOffset)                                                 \
  FIELD(int32_t, maskVreducev2FourBytes) FIELD(int32_t, maskVreducev2TwoBytes)                              \
  FIELD(int32_t, mrgSortSrc1offset) FIELD(int32_t, mrgSortSrc2offset)                                       \
  FIELD(int32_t, mrgSortSrc3offset) FIELD(int32_t, mrgSortTwoQueueSrc1Offset)                               \
  FIELD(int32_t, mrgFourQueueTailPara1) FIELD(int32_t, mrgFourQueueTailPara2)                               \
  FIELD(int32_t, srcIndexOffset) FIELD(uint32_t, copyUbToUbBlockCount)
// The source's shape, with leading ones.
#define ASCTWIN_TRANSPOSE_TILING(FIELD)                                                                     \
  FIELD(uint32_t, param0) FIELD(uint32_t, param1) FIELD(uint32_t, param2) FIELD(uint32_t, param3)           \
  FIELD(uint32_t, param4) FIELD(uint32_t, param5) FIELD(uint32_t, param6) FIELD(uint32_t, param7)           \
  FIELD(uint32_t, param8) FIELD(uint32_t, param9) FIELD(uint32_t, param10) FIELD(uint32_t, param11)         \
  FIELD(uint32_t, param12) FIELD(uint32_t, param13) FIELD(uint32_t, param14) FIELD(uint32_t, param15)       \
  FIELD(uint32_t, param16) FIELD(uint32_t, param17)

#define ASCTWIN_CUBE_TILING(FIELD)                                                                          \
  FIELD(int32_t, usedCoreNum) FIELD(int32_t, M) FIELD(int32_t, N)                                           \
  FIELD(int32_t, Ka) FIELD(int32_t, Kb) FIELD(int32_t, singleCoreM)                                         \
  FIELD(int32_t, singleCoreN) FIELD(int32_t, singleCoreK) FIELD(int32_t, baseM)                             \
  FIELD(int32_t, baseN) FIELD(int32_t, baseK) FIELD(int32_t, depthA1)                                       \
  FIELD(int32_t, depthB1) FIELD(int32_t, stepM) FIELD(int32_t, stepN)                                       \
  FIELD(int32_t, isBias) FIELD(int32_t, transLength) FIELD(int32_t, iterateOrder)                           \
  FIELD(int32_t, shareMode) FIELD(int32_t, shareL1Size) FIELD(int32_t, shareL0CSize)                        \
  FIELD(int32_t, shareUbSize) FIELD(int32_t, batchM) FIELD(int32_t, batchN)                                 \
  FIELD(int32_t, singleBatchM) FIELD(int32_t, singleBatchN) FIELD(int32_t, stepKa)                          \
  FIELD(int32_t, stepKb) FIELD(int32_t, depthAL1CacheUB) FIELD(int32_t, depthBL1CacheUB)                    \
  FIELD(int32_t, dbL0A) FIELD(int32_t, dbL0B) FIELD(int32_t, dbL0C)                                         \
  FIELD(int32_t, ALayoutInfoB) FIELD(int32_t, ALayoutInfoS) FIELD(int32_t, ALayoutInfoN)                    \
  FIELD(int32_t, ALayoutInfoG) FIELD(int32_t, ALayoutInfoD) FIELD(int32_t, BLayoutInfoB)                    \
  FIELD(int32_t, BLayoutInfoS) FIELD(int32_t, BLayoutInfoN) FIELD(int32_t, BLayoutInfoG)                    \
  FIELD(int32_t, BLayoutInfoD) FIELD(int32_t, CLayoutInfoB) FIELD(int32_t, CLayoutInfoS1)                   \
  FIELD(int32_t, CLayoutInfoN) FIELD(int32_t, CLayoutInfoG) FIELD(int32_t, CLayoutInfoS2)                   \
  FIELD(int32_t, BatchNum) FIELD(int32_t, mxTypePara)

#define ASCTWIN_TILING_STRUCTS(STRUCT)                          \
  STRUCT(BatchNormTiling, ASCTWIN_BATCH_NORM_TILING)            \
  STRUCT(ConfusionTransposeTiling, ASCTWIN_TRANSPOSE_TILING)    \
  STRUCT(DeepNormTiling, ASCTWIN_NORM_TILING)                   \
  STRUCT(GroupNormTiling, ASCTWIN_GROUP_NORM_TILING)            \
  STRUCT(LayerNormGradBetaTiling, ASCTWIN_NORM_TILING)          \
  STRUCT(LayerNormGradTiling, ASCTWIN_NORM_TILING)              \
  STRUCT(LayerNormSeparateTiling, ASCTWIN_SEPARATE_NORM_TILING) \
  STRUCT(LayerNormTiling, ASCTWIN_NORM_TILING)                  \
  STRUCT(LogSoftMaxTiling, ASCTWIN_SOFTMAX_TILING)              \
  STRUCT(PadTiling, ASCTWIN_PAD_TILING)                         \
  STRUCT(RmsNormTiling, ASCTWIN_RMS_NORM_TILING)                \
  STRUCT(SoftMaxTiling, ASCTWIN_SOFTMAX_TILING)                 \
  STRUCT(TCubeTiling, ASCTWIN_CUBE_TILING)                      \
  STRUCT(TopkTiling, ASCTWIN_TOP_K_TILING)                      \
  STRUCT(UnPadTiling, ASCTWIN_PAD_TILING)
// clang-format on

namespace AscendC {
namespace tiling {

#define ASCTWIN_PLAIN_FIELD(Type, name) Type name = 0;
#define ASCTWIN_PLAIN_STRUCT(Name, FIELDS) \
  struct Name {                            \
    FIELDS(ASCTWIN_PLAIN_FIELD)            \
  };
// Programs define macros called M and N.
#pragma push_macro("M")
#pragma push_macro("N")
#undef M
#undef N
ASCTWIN_TILING_STRUCTS(ASCTWIN_PLAIN_STRUCT)
#pragma pop_macro("M")
#pragma pop_macro("N")
#undef ASCTWIN_PLAIN_STRUCT
#undef ASCTWIN_PLAIN_FIELD

}  // namespace tiling
}  // namespace AscendC

namespace asctwin {

// How many rows are worked on at a time.
constexpr uint32_t BatchOf(uint64_t rows, uint64_t rowBytes, uint32_t bufferBytes) {
  return static_cast<uint32_t>(tmp_size::Larger(tmp_size::Smaller(rows, bufferBytes / rowBytes), 1));
}

// For SoftMaxTiling and its kin. The matrix has the type of the sums and maxima.
template <class Tiling>
constexpr Tiling SoftMaxTilingOf(const tmp_size::Matrix& matrix, uint32_t bufferBytes) {
  const auto rows = static_cast<uint32_t>(matrix.rows);
  const auto width = static_cast<uint32_t>(matrix.width);
  const auto totalsPerRow = static_cast<uint32_t>(matrix.PerBlock());
  const uint32_t batch = BatchOf(rows, sizeof(float) * tmp_size::SoftMaxRowFloats(matrix), bufferBytes);
  Tiling out;
  out.srcM = out.outMaxM = rows;
  out.srcK = out.splitK = width;
  out.outMaxK = out.reduceK = totalsPerRow;
  out.splitM = out.reduceM = batch;
  out.rangeM = rows / batch;
  out.tailM = rows % batch;
  out.srcSize = rows * width;
  out.outMaxSize = rows * totalsPerRow;
  out.splitSize = batch * width;
  out.reduceSize = batch * totalsPerRow;
  out.tailSplitSize = out.tailM * width;
  out.tailReduceSize = out.tailM * totalsPerRow;
  return out;
}

}  // namespace asctwin
