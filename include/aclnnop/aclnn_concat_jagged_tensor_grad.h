/* The backward of aclnnConcatJaggedTensor, which is aclnnSplitJaggedTensor under another name. */
#pragma once

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

aclnnStatus aclnnConcatJaggedTensorGradGetWorkspaceSize(const aclTensor* values, const aclIntArray* offsets,
                                                        int64_t offsetLen, int64_t jtNum, int64_t nPrefixToRight,
                                                        const aclTensorList* out, uint64_t* workspaceSize,
                                                        aclOpExecutor** executor);
aclnnStatus aclnnConcatJaggedTensorGrad(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                                        aclrtStream stream);

#ifdef __cplusplus
}
#endif
