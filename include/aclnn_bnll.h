#pragma once

#include "aclnnop/aclnn_bnll.h"
