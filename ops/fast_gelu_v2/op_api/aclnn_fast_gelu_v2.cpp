#include "aclnn_fast_gelu_v2.h"

#include "op_api/layer.h"

OP_TYPE_REGISTER(FastGeluV2);

aclnnStatus aclnnFastGeluV2GetWorkspaceSize(const aclTensor* x, const aclTensor* out, uint64_t* workspaceSize,
                                            aclOpExecutor** executor) {
  L2_DFX_PHASE_1(aclnnFastGeluV2, DFX_IN(x), DFX_OUT(out));
  return library::Unary(x, out, {}, workspaceSize, executor, [](auto input, auto result, aclOpExecutor* executor) {
    return ADD_TO_LAUNCHER_LIST_AICORE(FastGeluV2, OP_INPUT(input), OP_OUTPUT(result));
  });
}

SECOND_PHASE(aclnnFastGeluV2)
