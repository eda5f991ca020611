#pragma once

#include "aclnnop/aclnn_fast_gelu_v2.h"
