#pragma once

#include "aclnnop/aclnn_index_fill_tensor.h"
