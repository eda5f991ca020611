// What the aclnn functions of the library share. They check only what they add; the operator checks the rest.
#pragma once

#include "aclnn_kernels/cast.h"
#include "aclnn_kernels/common/op_error_check.h"
#include "aclnn_kernels/contiguous.h"
#include "opdev/data_type_utils.h"
#include "opdev/make_op_executor.h"
#include "opdev/op_dfx.h"
#include "opdev/shape_utils.h"
#include "opdev/tensor_view_utils.h"

#define REQUIRE(condition, ...) CHECK_COND(condition, ACLNN_ERR_PARAM_INVALID, __VA_ARGS__)
#define REQUIRE_GIVEN(pointer) OP_CHECK_NULL(pointer, return ACLNN_ERR_PARAM_NULLPTR)
// For the results of l0op functions, which have said what is wrong with the caller's tensor.
#define REQUIRE_MADE(tensor) CHECK_RET((tensor) != nullptr, ACLNN_ERR_PARAM_INVALID)

#define SECOND_PHASE(name)                                                                                 \
  aclnnStatus name(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) { \
    L2_DFX_PHASE_2(name);                                                                                  \
    return CommonOpExecutorRun(workspace, workspaceSize, executor, stream);                                \
  }

namespace library {

// Hands out an executor with the steps that plan(executor) has added, or none if that fails.
template <class Plan>
aclnnStatus FirstPhase(uint64_t* workspaceSize, aclOpExecutor** result, Plan plan) {
  if (result != nullptr) *result = nullptr;
  OP_CHECK_COMM_INPUT(workspaceSize, result);
  auto executor = CREATE_EXECUTOR();
  const aclnnStatus status = plan(executor.get());
  // The library's tiling only fails where it refuses an argument.
  if (status != ACLNN_SUCCESS) return status == ACLNN_ERR_INNER_TILING_ERROR ? ACLNN_ERR_PARAM_INVALID : status;
  *workspaceSize = executor->GetWorkspaceSize();
  executor.ReleaseTo(result);
  return ACLNN_SUCCESS;
}

// Where a kernel is to put the values of `out`, as `type`: in `out` itself if it can.
inline const aclTensor* ResultFor(const aclTensor* out, op::DataType type, aclOpExecutor* executor) {
  if (op::IsContiguous(out) && out->GetDataType() == type) return out;
  return executor->AllocTensor(out->GetViewShape(), type);
}

inline aclnnStatus Deliver(const aclTensor* result, const aclTensor* out, aclOpExecutor* executor) {
  if (result == out) return ACLNN_SUCCESS;
  REQUIRE(op::CanCast(result->GetDataType(), out->GetDataType()), "a result of type %s cannot go into an output of %s",
          op::ToString(result->GetDataType()).GetString(), op::ToString(out->GetDataType()).GetString());
  REQUIRE_MADE(l0op::ViewCopy(l0op::Cast(result, out->GetDataType(), executor), out, executor));
  return ACLNN_SUCCESS;
}

// The whole first phase of an operator from `self` to `out`, which launch(x, y, executor) adds. `out` has the type of
// `self`, or else one of `otherTypes`.
template <class Launch>
aclnnStatus Unary(const aclTensor* self, const aclTensor* out, std::initializer_list<op::DataType> otherTypes,
                  uint64_t* workspaceSize, aclOpExecutor** result, Launch launch) {
  return FirstPhase(workspaceSize, result, [&](aclOpExecutor* executor) {
    REQUIRE_GIVEN(self);
    REQUIRE_GIVEN(out);
    if (!op::CheckType(out->GetDataType(), otherTypes))
      OP_CHECK_DTYPE_NOT_SAME(self, out, return ACLNN_ERR_PARAM_INVALID);
    const aclTensor* x = l0op::Contiguous(self, executor);
    const aclTensor* y = ResultFor(out, self->GetDataType(), executor);
    REQUIRE_MADE(x);
    const aclnnStatus status = launch(x, y, executor);
    return status == ACLNN_SUCCESS ? Deliver(y, out, executor) : status;
  });
}

}  // namespace library
