#pragma once

#include "aclnnop/aclnn_index_put_impl.h"
