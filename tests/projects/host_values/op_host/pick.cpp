// Pick gives scale * x[i] + offset for the listed i that are in range, and adds their number to a preset count.
#include "log/log.h"
#include "register/op_def_registry.h"
#include "register/tilingdata_base.h"

namespace optiling {

BEGIN_TILING_DATA_DEF(PickTiling)
TILING_DATA_FIELD_DEF(int64_t, length);
TILING_DATA_FIELD_DEF(int64_t, indexCount);
TILING_DATA_FIELD_DEF(int64_t, firstIndex);
TILING_DATA_FIELD_DEF(float, offset);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Pick, PickTiling)

static ge::graphStatus Tile(gert::TilingContext* context) {
  OP_LOGD("a log line may have nothing but a name");
  PickTiling tiling;
  const gert::Tensor* indices = context->GetInputTensor(1);
  tiling.set_length(context->GetInputTensor(0)->GetShapeSize());
  tiling.set_indexCount(ge::GetSizeInBytes(indices->GetShapeSize(), indices->GetDataType()) / 8);
  tiling.set_firstIndex(indices->GetData<int64_t>()[0]);
  tiling.set_offset(*context->GetAttrs()->GetFloat(0));
  tiling.SaveToBuffer(context->GetRawTilingData()->GetData(), context->GetRawTilingData()->GetCapacity());
  context->GetRawTilingData()->SetDataSize(tiling.GetDataSize());
  context->SetNeedAtomic(true);
  return context->SetBlockDim(1);
}

}  // namespace optiling

namespace ops {

class Pick : public OpDef {
 public:
  explicit Pick(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_FLOAT});
    Input("indices").DataType({ge::DT_INT64}).ValueDepend(REQUIRED);
    Input("scale").Scalar().To("x");
    Attr("offset").AttrType(OPTIONAL).Float(0).Version(1);
    Output("y").DataType({ge::DT_FLOAT}).OutputShapeDependOnCompute();
    Output("count").DataType({ge::DT_INT32}).InitValue(100);
    AICore().SetTiling(optiling::Tile).AddConfig("ascend910_93");
  }
};

OP_ADD(Pick);

}  // namespace ops
