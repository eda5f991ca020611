// The tiling functions and size queries of the high-level APIs, as host code sees them.
#include "../expect.h"
#include "tiling/tiling_api.h"

using namespace AscendC;

// What a kernel finds when it copies the serialised form into the plain one.
template <class Plain>
static Plain AsKernelSees(const optiling::TilingDef& tiling) {
  Plain plain;
  EXPECT(tiling.GetDataSize() == sizeof plain);
  tiling.SaveToBuffer(&plain, sizeof plain);
  return plain;
}

// The expected sizes are worked out from the constants of the vendor's tiling library, for the 910B.
static void TestVendorsSizes() {
  uint32_t most = 0;
  uint32_t least = 0;
  const auto are = [&](uint32_t wantedLeast, uint32_t wantedMost) {
    return least == wantedLeast && most == wantedMost;
  };
  const ge::Shape tile({4096});
  GetErfMaxMinTmpSize(tile, 4, false, most, least);
  EXPECT(are(3 * 256, 3 * 16384));
  GetErfcMaxMinTmpSize(ge::Shape({8}), 2, false, most, least);
  EXPECT(are(16 * 256, 16 * 256));
  GetSinMaxMinTmpSize(tile, 4, true, most, least);
  EXPECT(are(2 * 256, 2 * 16384));
  GetSinMaxMinTmpSize({SinAlgo::RADIAN_REDUCTION}, ge::Shape({33}), 4, false, most, least);
  EXPECT(are(544, 544));
  GetPowerMaxMinTmpSize(tile, ge::Shape({1}), false, 2, false, most, least);
  EXPECT(are(7 * 256 + 256, 14 * 8192 + 256));
  GetGeluMaxMinTmpSize(tile, 2, most, least);
  EXPECT(are(768, 3 * 16384));
  GetReduceSumMaxMinTmpSize(ge::Shape({7, 128}), ge::DT_FLOAT, ReducePattern::AR, true, false, most, least);
  EXPECT(are(7 * 64 * 4, 7 * 64 * 4));
  EXPECT(GetSoftMaxMinTmpSize(ge::Shape({7, 64}), 4, false) == 544);
  uint32_t operands = 0;
  uint32_t extraBytes = 0;
  GetAtanTmpBufferFactorSize(2, operands, extraBytes);
  EXPECT(operands == 12 && extraBytes == 0);
}

int main() {
  TestVendorsSizes();
#define EXPECT_SAME_SIZE(Name, FIELDS) AsKernelSees<tiling::Name>(optiling::Name());
  ASCTWIN_TILING_STRUCTS(EXPECT_SAME_SIZE)

  uint32_t most = 0;
  uint32_t least = 0;
  const ge::Shape padded({2, 5, 32, 27});
  GetLayerNormMaxMinTmpSize(padded, 4, false, most, least);
  EXPECT(least == 3 * 32 * 4 + 2 * 64 && most == 3 * 320 * 4 + 2 * 64);
  optiling::LayerNormTiling norm;
  GetLayerNormNDTilingInfo(padded, least, 4, false, norm);
  const auto rows = AsKernelSees<tiling::LayerNormTiling>(norm);
  EXPECT(rows.bLength == 2 && rows.sLength == 5 && rows.hLength == 32 && rows.originalHLength == 27);
  GetLayerNormMaxMinTmpSize(ge::Shape({192, 32}), 4, true, true, false, most, least);
  EXPECT(least == 2 * 192 * 4 && most == 2 * 32 * 4 * 193 + 192 * 4);

  const ge::Shape scores({7, 64});
  tiling::SoftMaxTiling flash;
  SoftMaxFlashV2TilingFunc(scores, 2, 4, 3 * GetSoftMaxFlashV2MinTmpSize(scores, 2, 4, true), flash, true);
  EXPECT(flash.srcSize == 448 && flash.outMaxK == 8 && flash.splitM == 3 && flash.rangeM == 2 && flash.tailM == 1);

  tiling::ConfusionTransposeTiling transpose;
  GetTransposeTilingInfo(scores, 0, 2, 7, transpose);
  EXPECT(transpose.param1 == 7 && transpose.param2 == 64);

  // Operators search for the longest sort that fits, so its size must grow with the length, and never wrap.
  uint32_t previous = 0;
  for (const int64_t length : {int64_t{0}, int64_t{1}, int64_t{4096}, int64_t{1} << 40}) {
    GetSortMaxMinTmpSize(ge::Shape({length}), ge::DT_INT64, ge::DT_UINT32, false, {}, most, least);
    EXPECT(least == most && most > previous);
    previous = most;
  }
  GetReduceSumMaxMinTmpSize(scores, ge::DT_FLOAT, ReducePattern::AR, true, true, most, least);
  EXPECT(most == 0);
  tiling::DeepNormTiling deep;
  EXPECT(!GetDeepNormTilingInfo(scores, scores, 32, 4, false, false, deep));
  const ge::Shape images({16, 16, 8, 8});
  GetGroupNormMaxMinTmpSize(images, 4, false, 4, most, least);
  EXPECT(most == 197120 && least == 3584);
  tiling::GroupNormTiling groups;
  GetGroupNormNDTilingInfo(images, most, 4, false, 4, groups);
  EXPECT(groups.n == 16 && groups.g == 4 && groups.d == 4 && groups.hw == 64);
  const ge::Shape batch({8, 1, 16});
  EXPECT(GetBatchNormMaxMinTmpSize(batch, batch, 4, false, most, least) && most == 1664);
  tiling::BatchNormTiling batches;
  EXPECT(GetBatchNormNDTilingInfo(batch, batch, least, 4, false, batches) && batches.meanVarSize == 16);
  EXPECT(!GetBatchNormNDTilingInfo(batch, batch, least - 4, 4, false, batches));
  std::puts("passed");
}
