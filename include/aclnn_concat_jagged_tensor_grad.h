#pragma once

#include "aclnnop/aclnn_concat_jagged_tensor_grad.h"
