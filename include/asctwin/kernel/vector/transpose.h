// Transposes within the UB.
#pragma once

#include "asctwin/abi/fields.h"
#include "asctwin/abi/special_instructions.h"
#include "asctwin/kernel/memory/tensors.h"

namespace AscendC {

enum class TransposeType : uint8_t {
  TRANSPOSE_TYPE_NONE,
  TRANSPOSE_NZ2ND_0213,
  TRANSPOSE_NZ2NZ_0213,
  TRANSPOSE_NZ2NZ_012_WITH_N,
  TRANSPOSE_NZ2ND_012_WITH_N,
  TRANSPOSE_NZ2ND_012_WITHOUT_N,
  TRANSPOSE_NZ2NZ_012_WITHOUT_N,
  TRANSPOSE_ND2ND_ONLY,
  TRANSPOSE_ND_UB_GM,
  TRANSPOSE_GRAD_ND_UB_GM,
  TRANSPOSE_ND2ND_B16,
  TRANSPOSE_NCHW2NHWC,
  TRANSPOSE_NHWC2NCHW,
  TRANSPOSE_ND2ND_021,
  TRANSPOSE_ND2ND_102,
  TRANSPOSE_ND2ND_210,
  TRANSPOSE_ND2NZ_WITH_INTLV,
};

struct TransposeParamsExt {
  TransposeParamsExt() = default;
  TransposeParamsExt(uint16_t n, uint16_t c, uint16_t h, uint16_t w, TransposeType type)
      : nSize(n), cSize(c), hSize(h), wSize(w), transposeType(type) {}
  uint16_t nSize = 0;
  uint16_t cSize = 0;
  uint16_t hSize = 0;
  uint16_t wSize = 0;
  TransposeType transposeType = TransposeType::TRANSPOSE_ND2ND_B16;
};

constexpr int32_t NCHW_CONV_ADDR_LIST_SIZE = asctwin::TileInstruction::kRows;

struct TransDataTo5HDParams {
  TransDataTo5HDParams() = default;
  ASCTWIN_INLINE constexpr TransDataTo5HDParams(bool dstUpper, bool srcUpper, int64_t repeats, uint16_t dstRepeat,
                                                uint16_t srcRepeat)
      : dstHighHalf(dstUpper),
        srcHighHalf(srcUpper),
        repeatTimes(asctwin::Narrow<uint8_t>("TransDataTo5HDParams", "repeatTimes", repeats)),
        dstRepStride(dstRepeat),
        srcRepStride(srcRepeat) {}
  bool dstHighHalf = false;
  bool srcHighHalf = false;
  uint8_t repeatTimes = 1;
  uint16_t dstRepStride = 0;
  uint16_t srcRepStride = 0;
};

}  // namespace AscendC

