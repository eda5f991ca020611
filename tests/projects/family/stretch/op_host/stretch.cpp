// Stretch multiplies a row, which may have gaps, by a factor. Its tiling is in the folder of Rows.
#include "../op_graph/stretch_proto.h"
#include "op_common/op_host/infershape_elewise_util.h"
#include "register/op_def_registry.h"

namespace ops {

class Stretch : public OpDef {
 public:
  explicit Stretch(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_FLOAT}).IgnoreContiguous();
    Output("y").DataType({ge::DT_FLOAT});
    SetInferShape(Ops::Base::InferShape4Elewise);
    AICore().AddConfig("ascend910b");
  }
};

OP_ADD(Stretch);

}  // namespace ops
