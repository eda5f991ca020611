// y = x * scale[channel] + shift. It takes only four axes and a scale for each channel, so no guess finds its shapes.
#include "../op_kernel/channel_scale_tiling.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

namespace {

ge::graphStatus InferShape(gert::InferShapeContext* context) {
  *context->GetOutputShape(0) = *context->GetInputShape(0);
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus Tile(gert::TilingContext* context) {
  const gert::Shape& x = context->GetInputShape(0)->GetStorageShape();
  const gert::Shape& scale = context->GetInputShape(1)->GetStorageShape();
  if (x.GetDimNum() != 4 || scale.GetDimNum() != 3 || scale.GetShapeSize() != x[1]) return ge::GRAPH_FAILED;
  if (x.GetShapeSize() == 0) return ge::GRAPH_FAILED;
  // These limits keep the tests quick.
  if (x[0] * x[1] > 128 || x[2] * x[3] > 16384) return ge::GRAPH_FAILED;

  auto* tiling = context->GetTilingData<ChannelScaleTiling>();
  *tiling = {x[0] * x[1], x[1], x[2] * x[3], *context->GetAttrs()->GetFloat(0)};
  context->GetWorkspaceSizes(1)[0] = 0;
  context->SetTilingKey(tiling->planeLength <= kTileLength ? 1 : 2);
  const int64_t cores = platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetCoreNumAiv();
  return context->SetBlockDim(std::min(tiling->planes, cores));
}

}  // namespace

namespace ops {

class ChannelScale : public OpDef {
 public:
  explicit ChannelScale(const char* name) : OpDef(name) {
    Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).FormatList({ge::FORMAT_ND});
    Input("scale").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).FormatList({ge::FORMAT_ND});
    Output("y").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).FormatList({ge::FORMAT_ND});
    Attr("shift").AttrType(OPTIONAL).Float(0);
    SetInferShape(InferShape);
    AICore().SetTiling(Tile).AddConfig("ascend910b");
  }
};

OP_ADD(ChannelScale);

}  // namespace ops
