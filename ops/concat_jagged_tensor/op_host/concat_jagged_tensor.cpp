#include "op_host/jagged.h"

namespace library {
namespace {

ge::graphStatus InferShape(gert::InferShapeContext* context) {
  const JaggedLayout layout(context->GetAttrs());
  if (layout.Check(context, context->GetComputeNodeInputNum()) != ge::GRAPH_SUCCESS) return ge::GRAPH_FAILED;
  const gert::Shape& a = *context->GetInputShape(0);
  const gert::Shape& b = *context->GetInputShape(1);
  gert::Shape& result = *context->GetOutputShape(0);
  result = {a.GetDim(0) + b.GetDim(0), a.GetDim(1)};
  return CheckJaggedShapes(context, layout, {a, b}, result);
}

ge::graphStatus Tile(gert::TilingContext* context) {
  const JaggedLayout layout(context->GetAttrs());
  if (layout.Check(context, context->GetComputeNodeInputNum()) != ge::GRAPH_SUCCESS) return ge::GRAPH_FAILED;
  const gert::Shape& a = InputShape(context, 0);
  const gert::Shape& b = InputShape(context, 1);
  const gert::Shape& result = OutputShape(context, 0);
  if (CheckJaggedShapes(context, layout, {a, b}, result) != ge::GRAPH_SUCCESS) return ge::GRAPH_FAILED;
  REQUIRE(result[0] == a[0] + b[0], "the result must have the %ld + %ld rows of the two tensors, but has %ld", a[0],
          b[0], result[0]);
  TileJagged(context, layout, {result[0] - layout.UsedRows(0) - layout.UsedRows(1), 0});
  return ge::GRAPH_SUCCESS;
}

}  // namespace
}  // namespace library

namespace ops {

class ConcatJaggedTensor : public library::JaggedOp {
 public:
  explicit ConcatJaggedTensor(const char* name) : JaggedOp(name, "nPrefixFromRight") {
    Declare(Input("values"), DYNAMIC);
    Declare(Output("result"), REQUIRED);
    SetInferShape(library::InferShape);
    library::Serve(AICore(), library::Tile);
  }
};

OP_ADD(ConcatJaggedTensor);

}  // namespace ops
