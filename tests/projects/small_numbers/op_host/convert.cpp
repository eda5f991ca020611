// y = x as another type, by Cast or on the scalar unit.
#include "../op_kernel/convert_tiling.h"
#include "register/op_def_registry.h"

namespace {

ge::graphStatus Tile(gert::TilingContext* context) {
  auto* tiling = context->GetTilingData<ConvertTiling>();
  tiling->count = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
  tiling->byScalars = *context->GetAttrs()->GetBool(0);
  return context->SetBlockDim(1);
}

}  // namespace

namespace ops {

class Convert : public OpDef {
 public:
  explicit Convert(const char* name) : OpDef(name) {
    using namespace ge;
    Input("x").DataType({DT_FLOAT, DT_FLOAT, DT_BF16, DT_FLOAT16, DT_FLOAT8_E4M3FN, DT_FLOAT8_E5M2, DT_FLOAT8_E8M0,
                         DT_FLOAT4_E2M1, DT_INT4});
    Output("y")
        .DataType({DT_FLOAT8_E4M3FN, DT_FLOAT8_E5M2, DT_FLOAT4_E2M1, DT_INT4, DT_FLOAT, DT_FLOAT, DT_FLOAT, DT_BF16,
                   DT_FLOAT16})
        .Follow("x", FollowType::SHAPE);
    Attr("by_scalars").AttrType(OPTIONAL).Bool(false);
    AICore().SetTiling(Tile).AddConfig("ascend950");
  }
};
OP_ADD(Convert);

}  // namespace ops
