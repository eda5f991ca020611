#pragma once

#include "aclnnop/aclnn_grouped_dynamic_mx_quant.h"
