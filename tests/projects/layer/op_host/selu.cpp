// An operator with the name of a built-in one, and another meaning.
#include "../op_kernel/step_tiling.h"
#include "op_common/op_host/util/math_util.h"
#include "register/op_def_registry.h"

namespace {

ge::graphStatus Tile(gert::TilingContext* context) {
  const int64_t count = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
  OP_CHECK_IF(count > 1024, OP_LOGE(context, "%ld elements are too many", count), return ge::GRAPH_FAILED);
  *context->GetTilingData<StepTiling>() = {static_cast<uint32_t>(count), *context->GetAttrs()->GetFloat(0)};
  context->GetWorkspaceSizes(1)[0] = 64;
  return context->SetBlockDim(1);
}

}  // namespace

namespace ops {

class Selu : public OpDef {
 public:
  explicit Selu(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Output("y").Follow("x");
    Attr("step").AttrType(OPTIONAL).Float(100);
    SetInferShape(Ops::Base::InferShape4Elewise);
    AICore().SetTiling(Tile).AddConfig("ascend910b");
  }
};
OP_ADD(Selu);

class Positives : public OpDef {
 public:
  explicit Positives(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Output("y").Follow("x").OutputShapeDependOnCompute();
    Attr("step").AttrType(OPTIONAL).Float(0);
    AICore().SetTiling(Tile).AddConfig("ascend910b");
  }
};
OP_ADD(Positives);

}  // namespace ops