namespace asctwin {

ASCTWIN_INLINE void TransposeAs(ElementType type, const Place& dst, const Place& src, const Place& scratch,
                                const AscendC::TransposeParamsExt& params) {
  using Layout = AscendC::TransposeType;
  constexpr uint32_t kLongestAxis = 4095;
  if (params.transposeType == Layout::TRANSPOSE_TYPE_NONE) return;
  if (params.transposeType == Layout::TRANSPOSE_ND2ND_B16) {
    if ((SetOf(type) & (kArchitecture.runsHighLevelInRegisters ? types::kF16 | types::kInts16 : types::kU16)) == 0)
      Refuse("Transpose: TRANSPOSE_ND2ND_B16 does not take this element type on this chip");
    CheckLimits("Transpose", Limit{"hSize", params.hSize, 16, 16}.OnlyWarns(),
                Limit{"wSize", params.wSize, 16, 16}.OnlyWarns());
    return Issue(TransposeInstruction{"Transpose", type, dst, src, 1, 16, 16});
  }
  const uint32_t channels = params.cSize;
  const uint32_t pixels = uint32_t{params.hSize} * params.wSize;
  if (channels > kLongestAxis || pixels > kLongestAxis || pixels * BitsOf(type) % (8 * kBlockBytes) != 0)
    Refuse(
        "Transpose: cSize and hSize * wSize must be at most 4095, and hSize * wSize elements must fill whole blocks");
  const uint64_t tileBytes = (BitsOf(type) == 8 ? 32 : 16) * uint64_t{kBlockBytes};
  if (params.transposeType == Layout::TRANSPOSE_NCHW2NHWC) {
    return Issue(TransposeInstruction{
        "Transpose", type, dst, src, params.nSize, channels, pixels, {scratch, (channels + 2) * tileBytes}});
  }
  if (params.transposeType != Layout::TRANSPOSE_NHWC2NCHW)
    Refuse("Transpose: transposeType must be TRANSPOSE_ND2ND_B16, TRANSPOSE_NCHW2NHWC or TRANSPOSE_NHWC2NCHW");
  Issue(TransposeInstruction{
      "Transpose", type, dst, src, params.nSize, pixels, channels, {scratch, (2 * channels + 1) * tileBytes}});
}

// Its rows are still to be filled in.
template <class T>
ASCTWIN_INLINE TileInstruction TilesOf(const AscendC::TransDataTo5HDParams& params) {
  ASCTWIN_REQUIRE_TYPE("TransDataTo5HD", T, kFloats | (kInts & ~kInts64), kNumbers & ~kInts64)
  return {"TransDataTo5HD",
          ElementTypeOf<T>(),
          params.repeatTimes,
          {{}, {}, params.dstRepStride, params.dstHighHalf},
          {{}, {}, params.srcRepStride, params.srcHighHalf}};
}

ASCTWIN_INLINE void IssueOnAddresses(TileInstruction& tiles, const uint64_t* dstList, const uint64_t* srcList) {
  if (tiles.repeats == 0) return;
  FindRows(tiles.dst, dstList, tiles.api);
  FindRows(tiles.src, srcList, tiles.api);
  Issue(tiles);
}

}  // namespace asctwin

namespace AscendC {

template <class T>
ASCTWIN_INLINE void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
  ASCTWIN_REQUIRE_TYPE("Transpose", T, kF16 | kInts16, kF16 | kInts16)
  Issue(asctwin::TransposeInstruction{"Transpose", asctwin::ElementTypeOf<T>(), dst.Where(), src.Where(), 1, 16, 16});
}
template <class T>
ASCTWIN_INLINE void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& scratch,
                              const TransposeParamsExt& params) {
  ASCTWIN_REQUIRE_TYPE("Transpose", T, kFloats | (kInts & ~kInts64), (kNumbers & ~kInts64) | kFloats8)
  asctwin::TransposeAs(asctwin::ElementTypeOf<T>(), dst.Where(), src.Where(), scratch.Where(), params);
}

template <class T>
ASCTWIN_INLINE void TransDataTo5HD(const LocalTensor<T> (&dstList)[NCHW_CONV_ADDR_LIST_SIZE],
                                   const LocalTensor<T> (&srcList)[NCHW_CONV_ADDR_LIST_SIZE],
                                   const TransDataTo5HDParams& params) {
  asctwin::TileInstruction tiles = asctwin::TilesOf<T>(params);
  for (int row = 0; row < NCHW_CONV_ADDR_LIST_SIZE; ++row) {
    tiles.dst.rows[row] = dstList[row].Where();
    tiles.src.rows[row] = srcList[row].Where();
  }
  Issue(tiles);
}
template <class T>
ASCTWIN_INLINE void TransDataTo5HD(const uint64_t* dstList, const uint64_t* srcList,
                                   const TransDataTo5HDParams& params) {
  asctwin::TileInstruction tiles = asctwin::TilesOf<T>(params);
  asctwin::IssueOnAddresses(tiles, dstList, srcList);
}
template <class T>
ASCTWIN_INLINE void TransDataTo5HD(const LocalTensor<uint64_t>& dstList, const LocalTensor<uint64_t>& srcList,
                                   const TransDataTo5HDParams& params) {
  asctwin::TileInstruction tiles = asctwin::TilesOf<T>(params);
  tiles.dst.addresses = dstList.Where();
  tiles.src.addresses = srcList.Where();
  asctwin::IssueOnAddresses(tiles, nullptr, nullptr);
}

}  // namespace AscendC
