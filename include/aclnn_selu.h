#pragma once

#include "aclnnop/aclnn_selu.h"
