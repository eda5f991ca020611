// One operator for each kind of parameter: optional input, in-place, list, and optional output with a workspace.
#include "../op_kernel/count_tiling.h"
#include "../op_kernel/shift_key.h"
#include "register/op_def_registry.h"
#include "register/op_impl_registry.h"
#include "tiling/platform/platform_ascendc.h"

namespace {

ge::graphStatus TileOnOneCore(gert::TilingContext* context) {
  context->GetTilingData<CountTiling>()->count = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
  return context->SetBlockDim(1);
}

ge::graphStatus TileShift(gert::TilingContext* context) {
  const ge::DataType type = context->GetInputDesc(0)->GetDataType();
  ASCENDC_TPL_SEL_PARAM(context, static_cast<uint32_t>(type), type == ge::DT_FLOAT ? 10 : 300);
  return TileOnOneCore(context);
}

ge::graphStatus InferEach(gert::InferShapeContext* context) {
  for (size_t i = 0; i < context->GetComputeNodeOutputNum(); ++i)
    *context->GetOutputShape(i) = *context->GetDynamicInputShape(0, i);
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus InferTotal(gert::InferShapeContext* context) {
  *context->GetOutputShape(0) = gert::Shape();
  if (gert::Shape* rows = context->GetOutputShape(1)) *rows = gert::Shape({context->GetInputShape(0)->GetDim(0)});
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus TileTotal(gert::TilingContext* context) {
  const gert::Shape& x = context->GetInputShape(0)->GetStorageShape();
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  context->GetTilingData<CountTiling>()->count = x.GetDim(1);
  context->GetWorkspaceSizes(1)[0] = platform.GetLibApiWorkSpaceSize() + x.GetDim(0) * sizeof(float);
  context->SetScheduleMode(1);
  return context->SetBlockDim(x.GetDim(0));
}

}  // namespace

namespace ops {

class Shift : public OpDef {
 public:
  explicit Shift(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_FLOAT, ge::DT_INT32}).FormatList({ge::FORMAT_ND});
    Input("bias").ParamType(OPTIONAL).DataType({ge::DT_FLOAT, ge::DT_INT32}).FormatList({ge::FORMAT_ND});
    Output("y").Follow("x");
    AICore().SetTiling(TileShift).AddConfig("ascend910b");
  }
};
OP_ADD(Shift);

class Increment : public OpDef {
 public:
  explicit Increment(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Output("x").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    AICore().SetTiling(TileOnOneCore).AddConfig("ascend910b");
  }
};
OP_ADD(Increment);

class DoubleEach : public OpDef {
 public:
  explicit DoubleEach(const char* name) : OpDef(name) {
    Input("x").ParamType(DYNAMIC).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Output("y").ParamType(DYNAMIC).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    SetInferShape(InferEach);
    AICore().SetTiling(TileOnOneCore).AddConfig("ascend910b");
  }
};
OP_ADD(DoubleEach);

class Total : public OpDef {
 public:
  explicit Total(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Output("sum").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Output("rows").ParamType(OPTIONAL).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    AICore().AddConfig("ascend910b");
  }
};
OP_ADD(Total);
IMPL_OP_INFERSHAPE(Total).InferShape(InferTotal);
IMPL_OP_OPTILING(Total).Tiling(TileTotal);

}  // namespace ops
