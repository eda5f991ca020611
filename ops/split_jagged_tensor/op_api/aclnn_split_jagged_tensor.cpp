#include "aclnn_split_jagged_tensor.h"

#include "aclnn_concat_jagged_tensor_grad.h"
#include "op_api/layer.h"

OP_TYPE_REGISTER(SplitJaggedTensor);

aclnnStatus aclnnSplitJaggedTensorGetWorkspaceSize(const aclTensor* values, const aclIntArray* offsets,
                                                   int64_t offsetLen, int64_t jtNum, int64_t nPrefixToRight,
                                                   const aclTensorList* out, uint64_t* workspaceSize,
                                                   aclOpExecutor** executor) {
  L2_DFX_PHASE_1(aclnnSplitJaggedTensor, DFX_IN(values, offsets, offsetLen, jtNum, nPrefixToRight), DFX_OUT(out));
  return library::FirstPhase(workspaceSize, executor, [&](aclOpExecutor* executor) {
    REQUIRE_GIVEN(values);
    REQUIRE_GIVEN(offsets);
    REQUIRE_GIVEN(out);
    const aclTensor* merged = l0op::Contiguous(values, executor);
    REQUIRE_MADE(merged);
    std::vector<const aclTensor*> parts;
    for (uint64_t i = 0; i < out->Size(); ++i) {
      REQUIRE_GIVEN((*out)[i]);
      parts.push_back(library::ResultFor((*out)[i], (*out)[i]->GetDataType(), executor));
    }
    const aclTensorList* results = executor->AllocTensorList(parts.data(), parts.size());
    aclnnStatus status = ADD_TO_LAUNCHER_LIST_AICORE(SplitJaggedTensor, OP_INPUT(merged), OP_OUTPUT(results),
                                                     OP_ATTR(offsets, offsetLen, jtNum, nPrefixToRight));
    for (uint64_t i = 0; i < parts.size() && status == ACLNN_SUCCESS; ++i)
      status = library::Deliver(parts[i], (*out)[i], executor);
    return status;
  });
}

aclnnStatus aclnnConcatJaggedTensorGradGetWorkspaceSize(const aclTensor* values, const aclIntArray* offsets,
                                                        int64_t offsetLen, int64_t jtNum, int64_t nPrefixToRight,
                                                        const aclTensorList* out, uint64_t* workspaceSize,
                                                        aclOpExecutor** executor) {
  return aclnnSplitJaggedTensorGetWorkspaceSize(values, offsets, offsetLen, jtNum, nPrefixToRight, out, workspaceSize,
                                                executor);
}

SECOND_PHASE(aclnnSplitJaggedTensor)
SECOND_PHASE(aclnnConcatJaggedTensorGrad)
