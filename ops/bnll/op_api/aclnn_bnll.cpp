#include "aclnn_bnll.h"

#include "op_api/layer.h"

OP_TYPE_REGISTER(BNLL);

aclnnStatus aclnnBNLLGetWorkspaceSize(const aclTensor* x, const aclTensor* out, uint64_t* workspaceSize,
                                      aclOpExecutor** executor) {
  L2_DFX_PHASE_1(aclnnBNLL, DFX_IN(x), DFX_OUT(out));
  return library::Unary(x, out, {}, workspaceSize, executor, [](auto input, auto result, aclOpExecutor* executor) {
    return ADD_TO_LAUNCHER_LIST_AICORE(BNLL, OP_INPUT(input), OP_OUTPUT(result));
  });
}

SECOND_PHASE(aclnnBNLL)
