/* Quantises x to 8-bit floats, with a power-of-two scale for each column of every 32 rows of a group. 950 only. */
#pragma once

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

aclnnStatus aclnnGroupedDynamicMxQuantGetWorkspaceSize(const aclTensor* x, const aclTensor* groupIndex,
                                                       const char* roundMode, int64_t dstType, int64_t blocksize,
                                                       const aclTensor* y, const aclTensor* mxscale,
                                                       uint64_t* workspaceSize, aclOpExecutor** executor);
aclnnStatus aclnnGroupedDynamicMxQuant(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                                       aclrtStream stream);

#ifdef __cplusplus
}
#endif
