#include "../op_kernel/mx_tiling.h"
#include "op_host/tiling.h"

namespace library {
namespace {

enum Attributes { kRoundMode, kDstType, kBlocksize, kScaleAlg, kDstTypeMax };

template <class Context>
ge::graphStatus CheckAttributes(const Context* context) {
  const gert::RuntimeAttrs* attributes = context->GetAttrs();
  const int64_t type = *attributes->GetInt(kDstType);
  REQUIRE(type != ge::DT_FLOAT4_E2M1 && type != ge::DT_FLOAT4_E1M2,
          "4-bit outputs are not supported, but dst_type is %ld (%s)", type,
          type == ge::DT_FLOAT4_E2M1 ? "float4_e2m1" : "float4_e1m2");
  REQUIRE(type == ge::DT_FLOAT8_E5M2 || type == ge::DT_FLOAT8_E4M3FN,
          "dst_type must be 35 (float8_e5m2) or 36 (float8_e4m3fn), but is %ld", type);
  const char* mode = attributes->GetStr(kRoundMode);
  REQUIRE(std::strcmp(mode, "rint") == 0, "round_mode must be \"rint\" for 8-bit outputs, but is \"%s\"", mode);
  const int64_t blocksize = *attributes->GetInt(kBlocksize);
  REQUIRE(blocksize == kBlockRows, "blocksize must be %u, but is %ld", kBlockRows, blocksize);
  const int64_t algorithm = *attributes->GetInt(kScaleAlg);
  REQUIRE(algorithm == 0 || algorithm == 1, "scale_alg must be 0 or 1 for 8-bit outputs, but is %ld", algorithm);
  const float typeMax = *attributes->GetFloat(kDstTypeMax);
  REQUIRE(typeMax == 0, "dst_type_max must be 0 for 8-bit outputs, but is %g", typeMax);
  return ge::GRAPH_SUCCESS;
}

template <class Context>
ge::graphStatus FindScaleShape(const Context* context, const gert::Shape& x, const gert::Shape& groupIndex,
                               gert::Shape& scales) {
  REQUIRE(x.GetDimNum() == 2, "x must have rank 2, but is %s", ToString(x).c_str());
  REQUIRE(groupIndex.GetDimNum() == 1 && groupIndex[0] != 0,
          "group_index must have rank 1 and at least one group, but is %s", ToString(groupIndex).c_str());
  scales = {x[0] / kPairRows + groupIndex[0], x[1], 2};
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus InferShape(gert::InferShapeContext* context) {
  *context->GetOutputShape(0) = *context->GetInputShape(0);
  return FindScaleShape(context, *context->GetInputShape(0), *context->GetInputShape(1), *context->GetOutputShape(1));
}

ge::graphStatus InferTypes(gert::InferDataTypeContext* context) {
  if (CheckAttributes(context) != ge::GRAPH_SUCCESS) return ge::GRAPH_FAILED;
  context->SetOutputDataType(0, static_cast<ge::DataType>(*context->GetAttrs()->GetInt(kDstType)));
  return context->SetOutputDataType(1, ge::DT_FLOAT8_E8M0);
}

ge::graphStatus CheckArguments(const gert::TilingContext* context) {
  if (CheckAttributes(context) != ge::GRAPH_SUCCESS) return ge::GRAPH_FAILED;
  const int64_t wanted = *context->GetAttrs()->GetInt(kDstType);
  const ge::DataType type = context->GetOutputDesc(0)->GetDataType();
  REQUIRE(type == wanted, "y must have the type that dst_type %ld names, but is %s", wanted, ToString(type).c_str());

  const gert::Shape& x = InputShape(context, 0);
  gert::Shape scales;
  if (FindScaleShape(context, x, InputShape(context, 1), scales) != ge::GRAPH_SUCCESS) return ge::GRAPH_FAILED;
  REQUIRE(OutputShape(context, 0) == x, "y must be %s like x, but is %s", ToString(x).c_str(),
          ToString(OutputShape(context, 0)).c_str());
  REQUIRE(OutputShape(context, 1) == scales, "mxscale must be [rows / 64 + groups, columns, 2] = %s, but is %s",
          ToString(scales).c_str(), ToString(OutputShape(context, 1)).c_str());
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus Tile(gert::TilingContext* context) {
  if (CheckArguments(context) != ge::GRAPH_SUCCESS) return ge::GRAPH_FAILED;
  auto* tiling = context->GetTilingData<MxTiling>();
  tiling->rows = InputShape(context, 0)[0];
  tiling->columns = InputShape(context, 0)[1];
  tiling->groups = InputShape(context, 1)[0];
  tiling->roundsScaleUp = *context->GetAttrs()->GetInt(kScaleAlg) == 1;

  // Two buffers each for a block of x, a block of y and a pair of scales.
  constexpr int64_t kUbBytesPerColumn = 2 * (kBlockRows * (sizeof(uint16_t) + sizeof(uint8_t)) + 2);
  const auto widest = FloorAlign<int64_t>(Ops::Base::GetUbSize(context) / kUbBytesPerColumn, kRegisterColumns);
  const int64_t cores = Ops::Base::GetAivCoreNum(context);
  const int64_t scaleRows = OutputShape(context, 1)[0];
  // Strips are of about one width: as wide as fit, unless that leaves cores idle.
  const int64_t wanted = std::max(CeilDiv(tiling->columns, widest), CeilDiv(cores, scaleRows));
  tiling->stripColumns = CeilAlign<int64_t>(std::max<int64_t>(CeilDiv(tiling->columns, wanted), 1), kRegisterColumns);
  tiling->strips = CeilDiv<int64_t>(tiling->columns, tiling->stripColumns);
  tiling->tasks = scaleRows * tiling->strips;

  context->SetBlockDim(std::clamp<int64_t>(tiling->tasks, 1, cores));
  context->GetWorkspaceSizes(1)[0] = 0;
  ASCENDC_TPL_SEL_PARAM(context, static_cast<uint32_t>(context->GetInputDesc(0)->GetDataType()),
                        static_cast<uint32_t>(context->GetOutputDesc(0)->GetDataType()));
  return ge::GRAPH_SUCCESS;
}

}  // namespace
}  // namespace library

namespace ops {

class GroupedDynamicMxQuant : public OpDef {
 public:
  explicit GroupedDynamicMxQuant(const char* name) : OpDef(name) {
    Input("x").ParamType(REQUIRED).DataTypeList({ge::DT_FLOAT16, ge::DT_BF16}).FormatList({ge::FORMAT_ND});
    Input("group_index").ParamType(REQUIRED).DataTypeList({ge::DT_INT32}).FormatList({ge::FORMAT_ND});
    Output("y")
        .ParamType(REQUIRED)
        .DataTypeList({ge::DT_FLOAT8_E5M2, ge::DT_FLOAT8_E4M3FN})
        .FormatList({ge::FORMAT_ND});
    Output("mxscale").ParamType(REQUIRED).DataTypeList({ge::DT_FLOAT8_E8M0}).FormatList({ge::FORMAT_ND});
    Attr("round_mode").AttrType(OPTIONAL).String("rint");
    Attr("dst_type").AttrType(OPTIONAL).Int(ge::DT_FLOAT8_E5M2);
    Attr("blocksize").AttrType(OPTIONAL).Int(library::kBlockRows);
    Attr("scale_alg").AttrType(OPTIONAL).Int(0);
    Attr("dst_type_max").AttrType(OPTIONAL).Float(0.0F);
    SetInferShape(library::InferShape).SetInferDataType(library::InferTypes);
    library::Serve(AICore(), library::Tile, {"ascend950"});
  }
};

OP_ADD(GroupedDynamicMxQuant);

}  // namespace ops
