#pragma once

#include "aclnnop/aclnn_relu6.h"
