// PyTorch's index_put_. The operator wants integer indices of one type and size, and values that need no broadcasting.
#include "aclnn_index_put_impl.h"

#include <algorithm>
#include <numeric>
#include <optional>

#include "level0/broadcast_to.h"
#include "level0/true_coordinates.h"
#include "op_api/put.h"

OP_TYPE_REGISTER(IndexPutV2);

#define RETURN_IF_FAILED(step) \
  if (const aclnnStatus status = (step); status != ACLNN_SUCCESS) return status

namespace {

using library::Places;
using Tensors = op::FVector<const aclTensor*>;

bool IsMask(const aclTensor* tensor) { return op::CheckType(tensor->GetDataType(), {ge::DT_BOOL, ge::DT_UINT8}); }
bool IsIndex(const aclTensor* tensor) { return op::CheckType(tensor->GetDataType(), library::kIndexTypes); }

// Frameworks pass a tensor of shape [0] for an axis that they skip, which is also how an index without entries looks.
// So where no member has entries, the last that could be an index is taken as one, and nothing is written.
Tensors WithNullsForSkippedAxes(const aclTensorList* list) {
  Tensors members(list->GetData(), list->GetData() + list->Size());
  const auto isBlank = [](const aclTensor* member) {
    return member == nullptr || member->GetViewShape() == op::Shape{0};
  };
  bool needsIndex = std::all_of(members.begin(), members.end(), isBlank);
  for (auto member = members.rbegin(); member != members.rend(); ++member) {
    if (*member == nullptr || !isBlank(*member)) continue;
    if (needsIndex && (IsIndex(*member) || IsMask(*member)))
      needsIndex = false;
    else
      *member = nullptr;
  }
  return members;
}

// A mask stands for one index for each of its axes. One of rank 0 adds an axis of length 1, and indexes that.
aclnnStatus AddMask(const aclTensor* mask, op::ShapeVector& shape, Tensors& indices, aclOpExecutor* executor) {
  if (mask->GetViewShape().IsScalar()) {
    shape.insert(shape.begin() + static_cast<ptrdiff_t>(indices.size()), 1);
    REQUIRE_MADE(mask = l0op::Reshape(mask, op::Shape{1}, executor));
  }
  const op::Shape& maskShape = mask->GetViewShape();
  for (size_t i = 0, axis = indices.size(); i < maskShape.GetDimNum(); ++i, ++axis) {
    REQUIRE(maskShape[i] == shape[axis], "a mask must have the length %ld of axis %zu of selfRef, but is %s",
            shape[axis], axis, op::ToString(maskShape).GetString());
  }
  const aclTensorList* coordinates = l0op::TrueCoordinates(mask, executor);
  REQUIRE_MADE(coordinates);
  indices.insert(indices.end(), coordinates->GetData(), coordinates->GetData() + coordinates->Size());
  return ACLNN_SUCCESS;
}

aclnnStatus AssignAxes(const aclTensor* self, const Tensors& members, Places& places, aclOpExecutor* executor) {
  op::ShapeVector shape = op::ToShapeVector(self->GetViewShape());
  size_t axes = 0;
  for (const aclTensor* member : members)
    axes += member != nullptr && IsMask(member) ? member->GetViewShape().GetDimNum() : 1;
  REQUIRE(axes <= shape.size(), "indices must cover at most the %zu axes of selfRef, but cover %zu", shape.size(),
          axes);

  for (const aclTensor* member : members) {
    if (member == nullptr || IsIndex(member)) {
      places.indices.push_back(member);
      continue;
    }
    REQUIRE(IsMask(member), "indices must be int64, int32, bool or uint8, but one is %s",
            op::ToString(member->GetDataType()).GetString());
    RETURN_IF_FAILED(AddMask(member, shape, places.indices, executor));
  }
  REQUIRE(shape.size() <= library::kMaxIndexedRank,
          "selfRef must have at most %zu axes, counting one for each mask of rank 0, but has %zu",
          library::kMaxIndexedRank, shape.size());
  op::ToShape(shape, places.shape);
  return ACLNN_SUCCESS;
}

const aclTensor* Broadcast(const aclTensor* tensor, const op::ShapeVector& shape, aclOpExecutor* executor) {
  return l0op::BroadcastTo(tensor, executor->AllocIntArray(shape.data(), shape.size()), executor);
}

// Gives all the indices one type, and one shape: `entries`.
aclnnStatus Unify(Tensors& indices, op::Shape& entries, aclOpExecutor* executor) {
  op::DataType type = ge::DT_INT32;
  for (const aclTensor* index : indices) {
    if (index == nullptr) continue;
    const op::Shape earlier = entries;
    REQUIRE(op::BroadcastInferShape(earlier, index->GetViewShape(), entries),
            "indices must broadcast together, but have the shapes %s and %s", op::ToString(earlier).GetString(),
            op::ToString(index->GetViewShape()).GetString());
    type = op::PromoteType(type, index->GetDataType());
  }
  for (const aclTensor*& index : indices) {
    if (index != nullptr)
      REQUIRE_MADE(index = Broadcast(l0op::Cast(index, type, executor), op::ToShapeVector(entries), executor));
  }
  return ACLNN_SUCCESS;
}

// The entries take the place of the indexed axes if those are neighbours, and otherwise come first.
op::ShapeVector SelectedShape(const Places& places, const op::Shape& entries) {
  op::ShapeVector shape;
  std::optional<size_t> at;
  for (size_t axis = 0; axis < places.shape.GetDimNum(); ++axis) {
    if (axis >= places.indices.size() || places.indices[axis] == nullptr)
      shape.push_back(places.shape[axis]);
    else
      at = at.value_or(shape.size()) == shape.size() ? shape.size() : 0;
  }
  const op::ShapeVector lengths = op::ToShapeVector(entries);
  shape.insert(shape.begin() + static_cast<ptrdiff_t>(at.value_or(0)), lengths.begin(), lengths.end());
  return shape;
}

// Surplus axes of length 1 in front are dropped, as in x[indices] = values.
aclnnStatus Spread(const aclTensor*& values, const op::ShapeVector& selected, aclOpExecutor* executor) {
  const op::ShapeVector given = op::ToShapeVector(values->GetViewShape());
  op::ShapeVector wanted = selected;
  if (given.size() > wanted.size()) wanted.insert(wanted.begin(), given.size() - wanted.size(), 1);
  const auto fits = [](int64_t length, int64_t needed) { return length == 1 || length == needed; };
  REQUIRE(std::equal(given.rbegin(), given.rend(), wanted.rbegin(), fits),
          "values must broadcast to the shape that the indices select, %s, but is %s",
          op::ToString(selected).GetString(), op::ToString(given).GetString());
  // The operator repeats a single value itself.
  const bool isFull = values->Size() == std::accumulate(wanted.begin(), wanted.end(), int64_t{1}, std::multiplies());
  REQUIRE_MADE(values = isFull || values->Size() == 1 ? l0op::Contiguous(values, executor)
                                                      : Broadcast(values, wanted, executor));
  return ACLNN_SUCCESS;
}

}  // namespace

aclnnStatus aclnnIndexPutImplGetWorkspaceSize(aclTensor* selfRef, const aclTensorList* indices, const aclTensor* values,
                                              bool accumulate, bool /*unsafe*/, uint64_t* workspaceSize,
                                              aclOpExecutor** executor) {
  L2_DFX_PHASE_1(aclnnIndexPutImpl, DFX_IN(selfRef, indices, values, accumulate), DFX_OUT(selfRef));
  return library::FirstPhase(workspaceSize, executor, [&](aclOpExecutor* steps) -> aclnnStatus {
    REQUIRE_GIVEN(selfRef);
    REQUIRE_GIVEN(indices);
    REQUIRE_GIVEN(values);
    OP_CHECK_DTYPE_NOT_SUPPORT(selfRef, library::kPutTypes, return ACLNN_ERR_PARAM_INVALID);
    OP_CHECK_DTYPE_NOT_SAME(selfRef, values, return ACLNN_ERR_PARAM_INVALID);
    OP_CHECK_MAX_DIM(selfRef, library::kMaxIndexedRank, return ACLNN_ERR_PARAM_INVALID);

    Places places;
    op::Shape entries;
    RETURN_IF_FAILED(AssignAxes(selfRef, WithNullsForSkippedAxes(indices), places, steps));
    RETURN_IF_FAILED(Unify(places.indices, entries, steps));
    RETURN_IF_FAILED(Spread(values, SelectedShape(places, entries), steps));
    return library::Put(selfRef, places, values, accumulate, selfRef, steps);
  });
}

SECOND_PHASE(aclnnIndexPutImpl)
