#include "op_host/elementwise.h"

namespace ops {

class BNLL : public library::ElementwiseOp {
 public:
  explicit BNLL(const char* name) : ElementwiseOp(name, {"x"}, "y") {}
};

OP_ADD(BNLL);

}  // namespace ops
