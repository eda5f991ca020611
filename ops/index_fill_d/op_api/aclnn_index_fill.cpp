// A fill is a put of one value. That touches only the filled elements, where IndexFillD would need two whole tensors.
#include "aclnn_index_fill.h"

#include <cfloat>
#include <cmath>

#include "aclnn_index_fill_tensor.h"
#include "op_api/put.h"

OP_TYPE_REGISTER(IndexPutV2);

namespace {

// As in PyTorch, where a negative integer wraps around to become a uint8.
bool Fits(const aclScalar* value, op::DataType type) {
  constexpr double kLargestHalf = 0x1.FFCp15;
  constexpr double kLargestBfloat16 = 0x1.FEp127;
  const double number = value->ToDouble();
  const auto isWithin = [&](double lowest, double highest) { return lowest <= number && number <= highest; };
  const auto isFloatUpTo = [&](double largest) { return !std::isfinite(number) || isWithin(-largest, largest); };
  switch (type) {
    case ge::DT_FLOAT: return isFloatUpTo(FLT_MAX);
    case ge::DT_FLOAT16: return isFloatUpTo(kLargestHalf);
    case ge::DT_BF16: return isFloatUpTo(kLargestBfloat16);
    case ge::DT_INT64: return isWithin(-0x1p63, 0x1p63);
    case ge::DT_INT32: return isWithin(INT32_MIN, INT32_MAX);
    case ge::DT_INT16: return isWithin(INT16_MIN, INT16_MAX);
    case ge::DT_INT8: return isWithin(INT8_MIN, INT8_MAX);
    case ge::DT_UINT8: return isWithin(op::IsFloatingType(value->GetDataType()) ? 0 : -UINT8_MAX, UINT8_MAX);
    default: return true;
  }
}

aclnnStatus TakeIndex(const aclTensor* index, int64_t /*length*/, aclOpExecutor* executor, const aclTensor*& taken) {
  OP_CHECK_DTYPE_NOT_SUPPORT(index, library::kIndexTypes, return ACLNN_ERR_PARAM_INVALID);
  OP_CHECK_MAX_DIM(index, 1, return ACLNN_ERR_PARAM_INVALID);
  REQUIRE_MADE(taken = l0op::Contiguous(index, executor));
  return ACLNN_SUCCESS;
}

// These are on the host, so a bad one need not wait for the launch.
aclnnStatus TakeIndex(const aclIntArray* index, int64_t length, aclOpExecutor* executor, const aclTensor*& taken) {
  for (uint64_t i = 0; i < index->Size(); ++i) {
    REQUIRE(-length <= (*index)[i] && (*index)[i] < length, "index %ld is out of range for an axis of length %ld",
            (*index)[i], length);
  }
  REQUIRE_MADE(taken = executor->ConvertToTensor(index, ge::DT_INT64));
  return ACLNN_SUCCESS;
}

template <class Index>
aclnnStatus Fill(const aclTensor* self, int64_t dim, const Index* index, const aclScalar* value, const aclTensor* out,
                 aclOpExecutor* executor) {
  REQUIRE_GIVEN(self);
  REQUIRE_GIVEN(index);
  REQUIRE_GIVEN(value);
  REQUIRE_GIVEN(out);
  OP_CHECK_DTYPE_NOT_SUPPORT(self, library::kPutTypes, return ACLNN_ERR_PARAM_INVALID);
  OP_CHECK_DTYPE_NOT_SUPPORT(value, library::kPutTypes, return ACLNN_ERR_PARAM_INVALID);
  OP_CHECK_DTYPE_NOT_SAME(self, out, return ACLNN_ERR_PARAM_INVALID);
  OP_CHECK_SHAPE_NOT_EQUAL(self, out, return ACLNN_ERR_PARAM_INVALID);
  OP_CHECK_MAX_DIM(self, library::kMaxIndexedRank, return ACLNN_ERR_PARAM_INVALID);
  REQUIRE(Fits(value, self->GetDataType()), "value must fit %s, but is %.17g",
          op::ToString(self->GetDataType()).GetString(), value->ToDouble());

  library::Places places{self->GetViewShape(), {}};
  if (places.shape.IsScalar()) places.shape.AppendDim(1);
  const auto rank = static_cast<int64_t>(places.shape.GetDimNum());
  REQUIRE(-rank <= dim && dim < rank, "dim must be from %ld to %ld, but is %ld", -rank, rank - 1, dim);
  const size_t axis = dim < 0 ? dim + rank : dim;
  places.indices.resize(axis + 1);
  const aclnnStatus status = TakeIndex(index, places.shape[axis], executor, places.indices[axis]);
  CHECK_RET(status == ACLNN_SUCCESS, status);

  const aclTensor* exact = executor->ConvertToTensor(value, value->GetDataType());
  const aclTensor* element = l0op::Cast(exact, self->GetDataType(), executor);
  REQUIRE_MADE(element);
  return library::Put(self, places, element, false, out, executor);
}

}  // namespace

aclnnStatus aclnnIndexFillGetWorkspaceSize(const aclTensor* self, int64_t dim, const aclTensor* index,
                                           const aclScalar* value, aclTensor* out, uint64_t* workspaceSize,
                                           aclOpExecutor** executor) {
  L2_DFX_PHASE_1(aclnnIndexFill, DFX_IN(self, dim, index, value), DFX_OUT(out));
  return library::FirstPhase(workspaceSize, executor,
                             [&](aclOpExecutor* steps) { return Fill(self, dim, index, value, out, steps); });
}

aclnnStatus aclnnIndexFillTensorGetWorkspaceSize(const aclTensor* self, int64_t dim, const aclIntArray* index,
                                                 const aclScalar* value, aclTensor* out, uint64_t* workspaceSize,
                                                 aclOpExecutor** executor) {
  L2_DFX_PHASE_1(aclnnIndexFillTensor, DFX_IN(self, dim, index, value), DFX_OUT(out));
  return library::FirstPhase(workspaceSize, executor,
                             [&](aclOpExecutor* steps) { return Fill(self, dim, index, value, out, steps); });
}

aclnnStatus aclnnInplaceIndexFillGetWorkspaceSize(aclTensor* selfRef, int64_t dim, const aclTensor* index,
                                                  const aclScalar* value, uint64_t* workspaceSize,
                                                  aclOpExecutor** executor) {
  return aclnnIndexFillGetWorkspaceSize(selfRef, dim, index, value, selfRef, workspaceSize, executor);
}

aclnnStatus aclnnInplaceIndexFillTensorGetWorkspaceSize(aclTensor* selfRef, int64_t dim, const aclIntArray* index,
                                                        const aclScalar* value, uint64_t* workspaceSize,
                                                        aclOpExecutor** executor) {
  return aclnnIndexFillTensorGetWorkspaceSize(selfRef, dim, index, value, selfRef, workspaceSize, executor);
}

SECOND_PHASE(aclnnIndexFill)
SECOND_PHASE(aclnnIndexFillTensor)
SECOND_PHASE(aclnnInplaceIndexFill)
SECOND_PHASE(aclnnInplaceIndexFillTensor)
