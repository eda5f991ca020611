#include "op_host/elementwise.h"

namespace ops {

class FastGeluV2 : public library::ElementwiseOp {
 public:
  explicit FastGeluV2(const char* name) : ElementwiseOp(name, {"x"}, "y") {}
};

OP_ADD(FastGeluV2);

}  // namespace ops
