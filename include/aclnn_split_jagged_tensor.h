#pragma once

#include "aclnnop/aclnn_split_jagged_tensor.h"
