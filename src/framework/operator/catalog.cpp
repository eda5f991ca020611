#include "framework/operator/catalog.h"

#include "asctwin/acl/descriptors.h"
#include "base/error.h"

namespace asctwin {
namespace {

OperatorFinder& Finder() {
  static OperatorFinder& finder = *new OperatorFinder;
  return finder;
}

}  // namespace

std::shared_ptr<const Operator> FindOperator(const std::string& name) {
  if (auto op = Finder() ? Finder()(name) : nullptr) return op;
  throw Error("there is no operator {} in the built-in library or in a package of ASCEND_CUSTOM_OPP_PATH", name)
      .WithCode(ACLNN_ERR_INNER_FIND_KERNEL_ERROR);
}

void SetOperatorFinder(OperatorFinder finder) { Finder() = std::move(finder); }

}  // namespace asctwin
