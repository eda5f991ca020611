#pragma once

#include "aclnnop/aclnn_celu.h"
