#include "aclnn_concat_jagged_tensor.h"

#include "op_api/layer.h"

OP_TYPE_REGISTER(ConcatJaggedTensor);

aclnnStatus aclnnConcatJaggedTensorGetWorkspaceSize(const aclTensorList* values, const aclIntArray* offsets,
                                                    int64_t offsetLen, int64_t jtNum, int64_t nPrefixFromRight,
                                                    aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor) {
  L2_DFX_PHASE_1(aclnnConcatJaggedTensor, DFX_IN(values, offsets, offsetLen, jtNum, nPrefixFromRight), DFX_OUT(out));
  return library::FirstPhase(workspaceSize, executor, [&](aclOpExecutor* executor) {
    REQUIRE_GIVEN(values);
    REQUIRE_GIVEN(offsets);
    REQUIRE_GIVEN(out);
    std::vector<const aclTensor*> parts;
    for (uint64_t i = 0; i < values->Size(); ++i) {
      REQUIRE_GIVEN((*values)[i]);
      parts.push_back(l0op::Contiguous((*values)[i], executor));
      REQUIRE_MADE(parts.back());
    }
    const aclTensorList* inputs = executor->AllocTensorList(parts.data(), parts.size());
    const aclTensor* result = library::ResultFor(out, out->GetDataType(), executor);
    const aclnnStatus status = ADD_TO_LAUNCHER_LIST_AICORE(ConcatJaggedTensor, OP_INPUT(inputs), OP_OUTPUT(result),
                                                           OP_ATTR(offsets, offsetLen, jtNum, nPrefixFromRight));
    return status == ACLNN_SUCCESS ? library::Deliver(result, out, executor) : status;
  });
}

SECOND_PHASE(aclnnConcatJaggedTensor)
