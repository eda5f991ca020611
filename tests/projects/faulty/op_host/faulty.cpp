// y = 2 * x + 1, but for the fault that an attribute names. A comment marks the line that each must be blamed on.
#include <cstring>
#include <stdexcept>

#include "../op_kernel/faulty_tiling.h"
#include "log/log.h"
#include "register/op_def_registry.h"

namespace {

ge::graphStatus Tile(gert::TilingContext* context) {
  const std::string fault = context->GetAttrs()->GetStr(0);
  if (fault == "refuses") {
    OP_LOGE(context, "%d is too many", 42);  // refuses
    return ge::GRAPH_FAILED;
  }
  if (fault == "fails_silently") return ge::GRAPH_FAILED;
  if (fault == "throws") throw std::runtime_error("out of tiles");
  if (fault == "crashes") return context->SetBlockDim(*context->GetAttrs()->GetInt(5));  // crashes
  auto* tiling = context->GetTilingData<FaultyTiling>();
  std::strncpy(tiling->fault, fault.c_str(), sizeof tiling->fault - 1);
  tiling->count = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
  return context->SetBlockDim(fault == "no_cores" ? 0 : 1);
}

}  // namespace

namespace ops {

class Faulty : public OpDef {
 public:
  explicit Faulty(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Output("y").Follow("x");
    Attr("fault").AttrType(OPTIONAL).String("none");
    AICore().SetTiling(Tile).AddConfig("ascend910b");
  }
};
OP_ADD(Faulty);

}  // namespace ops
