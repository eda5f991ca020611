#include "op_host/elementwise.h"

namespace ops {

class SoftsignGrad : public library::ElementwiseOp {
 public:
  explicit SoftsignGrad(const char* name) : ElementwiseOp(name, {"gradients", "features"}, "output") {}
};

OP_ADD(SoftsignGrad);

}  // namespace ops
