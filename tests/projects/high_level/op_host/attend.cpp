// Attend gives the SoftMax of the RmsNorm of each row, with tiling from the library.
#include "register/op_def_registry.h"
#include "tiling/tiling_api.h"

namespace optiling {

BEGIN_TILING_DATA_DEF(AttendTiling)
TILING_DATA_FIELD_DEF(uint32_t, spareBytes);
TILING_DATA_FIELD_DEF_STRUCT(RmsNormTiling, norm);
TILING_DATA_FIELD_DEF_STRUCT(SoftMaxTiling, softMax);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Attend, AttendTiling)

static ge::graphStatus Tile(gert::TilingContext* context) {
  const gert::Shape& x = context->GetInputShape(0)->GetStorageShape();
  const ge::Shape shape({x.GetDim(0), x.GetDim(1), x.GetDim(2)});
  uint32_t most = 0;
  uint32_t least = 0;
  AttendTiling tiling;
  if (!AscendC::GetRmsNormMaxMinTmpSize(shape, sizeof(float), most, least) ||
      !AscendC::GetRmsNormTilingInfo(shape, shape, least, sizeof(float), tiling.norm))
    return ge::GRAPH_FAILED;
  tiling.set_spareBytes(std::max(least, AscendC::GetSoftMaxMinTmpSize(shape, sizeof(float), false)));
  AscendC::SoftMaxTilingFunc(shape, sizeof(float), tiling.get_spareBytes(), tiling.softMax);
  tiling.SaveToBuffer(context->GetRawTilingData()->GetData(), context->GetRawTilingData()->GetCapacity());
  context->GetRawTilingData()->SetDataSize(tiling.GetDataSize());
  return context->SetBlockDim(1);
}

}  // namespace optiling

namespace ops {

class Attend : public OpDef {
 public:
  explicit Attend(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_FLOAT});
    Input("gamma").DataType({ge::DT_FLOAT});
    Output("y").Follow("x");
    AICore().SetTiling(optiling::Tile).AddConfig("ascend910b");
  }
};

OP_ADD(Attend);

}  // namespace ops
