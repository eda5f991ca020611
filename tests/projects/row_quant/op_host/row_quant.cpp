// Normalises each row by its root mean square, and quantises it to int8 with a scale of its own.
#include "register/op_def_registry.h"

namespace {

constexpr int64_t kLongestRow = 8192;

ge::graphStatus InferShape(gert::InferShapeContext* context) {
  *context->GetOutputShape(0) = *context->GetInputShape(0);
  *context->GetOutputShape(1) = {context->GetInputShape(0)->GetDim(0)};
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus Tile(gert::TilingContext* context) {
  const gert::Shape& x = context->GetInputShape(0)->GetStorageShape();
  if (x.GetDimNum() != 2 || x[0] == 0 || x[1] == 0 || x[1] > kLongestRow) return ge::GRAPH_FAILED;
  *context->GetTilingData<std::array<int64_t, 2>>() = {x[0], x[1]};
  context->GetWorkspaceSizes(1)[0] = 0;
  return x[0] > 512 ? ge::GRAPH_FAILED : context->SetBlockDim(std::min<int64_t>(x[0], 2));
}

}  // namespace

namespace ops {

class RowQuant : public OpDef {
 public:
  explicit RowQuant(const char* name) : OpDef(name) {
    Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT16}).FormatList({ge::FORMAT_ND});
    Output("y").ParamType(REQUIRED).DataType({ge::DT_INT8}).FormatList({ge::FORMAT_ND});
    Output("scale").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).FormatList({ge::FORMAT_ND});
    SetInferShape(InferShape);
    AICore().SetTiling(Tile).AddConfig("ascend910b");
  }
};

OP_ADD(RowQuant);

}  // namespace ops
