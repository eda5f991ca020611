#include "op_host/jagged.h"

namespace library {
namespace {

// The smallest outputs that will do. As concat's backward, the operator is given longer ones.
ge::graphStatus InferShape(gert::InferShapeContext* context) {
  const JaggedLayout layout(context->GetAttrs());
  if (layout.Check(context, context->GetComputeNodeOutputNum()) != ge::GRAPH_SUCCESS) return ge::GRAPH_FAILED;
  const gert::Shape& values = *context->GetInputShape(0);
  REQUIRE(values.GetDimNum() == 2, "values must have rank 2, but is %s", ToString(values).c_str());
  for (int part = 0; part < kParts; ++part) *context->GetOutputShape(part) = {layout.UsedRows(part), values[1]};
  return CheckJaggedShapes(context, layout, {*context->GetOutputShape(0), *context->GetOutputShape(1)}, values);
}

ge::graphStatus Tile(gert::TilingContext* context) {
  const JaggedLayout layout(context->GetAttrs());
  if (layout.Check(context, context->GetComputeNodeOutputNum()) != ge::GRAPH_SUCCESS) return ge::GRAPH_FAILED;
  const gert::Shape& a = OutputShape(context, 0);
  const gert::Shape& b = OutputShape(context, 1);
  if (CheckJaggedShapes(context, layout, {a, b}, InputShape(context, 0)) != ge::GRAPH_SUCCESS) return ge::GRAPH_FAILED;
  TileJagged(context, layout, {a[0] - layout.UsedRows(0), b[0] - layout.UsedRows(1)});
  return ge::GRAPH_SUCCESS;
}

}  // namespace
}  // namespace library

namespace ops {

class SplitJaggedTensor : public library::JaggedOp {
 public:
  explicit SplitJaggedTensor(const char* name) : JaggedOp(name, "nPrefixToRight") {
    Declare(Input("values"), REQUIRED);
    Declare(Output("result"), DYNAMIC);
    SetInferShape(library::InferShape);
    library::Serve(AICore(), library::Tile);
  }
};

OP_ADD(SplitJaggedTensor);

}  // namespace ops
