/* Undoes aclnnConcatJaggedTensor. Rows of the outputs past their last offsets become zero. */
#pragma once

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

aclnnStatus aclnnSplitJaggedTensorGetWorkspaceSize(const aclTensor* values, const aclIntArray* offsets,
                                                   int64_t offsetLen, int64_t jtNum, int64_t nPrefixToRight,
                                                   const aclTensorList* out, uint64_t* workspaceSize,
                                                   aclOpExecutor** executor);
aclnnStatus aclnnSplitJaggedTensor(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                                   aclrtStream stream);

#ifdef __cplusplus
}
#endif
