/* Merges two jagged tensors, slice by slice. `offsets` holds the `offsetLen` offsets of each in turn. */
#pragma once

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

aclnnStatus aclnnConcatJaggedTensorGetWorkspaceSize(const aclTensorList* values, const aclIntArray* offsets,
                                                    int64_t offsetLen, int64_t jtNum, int64_t nPrefixFromRight,
                                                    aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
aclnnStatus aclnnConcatJaggedTensor(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                                    aclrtStream stream);

#ifdef __cplusplus
}
#endif
