// Steps that hand-written aclnn layers put around their kernels to move and rearrange tensors. They run natively, and
// not as Ascend C.
//
// Each may return `x` itself where nothing needs doing, and returns null if it fails or is given null.
#pragma once

#include "asctwin/opdev/executor.h"

namespace l0op {

const aclTensor* Contiguous(const aclTensor* x, aclOpExecutor* executor);
// Copies into `y`, which may have gaps. Where it can, the step that makes `x` writes straight into `y` instead.
const aclTensor* ViewCopy(const aclTensor* x, const aclTensor* y, aclOpExecutor* executor);
// The same, but a null `y` stands for a new tensor.
const aclTensor* TensorMove(const aclTensor* x, const aclTensor* y, aclOpExecutor* executor);
const aclTensor* TensorMoveAiCore(const aclTensor* x, const aclTensor* y, aclOpExecutor* executor);
// Converts as PyTorch does. A float that no 64-bit integer can hold saturates first, and NaN becomes 0.
const aclTensor* Cast(const aclTensor* x, op::DataType type, aclOpExecutor* executor);
const aclTensor* CastOnlyForConvBackward(const aclTensor* x, op::DataType type, aclOpExecutor* executor);

// One dimension may be -1.
const aclTensor* Reshape(const aclTensor* x, const op::Shape& shape, aclOpExecutor* executor);
const aclTensor* Reshape(const aclTensor* x, const aclIntArray* shape, aclOpExecutor* executor);
// Drops those of the axes that have length 1. An empty list stands for all axes.
const aclTensor* SqueezeNd(const aclTensor* x, const aclIntArray* axes, aclOpExecutor* executor);
const aclTensor* SqueezeNd(const aclTensor* x, int64_t axis, aclOpExecutor* executor);
// The axes are those of the result.
const aclTensor* UnsqueezeNd(const aclTensor* x, const aclIntArray* axes, aclOpExecutor* executor);
const aclTensor* UnsqueezeNd(const aclTensor* x, int64_t axis, aclOpExecutor* executor);
const aclTensor* BroadcastTo(const aclTensor* x, const aclIntArray* shape, aclOpExecutor* executor);
// Fills and gives y, whose shape `shape` repeats.
const aclTensor* BroadcastTo(const aclTensor* x, const aclTensor* y, const aclTensor* shape, aclOpExecutor* executor);
const aclTensor* Expand(const aclTensor* x, const aclIntArray* shape, aclOpExecutor* executor);
const aclTensor* Transpose(const aclTensor* x, const aclIntArray* axes, aclOpExecutor* executor);
// Fills and gives y. `axes` is on the host.
const aclTensor* Transpose(const aclTensor* x, const aclTensor* y, const aclTensor* axes, aclOpExecutor* executor);

// A size of -1 reaches to the end of its axis.
const aclTensor* Slice(const aclTensor* x, const aclIntArray* offsets, const aclIntArray* sizes,
                       aclOpExecutor* executor);
// Fills and gives y. The offsets and sizes are on the host.
const aclTensor* Slice(const aclTensor* x, const aclTensor* y, const aclTensor* offsets, const aclTensor* sizes,
                       aclOpExecutor* executor);
const aclTensorList* SplitV(const aclTensor* x, const aclIntArray* sizes, int64_t axis, aclOpExecutor* executor);
// `paddings` is on the host, and says for each axis how many zeros go before and after.
const aclTensor* Pad(const aclTensor* x, const aclTensor* paddings, aclOpExecutor* executor);

// Names another format and moves nothing. Without an executor, it changes `x` itself.
const aclTensor* ReFormat(const aclTensor* x, const op::Format& format, aclOpExecutor* executor);
// A repository's own copy of the vendor's header may give the default argument, which only one declaration may do.
template <class = void>
const aclTensor* ReFormat(const aclTensor* x, const op::Format& format) {
  return ReFormat(x, format, nullptr);
}
// Reorders the axes from one plain format to another. The blocked formats are refused.
const aclTensor* TransData(const aclTensor* x, op::Format format, int64_t groups, aclOpExecutor* executor);
const aclTensor* TransDataSpecial(const aclTensor* x, op::Format format, int64_t groups, aclOpExecutor* executor);

}  // namespace l0op

namespace op {

const aclTensor* CopyToNpu(const aclTensor* onHost, aclOpExecutor* executor);
// It may come earlier on the chip, which no later step can tell.
inline const aclTensor* CopyToNpuSync(const aclTensor* onHost, aclOpExecutor* executor) {
  return CopyToNpu(onHost, executor);
}
aclnnStatus CopyNpuToNpu(const aclTensor* from, const aclTensor* to, aclOpExecutor* executor);

}  // namespace op
