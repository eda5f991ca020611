#include "aclnn_selu.h"

#include "op_api/layer.h"

OP_TYPE_REGISTER(Selu);

aclnnStatus aclnnSeluGetWorkspaceSize(const aclTensor* self, aclTensor* out, uint64_t* workspaceSize,
                                      aclOpExecutor** executor) {
  L2_DFX_PHASE_1(aclnnSelu, DFX_IN(self), DFX_OUT(out));
  const auto types = {ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_BF16, ge::DT_INT32, ge::DT_INT8};
  return library::Unary(self, out, types, workspaceSize, executor,
                        [](auto input, auto result, aclOpExecutor* executor) {
                          return ADD_TO_LAUNCHER_LIST_AICORE(Selu, OP_INPUT(input), OP_OUTPUT(result));
                        });
}

aclnnStatus aclnnInplaceSeluGetWorkspaceSize(aclTensor* selfRef, uint64_t* workspaceSize, aclOpExecutor** executor) {
  return aclnnSeluGetWorkspaceSize(selfRef, selfRef, workspaceSize, executor);
}

SECOND_PHASE(aclnnSelu)
SECOND_PHASE(aclnnInplaceSelu)
