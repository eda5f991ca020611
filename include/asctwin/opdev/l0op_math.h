// Steps of hand-written aclnn layers that compute. They run natively, on the code of asctwin's own aclnn operators.
//
// Each returns null if it fails or is given null. Operands broadcast, and their types promote as in PyTorch.
#pragma once

#include <tuple>

#include "asctwin/opdev/l0op.h"

// clang-format off
#define ASCTWIN_UNARY_STEPS(X) X(Abs) X(Exp) X(Rsqrt) X(ZerosLike) X(OnesLike)
#define ASCTWIN_BINARY_STEPS(X) \
  X(Add) X(Sub) X(Mul) X(Div) X(RealDiv) X(Mod) X(Pow) X(Maximum) X(Minimum) X(RightShift) \
  X(Equal) X(NotEqual) X(Greater) X(Less) X(LogicalAnd) X(LogicalOr)
// An empty list of axes reduces nothing.
#define ASCTWIN_REDUCING_STEPS(X) X(ReduceSumOp) X(ReduceMean) X(ReduceMin) X(ReduceAny)
// clang-format on

namespace l0op {

#define ASCTWIN_UNARY(Name) const aclTensor* Name(const aclTensor* x, aclOpExecutor* executor);
#define ASCTWIN_BINARY(Name) const aclTensor* Name(const aclTensor* x, const aclTensor* y, aclOpExecutor* executor);
#define ASCTWIN_REDUCING(Name) \
  const aclTensor* Name(const aclTensor* x, const aclIntArray* axes, bool keepDims, aclOpExecutor* executor);
ASCTWIN_UNARY_STEPS(ASCTWIN_UNARY)
ASCTWIN_BINARY_STEPS(ASCTWIN_BINARY)
ASCTWIN_REDUCING_STEPS(ASCTWIN_REDUCING)
#undef ASCTWIN_UNARY
#undef ASCTWIN_BINARY
#undef ASCTWIN_REDUCING

const aclTensor* Muls(const aclTensor* x, float alpha, aclOpExecutor* executor);
// x + alpha * y
const aclTensor* Axpy(const aclTensor* x, const aclTensor* y, float alpha, aclOpExecutor* executor);
// The logarithm of scale * x + shift. A base of -1 stands for e.
const aclTensor* Log(const aclTensor* x, float base, float scale, float shift, aclOpExecutor* executor);
const aclTensor* SelectV2(const aclTensor* condition, const aclTensor* x, const aclTensor* y, aclOpExecutor* executor);
const aclTensor* MaskedFill(const aclTensor* x, const aclTensor* mask, const aclTensor* value, aclOpExecutor* executor);

const aclTensor* ReduceMean(const aclTensor* x, const aclIntArray* axes, bool keepDims, bool noopWithEmptyAxes,
                            aclOpExecutor* executor);
const aclTensor* Dot(const aclTensor* x, const aclTensor* y, aclOpExecutor* executor);
// `axis` is on the host.
const aclTensor* Cumsum(const aclTensor* x, const aclTensor* axis, aclOpExecutor* executor);
const aclTensor* Cumsum(const aclTensor* x, const aclTensor* axis, bool exclusive, bool reverse,
                        aclOpExecutor* executor);

// The first argument only repeats `shape`, for the vendor's kernel.
const aclTensor* Fill(const aclTensor* dims, const aclTensor* value, const aclIntArray* shape, aclOpExecutor* executor);
// A new tensor with the type and the size of `like`, which settles whether `end` is included.
const aclTensor* Arange(const aclScalar* start, const aclScalar* end, const aclScalar* step, const aclTensor* like,
                        bool isClosed, aclOpExecutor* executor);
aclTensor* ConcatD(const aclTensorList* tensors, int64_t axis, op::DataType type, aclOpExecutor* executor);
aclTensor* ConcatD(const aclTensorList* tensors, int64_t axis, aclOpExecutor* executor);

// These give values and indices. They are always stable and sorted, and NaN counts as the largest.
const std::tuple<aclTensor*, aclTensor*> Sort(const aclTensor* x, int64_t axis, bool descending, bool stable,
                                              op::DataType indexType, aclOpExecutor* executor);
std::tuple<aclTensor*, aclTensor*> Topk(const aclTensor* x, int64_t k, int64_t axis, bool largest, bool sorted,
                                        op::DataType indexType, aclOpExecutor* executor);

}  // namespace l0op
