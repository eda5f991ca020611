#pragma once

#include "aclnn/aclnn_base.h"

#define FIRST_PHASE(name, ...) \
  extern "C" aclnnStatus aclnn##name##GetWorkspaceSize(__VA_ARGS__, uint64_t* workspaceSize, aclOpExecutor** result)
#define SECOND_PHASE(name) \
  extern "C" aclnnStatus aclnn##name(void* workspace, uint64_t size, aclOpExecutor* executor, aclrtStream stream)

FIRST_PHASE(Selu, const aclTensor* x, const aclTensor* out);
SECOND_PHASE(Selu);
