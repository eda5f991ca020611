// Steps of hand-written aclnn layers that pick elements by their positions. They are kept apart from the others, since
// repositories have functions of these names, with default arguments of their own.
#pragma once

#include "asctwin/opdev/l0op.h"

namespace l0op {

const aclTensor* GatherElements(const aclTensor* x, int64_t axis, const aclTensor* indices, aclOpExecutor* executor);
// Takes whole slices along `axis`.
const aclTensor* GatherV2(const aclTensor* x, int64_t axis, const aclTensor* indices, aclOpExecutor* executor,
                          int batchDims = 0, bool negativeIndexSupport = false);
// The mode is "constant", "reflect" or "edge". `paddings` is on the host, and has each axis's two counts side by side
// if `paddingsContiguous`, and otherwise all that go before first.
const aclTensor* PadV3(const aclTensor* x, const aclTensor* paddings, const aclTensor* value, const std::string& mode,
                       bool paddingsContiguous, aclOpExecutor* executor);

}  // namespace l0op
