/* aclnnGroupedDynamicMxQuant with a choice of scales: scaleAlg 1 rounds them up, so that no element saturates. */
#pragma once

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

aclnnStatus aclnnGroupedDynamicMxQuantV2GetWorkspaceSize(const aclTensor* x, const aclTensor* groupIndex,
                                                         const char* roundMode, int64_t dstType, int64_t blocksize,
                                                         int64_t scaleAlg, double dstTypeMax, const aclTensor* y,
                                                         const aclTensor* mxscale, uint64_t* workspaceSize,
                                                         aclOpExecutor** executor);
aclnnStatus aclnnGroupedDynamicMxQuantV2(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                                         aclrtStream stream);

#ifdef __cplusplus
}
#endif
