// y is the first `count` elements of x, plus a step or times it.
#include "register/op_def_registry.h"
#include "register/tilingdata_base.h"

namespace optiling {

BEGIN_TILING_DATA_DEF(StepTiling)
TILING_DATA_FIELD_DEF(uint32_t, perCore);
TILING_DATA_FIELD_DEF(float, step);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(UnitTested, StepTiling)

static ge::graphStatus Parse(gert::TilingParseContext* context) {
  *context->GetCompiledInfo<uint32_t>() = platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetCoreNumAiv();
  return ge::GRAPH_SUCCESS;
}

static ge::graphStatus Tile(gert::TilingContext* context) {
  const uint32_t cores = *context->GetCompileInfo<uint32_t>();
  size_t* workspaces = context->GetWorkspaceSizes(1);
  if (workspaces == nullptr) return ge::GRAPH_FAILED;
  workspaces[0] = 32 * cores;
  StepTiling tiling;
  tiling.set_perCore(context->GetOutputShape(0)->GetStorageShape().GetShapeSize() / cores);
  tiling.set_step(*context->GetAttrs()->GetFloat(0));
  tiling.SaveToBuffer(context->GetRawTilingData()->GetData(), context->GetRawTilingData()->GetCapacity());
  context->GetRawTilingData()->SetDataSize(tiling.GetDataSize());
  context->SetTilingKey(std::strcmp(context->GetAttrs()->GetStr(1), "add") == 0 ? 1 : 2);
  return context->SetBlockDim(cores);
}

static ge::graphStatus InferShape(gert::InferShapeContext* context) {
  *context->GetOutputShape(0) = {*context->GetInputTensor(1)->GetData<int64_t>()};
  return ge::GRAPH_SUCCESS;
}

IMPL_OP(UnitTested).Tiling(Tile).TilingParse<uint32_t>(Parse).InferOutDataTypeSameWithFirstInput();

}  // namespace optiling

namespace ops {

class UnitTested : public OpDef {
 public:
  explicit UnitTested(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_FLOAT});
    Input("count").DataType({ge::DT_INT64}).ValueDepend(REQUIRED);
    Output("y").DataType({ge::DT_FLOAT});
    Attr("step").Float();
    Attr("mode").String();
    SetInferShape(optiling::InferShape);
    AICore().AddConfig("ascend910b");
  }
};
OP_ADD(UnitTested);

}  // namespace ops
