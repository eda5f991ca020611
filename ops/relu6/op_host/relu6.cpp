#include "op_host/elementwise.h"

namespace ops {

class Relu6 : public library::ElementwiseOp {
 public:
  explicit Relu6(const char* name)
      : ElementwiseOp(name, {"x"}, "y", {ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_BF16, ge::DT_INT32}) {}
};

OP_ADD(Relu6);

}  // namespace ops
