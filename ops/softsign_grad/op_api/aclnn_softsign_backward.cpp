#include "aclnn_softsign_backward.h"

#include "op_api/layer.h"

OP_TYPE_REGISTER(SoftsignGrad);

aclnnStatus aclnnSoftsignBackwardGetWorkspaceSize(const aclTensor* gradients, const aclTensor* features,
                                                  const aclTensor* out, uint64_t* workspaceSize,
                                                  aclOpExecutor** executor) {
  L2_DFX_PHASE_1(aclnnSoftsignBackward, DFX_IN(gradients, features), DFX_OUT(out));
  return library::Unary(gradients, out, {}, workspaceSize, executor,
                        [&](auto input, auto result, aclOpExecutor* executor) {
                          REQUIRE_GIVEN(features);
                          const aclTensor* second = l0op::Contiguous(features, executor);
                          REQUIRE_MADE(second);
                          return ADD_TO_LAUNCHER_LIST_AICORE(SoftsignGrad, OP_INPUT(input, second), OP_OUTPUT(result));
                        });
}

SECOND_PHASE(aclnnSoftsignBackward)
