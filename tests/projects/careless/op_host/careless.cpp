// y = factor[0] * x, but for the slip that an attribute names. A comment marks the line that each must be blamed on.
#include "../op_kernel/careless_tiling.h"
#include "register/op_def_registry.h"

namespace {

// Where a slip puts what it has read.
volatile double sink;

void ReadCarelessly(const gert::TilingContext* context, Slip slip) {
  const gert::RuntimeAttrs& attributes = *context->GetAttrs();
  const gert::Tensor& x = *context->GetInputTensor(0);
  using Int32s = gert::TypedContinuousVector<int32_t>;
  if (slip == Slip::ReadsValues) sink = x.GetData<float>()[1];                               // ReadsValues
  if (slip == Slip::TriesForValues) sink = x.GetData<float>() != nullptr ? 1 : 0;            // TriesForValues
  if (slip == Slip::IntAsFloat) sink = *attributes.GetFloat(1);                              // IntAsFloat
  if (slip == Slip::IntAsBool) sink = attributes.GetBool(1) != nullptr ? 2 : 0;              // IntAsBool
  if (slip == Slip::NarrowInt) sink = *attributes.GetAttrPointer<int32_t>(1);                // NarrowInt
  if (slip == Slip::ListOfInt32) sink = attributes.GetAttrPointer<Int32s>(2)->GetData()[1];  // ListOfInt32
}

ge::graphStatus Tile(gert::TilingContext* context) {
  auto* tiling = context->GetTilingData<CarelessTiling>();
  const Slip slip = tiling->slip = *context->GetAttrs()->GetAttrPointer<Slip>(0);
  ReadCarelessly(context, slip);
  tiling->count = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
  if (slip == Slip::DividesByCount && tiling->count == 0) __builtin_trap();  // DividesByCount
  tiling->offset = 0;
  if (slip != Slip::LeavesScaleUnset) tiling->scale = *context->GetInputTensor(1)->GetData<float>();
  if (slip == Slip::SavesTooLittle) context->GetRawTilingData()->SetDataSize(offsetof(CarelessTiling, scale));
  context->GetWorkspaceSizes(1)[0] = (16 << 20) + 256;
  return context->SetBlockDim(1);
}

IMPL_OP_OPTILING(Careless).Tiling(Tile).TilingInputsDataDependency({1});

}  // namespace

namespace ops {

class Careless : public OpDef {
 public:
  explicit Careless(const char* name) : OpDef(name) {
    for (const char* input : {"x", "factor"}) Input(input).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Output("y").Follow("x");
    Attr("slip").AttrType(OPTIONAL).Int(0);
    Attr("large").AttrType(OPTIONAL).Int((int64_t{1} << 40) + 1);
    Attr("axes").AttrType(OPTIONAL).ListInt({1, 2});
    AICore().AddConfig("ascend910b");
  }
};
OP_ADD(Careless);

}  // namespace ops
