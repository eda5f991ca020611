// Two operators that only move bytes, so that their results show how tensors are laid out for a kernel.
#include "../op_kernel/layouts_tiling.h"
#include "register/op_def_registry.h"

namespace {

ge::graphStatus Tile(gert::TilingContext* context) {
  const int64_t elements = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
  const int64_t bytes = ge::GetSizeInBytes(elements, context->GetInputDesc(0)->GetDataType());
  const int64_t parts = context->GetAttrs()->GetAttrNum() != 0 ? *context->GetAttrs()->GetInt(0) : 1;
  if (bytes == 0 || bytes > 8192 || parts < 1 || bytes % parts != 0) return ge::GRAPH_FAILED;
  *context->GetTilingData<LayoutsTiling>() = {parts, bytes / parts};
  return context->SetBlockDim(1);
}

ge::graphStatus InferRows(gert::InferShapeContext* context) {
  const gert::Shape& x = *context->GetInputShape(0);
  if (x.GetDimNum() != 2 || x[0] != *context->GetAttrs()->GetInt(0)) return ge::GRAPH_FAILED;
  for (size_t row = 0; row < context->GetComputeNodeOutputNum(); ++row) *context->GetOutputShape(row) = {x[1]};
  return ge::GRAPH_SUCCESS;
}

}  // namespace

namespace ops {

// The storage of y becomes that of x.
class Relay : public OpDef {
 public:
  explicit Relay(const char* name) : OpDef(name) {
    using namespace ge;
    constexpr Format kNz = FORMAT_FRACTAL_NZ;
    Input("x").DataType({DT_FLOAT16, DT_INT8, DT_INT8, DT_INT4}).Format({kNz, kNz, FORMAT_ND, kNz});
    Output("y")
        .DataType({DT_FLOAT16, DT_INT8, DT_INT8, DT_INT4})
        .Format({kNz, FORMAT_ND, kNz, FORMAT_ND})
        .Follow("x", FollowType::SHAPE);
    AICore().SetTiling(Tile).AddConfig("ascend910b");
  }
};
OP_ADD(Relay);

// Each row of x becomes a tensor of the list y.
class Unstack : public OpDef {
 public:
  explicit Unstack(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_INT32});
    Output("y").ParamType(DYNAMIC).DataType({ge::DT_INT32});
    Attr("num").Int();
    SetInferShape(InferRows);
    AICore().SetTiling(Tile).AddConfig("ascend910b");
  }
};
OP_ADD(Unstack);

}  // namespace ops
