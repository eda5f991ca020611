// asctwin's own. The vendor's Nonzero learns its count on the device, too late for the first phase to plan with.
#pragma once

#include "asctwin/opdev/api.h"

namespace l0op {

// For each axis of `mask`, an int64 tensor of where along it the elements that are not 0 lie, in row-major order.
// The mask is read now, so it must not be the result of an earlier step. Null if it fails or is given null.
const aclTensorList* TrueCoordinates(const aclTensor* mask, aclOpExecutor* executor);

}  // namespace l0op
