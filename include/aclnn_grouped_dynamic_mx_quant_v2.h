#pragma once

#include "aclnnop/aclnn_grouped_dynamic_mx_quant_v2.h"
