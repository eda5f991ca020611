/* selfRef[indices] = values, or += with `accumulate`. Indices are always checked, whatever `unsafe` says. */
#pragma once

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

aclnnStatus aclnnIndexPutImplGetWorkspaceSize(aclTensor* selfRef, const aclTensorList* indices, const aclTensor* values,
                                              bool accumulate, bool unsafe, uint64_t* workspaceSize,
                                              aclOpExecutor** executor);
aclnnStatus aclnnIndexPutImpl(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif
