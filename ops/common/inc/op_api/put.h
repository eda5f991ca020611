// How the aclnn functions that write through indices launch IndexPutV2.
#pragma once

#include "aclnn_kernels/reshape.h"
#include "op_api/layer.h"

namespace library {

constexpr size_t kMaxIndexedRank = 8;
constexpr std::initializer_list<op::DataType> kPutTypes = {ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_BF16,  ge::DT_DOUBLE,
                                                           ge::DT_INT64, ge::DT_INT32,   ge::DT_INT16, ge::DT_INT8,
                                                           ge::DT_UINT8, ge::DT_BOOL};
constexpr std::initializer_list<op::DataType> kIndexTypes = {ge::DT_INT64, ge::DT_INT32};

// Where to write in a tensor that is seen as `shape`. There is an index for each of its first axes, or null to take
// that axis whole.
struct Places {
  op::Shape shape;
  op::FVector<const aclTensor*> indices;
};

// For contiguous tensors.
inline bool Overlap(const aclTensor* a, const aclTensor* b) {
  const auto hasBytes = [](const aclTensor* tensor) {
    return !tensor->IsEmpty() && tensor->GetStorageAddr() != nullptr;
  };
  const auto begin = [](const aclTensor* tensor) { return reinterpret_cast<uintptr_t>(tensor->GetData()); };
  const auto end = [&](const aclTensor* tensor) {
    return begin(tensor) + tensor->Size() * op::TypeSize(tensor->GetDataType());
  };
  return hasBytes(a) && hasBytes(b) && begin(a) < end(b) && begin(b) < end(a);
}

// Makes `out` equal to `self`, which it may be, but with `values` at these places.
inline aclnnStatus Put(const aclTensor* self, const Places& places, const aclTensor* values, bool accumulate,
                       const aclTensor* out, aclOpExecutor* executor) {
  op::FVector<int64_t> isIndexed;
  op::FVector<const aclTensor*> indices;
  for (const aclTensor* index : places.indices) {
    isIndexed.push_back(index != nullptr ? 1 : 0);
    if (index != nullptr) indices.push_back(index);
  }
  const aclTensor* mask = executor->ConvertToTensor(isIndexed.data(), isIndexed.size(), ge::DT_INT64);
  const aclTensorList* list = executor->AllocTensorList(indices.data(), indices.size());

  const aclTensor* result = ResultFor(out, self->GetDataType(), executor);
  if (result != self) REQUIRE_MADE(l0op::ViewCopy(self, result, executor));
  const aclTensor* x = l0op::Reshape(result, places.shape, executor);
  REQUIRE_MADE(x);
  REQUIRE(!Overlap(values, x), "values must not share memory with the tensor that is written");
  for (const aclTensor* index : indices)
    REQUIRE(!Overlap(index, x), "an index must not share memory with the tensor that is written");
  const aclnnStatus status =
      ADD_TO_LAUNCHER_LIST_AICORE(IndexPutV2, OP_INPUT(x, values, mask, mask, list), OP_OUTPUT(x), OP_ATTR(accumulate));
  return status == ACLNN_SUCCESS ? Deliver(result, out, executor) : status;
}

}  // namespace library
