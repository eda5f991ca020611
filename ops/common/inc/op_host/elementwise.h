// The prototype and tiling of an operator whose tensors all have one shape and type.
#pragma once

#include "op_host/tiling.h"
#include "op_kernel/type_key.h"

namespace library {

inline ge::graphStatus TileElementwise(gert::TilingContext* context) {
  const gert::Shape& shape = OutputShape(context, 0);
  REQUIRE(shape.GetDimNum() <= kMaxRank, "the rank must be at most %zu, but is %zu", kMaxRank, shape.GetDimNum());
  for (size_t i = 0; i < context->GetComputeNodeInputNum(); ++i) {
    REQUIRE(InputShape(context, i) == shape, "all tensors must have one shape, but input %zu is %s and the output %s",
            i, ToString(InputShape(context, i)).c_str(), ToString(shape).c_str());
  }

  const ge::DataType type = context->GetInputDesc(0)->GetDataType();
  auto* tiling = context->GetTilingData<ElementwiseTiling>();
  // There is room for four tensors with two buffers each, or for three narrow ones and the floats to compute in. A
  // selection also takes a float and two bits for each element.
  const uint32_t bytesPerElement = 8 * std::max(ge::GetSizeByDataType(type), 4) + 5;
  tiling->split = SplitOverCores(context, shape.GetShapeSize(), bytesPerElement);
  ASCENDC_TPL_SEL_PARAM(context, static_cast<uint32_t>(type));
  return ge::GRAPH_SUCCESS;
}

class ElementwiseOp : public ops::OpDef {
 public:
  ElementwiseOp(const char* name, std::initializer_list<const char*> inputs, const char* output,
                const std::vector<ge::DataType>& types = {ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_BF16},
                ge::graphStatus (*tiling)(gert::TilingContext*) = TileElementwise)
      : OpDef(name) {
    for (const char* input : inputs) Input(input).ParamType(ops::REQUIRED).DataType(types).FormatList({ge::FORMAT_ND});
    Output(output).ParamType(ops::REQUIRED).DataType(types).FormatList({ge::FORMAT_ND});
    SetInferShape(Ops::Base::InferShape4Elewise);
    Serve(AICore(), tiling);
  }
};

}  // namespace library
