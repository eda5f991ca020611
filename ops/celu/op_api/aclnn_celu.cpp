#include "aclnn_celu.h"

#include "op_api/layer.h"

OP_TYPE_REGISTER(Celu);

aclnnStatus aclnnCeluGetWorkspaceSize(const aclTensor* self, const aclScalar* alpha, aclTensor* out,
                                      uint64_t* workspaceSize, aclOpExecutor** executor) {
  L2_DFX_PHASE_1(aclnnCelu, DFX_IN(self, alpha), DFX_OUT(out));
  const auto types = {ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_BF16};
  return library::Unary(
      self, out, types, workspaceSize, executor, [&](auto input, auto result, aclOpExecutor* executor) {
        REQUIRE_GIVEN(alpha);
        OP_CHECK_RESULT_DTYPE_CAST_FAILED(alpha->GetDataType(), ge::DT_FLOAT, return ACLNN_ERR_PARAM_INVALID);
        const float value = alpha->ToFloat();
        return ADD_TO_LAUNCHER_LIST_AICORE(Celu, OP_INPUT(input), OP_OUTPUT(result), OP_ATTR(value, value, 1.0F, true));
      });
}

aclnnStatus aclnnInplaceCeluGetWorkspaceSize(aclTensor* selfRef, const aclScalar* alpha, uint64_t* workspaceSize,
                                             aclOpExecutor** executor) {
  return aclnnCeluGetWorkspaceSize(selfRef, alpha, selfRef, workspaceSize, executor);
}

SECOND_PHASE(aclnnCelu)
SECOND_PHASE(aclnnInplaceCelu)
