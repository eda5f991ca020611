// The operator's prototype, its output's shape, and how its work is split.
#include "../op_kernel/my_operator_tiling_data.h"
#include "op_common/log/log.h"
#include "op_common/op_host/util/math_util.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

namespace {

ge::graphStatus InferShape(gert::InferShapeContext* context) {
  *context->GetOutputShape(0) = *context->GetInputShape(0);
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus Tile(gert::TilingContext* context) {
  using Ops::Base::CeilAlign;
  using Ops::Base::CeilDiv;
  // Whole repeats of any type, so that every tile starts on a block.
  constexpr uint64_t kUnit = 128;
  // The kernel has five buffers of at most a float for each element.
  constexpr uint64_t kBytesPerElement = 5 * sizeof(float);

  const gert::Shape& x = context->GetInputShape(0)->GetStorageShape();
  const gert::Shape& y = context->GetOutputShape(0)->GetStorageShape();
  OP_CHECK_IF(x != y,
              OP_LOGE(context, "y must have the shape of x, with %ld elements, but has another with %ld",
                      x.GetShapeSize(), y.GetShapeSize()),
              return ge::GRAPH_FAILED);

  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  uint64_t ubBytes = 0;
  platform.GetCoreMemSize(platform_ascendc::CoreMemType::UB, ubBytes);

  auto* tiling = context->GetTilingData<MyOperatorTilingData>();
  tiling->count = x.GetShapeSize();
  tiling->perCore = CeilAlign(CeilDiv<uint64_t>(tiling->count, platform.GetCoreNumAiv()), kUnit);
  tiling->perTile = Ops::Base::FloorAlign(ubBytes / kBytesPerElement, kUnit);
  tiling->alpha = *context->GetAttrs()->GetFloat(0);
  context->GetWorkspaceSizes(1)[0] = 0;
  return context->SetBlockDim(CeilDiv(tiling->count, tiling->perCore));
}

}  // namespace

namespace ops {

class MyOperator : public OpDef {
 public:
  explicit MyOperator(const char* name) : OpDef(name) {
    Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_BF16}).FormatList({ge::FORMAT_ND});
    Output("y").ParamType(REQUIRED).DataType({ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_BF16}).FormatList({ge::FORMAT_ND});
    Attr("alpha").AttrType(OPTIONAL).Float(1.0F);
    SetInferShape(InferShape);
    AICore().SetTiling(Tile);
    for (const char* chip : {"ascend910b", "ascend910_93", "ascend950"}) AICore().AddConfig(chip);
  }
};

OP_ADD(MyOperator);

}  // namespace ops
