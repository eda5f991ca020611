// Its output says what tiling finds at each index: the length of that tensor, or -1 for null.
#include "../op_kernel/census_tiling.h"
#include "register/op_def_registry.h"
#include "register/op_impl_registry.h"

namespace {

int32_t LengthOf(const gert::StorageShape* shape) { return shape != nullptr ? shape->GetStorageShape().GetDim(0) : -1; }

ge::graphStatus TileCensus(gert::TilingContext* context) {
  int32_t* lengths = context->GetTilingData<CensusTiling>()->lengths;
  for (size_t index = 0; index < 3; ++index) {
    const gert::StorageShape* shape = context->GetInputShape(index);
    if ((shape == nullptr) != (context->GetInputDesc(index) == nullptr)) return ge::GRAPH_FAILED;
    lengths[index] = LengthOf(shape);
  }
  lengths[3] = LengthOf(context->GetOptionalInputShape(1));
  lengths[4] = LengthOf(context->GetRequiredInputShape(2));
  return context->SetBlockDim(1);
}

ge::graphStatus InferCensus(gert::InferShapeContext* context) {
  *context->GetOutputShape(0) = gert::Shape({kCensusLength});
  return ge::GRAPH_SUCCESS;
}

}  // namespace

namespace ops {

class Census : public OpDef {
 public:
  explicit Census(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Input("bias").ParamType(OPTIONAL).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Input("state").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Output("y").DataType({ge::DT_INT32}).Format({ge::FORMAT_ND});
    AICore().SetTiling(TileCensus).AddConfig("ascend910b");
  }
};
OP_ADD(Census);
IMPL_OP_INFERSHAPE(Census).InferShape(InferCensus);

}  // namespace ops
