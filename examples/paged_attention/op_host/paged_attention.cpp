// Attention of one new token in each sequence, over keys and values that lie in pages of a shared cache.
#include "../op_kernel/paged_attention_tiling.h"
#include "log/log.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"
#include "tiling/tiling_api.h"

namespace {

constexpr int64_t kLargestGroup = 32;
constexpr int64_t kLongestSide = 256;

ge::graphStatus InferShape(gert::InferShapeContext* context) {
  *context->GetOutputShape(0) = *context->GetInputShape(0);
  return ge::GRAPH_SUCCESS;
}

// Both operands are in GM, and the result goes to the UB.
bool TileProduct(const platform_ascendc::PlatformAscendC& platform, int m, int n, int k, bool transposesB,
                 AscendC::tiling::TCubeTiling& tiling) {
  using namespace matmul_tiling;
  MatmulApiTiling tiler(platform);
  tiler.SetAType(TPosition::GM, CubeFormat::ND, DataType::DT_FLOAT16);
  tiler.SetBType(TPosition::GM, CubeFormat::ND, DataType::DT_FLOAT16, transposesB);
  tiler.SetCType(TPosition::VECCALC, CubeFormat::ND, DataType::DT_FLOAT);
  tiler.SetShape(m, n, k);
  tiler.SetOrgShape(m, n, k);
  return tiler.GetTiling(tiling) == 0;
}

bool FillsFractals(int64_t side) { return side > 0 && side <= kLongestSide && side % 16 == 0; }

ge::graphStatus Tile(gert::TilingContext* context) {
  const auto shapeOf = [&](size_t input) { return context->GetInputShape(input)->GetStorageShape(); };
  const gert::Shape query = shapeOf(0), keys = shapeOf(1), table = shapeOf(3), lengths = shapeOf(4);
  OP_CHECK_IF(query.GetDimNum() != 3 || keys.GetDimNum() != 4 || keys != shapeOf(2) || keys[3] != query[2],
              OP_LOGE(context, "query must be [sequences, heads, dim], and both caches [pages, size, kv heads, dim]"),
              return ge::GRAPH_FAILED);
  OP_CHECK_IF(table.GetDimNum() != 2 || table[0] != query[0] || lengths.GetShapeSize() != query[0],
              OP_LOGE(context, "block_table must have a row for each sequence, and lengths a number"),
              return ge::GRAPH_FAILED);
  OP_CHECK_IF(query.GetShapeSize() == 0 || keys.GetShapeSize() == 0 || query[1] % keys[2] != 0 ||
                  query[1] / keys[2] > kLargestGroup,
              OP_LOGE(context, "no tensor may be empty, and each kv head must serve 1 to 32 query heads"),
              return ge::GRAPH_FAILED);
  OP_CHECK_IF(!FillsFractals(keys[1]) || !FillsFractals(keys[3]),
              OP_LOGE(context, "a page's size and a head's must be multiples of 16 up to 256, but are %ld and %ld",
                      keys[1], keys[3]),
              return ge::GRAPH_FAILED);

  PagedAttentionTiling& tiling = *context->GetTilingData<PagedAttentionTiling>();
  tiling.sequences = query[0];
  tiling.kvHeads = keys[2];
  tiling.group = query[1] / keys[2];
  tiling.headDim = keys[3];
  tiling.pageSize = keys[1];
  tiling.pagesPerSequence = table[1];
  tiling.scale = *context->GetAttrs()->GetFloat(0);
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  const auto group = static_cast<int>(tiling.group), dim = static_cast<int>(keys[3]), page = static_cast<int>(keys[1]);
  if (!TileProduct(platform, group, page, dim, true, tiling.scores) ||
      !TileProduct(platform, group, dim, page, false, tiling.values))
    return ge::GRAPH_FAILED;

  // A block has two vector cores, and each hands the weights of one page to the cube core through the workspace.
  const uint32_t blocks = std::min((tiling.sequences * tiling.kvHeads + 1) / 2, platform.GetCoreNumAic());
  context->GetWorkspaceSizes(1)[0] = platform.GetLibApiWorkSpaceSize() + sizeof(uint16_t) * 2 * blocks * group * page;
  return context->SetBlockDim(blocks);
}

}  // namespace

namespace ops {

class PagedAttention : public OpDef {
 public:
  explicit PagedAttention(const char* name) : OpDef(name) {
    for (const char* input : {"query", "key_cache", "value_cache"})
      Input(input).ParamType(REQUIRED).DataType({ge::DT_FLOAT16}).FormatList({ge::FORMAT_ND});
    for (const char* input : {"block_table", "lengths"})
      Input(input).ParamType(REQUIRED).DataType({ge::DT_INT32}).FormatList({ge::FORMAT_ND});
    Output("y").ParamType(REQUIRED).DataType({ge::DT_FLOAT16}).FormatList({ge::FORMAT_ND});
    Attr("scale").AttrType(OPTIONAL).Float(1.0F);
    SetInferShape(InferShape);
    AICore().SetTiling(Tile);
    for (const char* chip : {"ascend910b", "ascend910_93", "ascend950"}) AICore().AddConfig(chip);
  }
};

OP_ADD(PagedAttention);

}  // namespace ops
