// Another operator's l0op function, which the project beside this one borrows.
#pragma once

#include "opdev/op_executor.h"

namespace l0op {

const aclTensor* Twice(const aclTensor* x, aclOpExecutor* executor);
// Nothing defines this one.
const aclTensor* Thrice(const aclTensor* x, aclOpExecutor* executor);

}  // namespace l0op
