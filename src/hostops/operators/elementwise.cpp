#include "hostops/checks.h"
#include "hostops/operators.h"
#include "hostops/strided_iterator.h"
#include "numerics/elements.h"

namespace asctwin::hostops {

void Cast(const Phase& phase, const Tensor& self, ElementType dtype, const Output& out) {
  if (out.type != dtype) throw Error("out must be {}, as dtype says, but is {}", NameOf(dtype), NameOf(out.type));
  RequireType(out, phase.types);
  RequireShape(out, self.shape);
  if (phase.onlyChecks) return;
  CopyElements(out, self);
}

}  // namespace asctwin::hostops
