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

int main() {
#define EXPECT_SAME_SIZE(Name, FIELDS) AsKernelSees<tiling::Name>(optiling::Name());
  ASCTWIN_TILING_STRUCTS(EXPECT_SAME_SIZE)

  uint32_t most = 0;
  uint32_t least = 0;
  const ge::Shape padded({2, 5, 32, 27});
  GetLayerNormMaxMinTmpSize(padded, 4, false, most, least);
  EXPECT(least >= 32 * 4 && most == 10 * least);
  optiling::LayerNormTiling norm;
  GetLayerNormNDTilingInfo(padded, least, 4, false, norm);
  const auto rows = AsKernelSees<tiling::LayerNormTiling>(norm);
  EXPECT(rows.bLength == 2 && rows.sLength == 5 && rows.hLength == 32 && rows.originalHLength == 27);
  GetLayerNormMaxMinTmpSize(ge::Shape({192, 32}), 4, true, true, false, most, least);
  EXPECT(most == 256 && least == most);

  const ge::Shape scores({7, 64});
  tiling::SoftMaxTiling flash;
  SoftMaxFlashV2TilingFunc(scores, 2, 4, 3 * GetSoftMaxFlashV2MinTmpSize(scores, 2, 4, true), flash, true);
  EXPECT(flash.srcSize == 448 && flash.outMaxK == 8 && flash.splitM == 3 && flash.rangeM == 2 && flash.tailM == 1);

  tiling::ConfusionTransposeTiling transpose;
  GetTransposeTilingInfo(scores, 0, 2, 7, transpose);
  EXPECT(transpose.param0 == 1 && transpose.param1 == 1 && transpose.param2 == 7 && transpose.param3 == 64);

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
  std::puts("passed");
}
