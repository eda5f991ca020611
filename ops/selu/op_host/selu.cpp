#include "op_host/elementwise.h"

namespace ops {

class Selu : public library::ElementwiseOp {
 public:
  explicit Selu(const char* name)
      : ElementwiseOp(name, {"x"}, "y", {ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_BF16, ge::DT_INT32, ge::DT_INT8}) {}
};

OP_ADD(Selu);

}  // namespace ops
