// y = scale * x, where scale is one number, though nothing here says so. It has no infershape either.
#include <unistd.h>

#include "../op_kernel/defects_tiling.h"
#include "op_common/op_host/util/math_util.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

namespace {

ge::graphStatus Tile(gert::TilingContext* context) {
  using Ops::Base::CeilAlign;
  using Ops::Base::CeilDiv;
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  uint64_t ubBytes = 0;
  platform.GetCoreMemSize(platform_ascendc::CoreMemType::UB, ubBytes);
  const uint64_t cores = platform.GetCoreNumAiv();
  const gert::Shape& shape = context->GetInputShape(0)->GetStorageShape();
  OP_CHECK_IF(shape.GetDimNum() > 2, OP_LOGE(context, "x may have two axes at most"), return ge::GRAPH_FAILED);

  auto& [count, perCore, perTile, defect] = *context->GetTilingData<DefectsTiling>();
  defect = static_cast<Defect>(*context->GetAttrs()->GetInt(0));
  count = shape.GetShapeSize();
  perCore = CeilAlign<uint64_t>(CeilDiv(count, cores), 64);
  const bool isLong = perCore * 2 * sizeof(float) > ubBytes;
  perTile = Ops::Base::FloorAlign<uint64_t>(ubBytes / 2 / sizeof(float), 64);
  if (defect == Defect::OvercommitsTheUb) perTile = perCore;
  if (defect == Defect::CrashesInTiling && isLong) __builtin_trap();
  if (defect == Defect::HangsInTiling) pause();
  if (defect == Defect::Exits && count > 100) _exit(7);
  context->GetWorkspaceSizes(1)[0] = 0;
  return context->SetBlockDim(defect == Defect::DropsTheRemainder && count > perCore ? count / perCore
                                                                                     : CeilDiv(count, perCore));
}

}  // namespace

namespace ops {

class Defects : public OpDef {
 public:
  explicit Defects(const char* name) : OpDef(name) {
    for (const char* input : {"x", "scale"}) Input(input).DataType({ge::DT_FLOAT}).FormatList({ge::FORMAT_ND});
    Output("y").DataType({ge::DT_FLOAT}).FormatList({ge::FORMAT_ND});
    Attr("defect").AttrType(OPTIONAL).Int(0);
    AICore().SetTiling(Tile).AddConfig("ascend910b");
  }
};

OP_ADD(Defects);

}  // namespace ops
