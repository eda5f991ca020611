// Steps that hand-written aclnn layers put around their kernels. They run natively, and not as Ascend C.
//
// Each returns `x` itself where nothing needs doing, and null if it fails or is given null.
#pragma once

#include "asctwin/opdev/executor.h"

namespace l0op {

const aclTensor* Contiguous(const aclTensor* x, aclOpExecutor* executor);
// Copies into `y`, which may have gaps. Where it can, the step that makes `x` writes straight into `y` instead.
const aclTensor* ViewCopy(const aclTensor* x, const aclTensor* y, aclOpExecutor* executor);
// Converts as PyTorch does. A float that no 64-bit integer can hold saturates first, and NaN becomes 0.
const aclTensor* Cast(const aclTensor* x, op::DataType type, aclOpExecutor* executor);
// One dimension may be -1.
const aclTensor* Reshape(const aclTensor* x, const op::Shape& shape, aclOpExecutor* executor);
const aclTensor* Reshape(const aclTensor* x, const aclIntArray* shape, aclOpExecutor* executor);
const aclTensor* BroadcastTo(const aclTensor* x, const aclIntArray* shape, aclOpExecutor* executor);
const aclTensor* Transpose(const aclTensor* x, const aclIntArray* axes, aclOpExecutor* executor);

}  // namespace l0op
