// The l0op functions that pick elements by their positions. Each is made of other steps.
#include "asctwin/opdev/l0op_indexing.h"

#include "asctwin/opdev/l0op_math.h"
#include "hostops/checks.h"
#include "hostops/l0op/layer_steps.h"

namespace l0op {
namespace {

using asctwin::Dimensions;
using asctwin::Error;
using asctwin::TensorArgument;

// For each place along a padded axis, the position that it copies.
Dimensions PaddedPositions(int64_t length, int64_t before, int64_t after, const std::string& mode) {
  const bool reflects = mode == "reflect";
  if (!reflects && mode != "edge") throw Error("the mode must be constant, reflect or edge, but is '{}'", mode);
  const int64_t most = reflects ? length - 1 : length == 0 ? 0 : INT32_MAX;
  if (std::min(before, after) < 0 || std::max(before, after) > std::max<int64_t>(most, 0))
    throw Error("an axis of length {} cannot be padded by {} and {} in the mode {}", length, before, after, mode);
  Dimensions positions;
  for (int64_t at = -before; at < length + after; ++at)
    positions.push_back(reflects ? length - 1 - std::abs(length - 1 - std::abs(at))
                                 : std::clamp<int64_t>(at, 0, length - 1));
  return positions;
}

const aclIntArray* ArrayOf(const Dimensions& values, aclOpExecutor* executor) {
  return executor->AllocIntArray(values.data(), values.size());
}

}  // namespace

const aclTensor* GatherV2(const aclTensor* x, int64_t axis, const aclTensor* indices, aclOpExecutor* executor,
                          int batchDims, bool /*negativeIndexSupport*/) {
  const auto make = [&](const TensorArgument& value, const TensorArgument& positions) {
    if (batchDims != 0) throw Error("batch dimensions are not supported yet");
    const int64_t along = asctwin::hostops::AxisOf(axis, std::ssize(value.shape), "the axis");
    Dimensions line(value.shape.size(), 1);
    Dimensions flat = value.shape;
    line.at(along) = flat[along] = static_cast<int64_t>(positions.Count());
    Dimensions shape = value.shape;
    shape.insert(shape.erase(shape.begin() + along), positions.shape.begin(), positions.shape.end());
    const aclTensor* each =
        BroadcastTo(Reshape(indices, ArrayOf(line, executor), executor), ArrayOf(flat, executor), executor);
    return Reshape(GatherElements(x, along, each, executor), ArrayOf(shape, executor), executor);
  };
  return asctwin::hostops::StepOn(__func__, make, x, indices);
}

const aclTensor* PadV3(const aclTensor* x, const aclTensor* paddings, const aclTensor* value, const std::string& mode,
                       bool paddingsContiguous, aclOpExecutor* executor) {
  const auto make = [&](const TensorArgument& input, const TensorArgument& amounts) {
    const size_t rank = input.shape.size();
    const Dimensions given = asctwin::hostops::IntegersOnHost(amounts, "a padding");
    if (given.size() != 2 * rank)
      throw Error("the paddings must be two counts for each of {} axes, but are {} counts", rank, given.size());
    Dimensions pads;
    for (size_t i = 0; i < given.size(); ++i) pads.push_back(given[paddingsContiguous ? i : i % 2 * rank + i / 2]);
    if (mode == "constant") {
      const aclTensor* counts = executor->ConvertToTensor(pads.data(), pads.size(), ge::DT_INT64);
      const aclTensor* padded = Pad(x, counts, executor);
      if (value == nullptr) return padded;
      const aclTensor* isInside = Pad(OnesLike(Cast(x, ge::DT_BOOL, executor), executor), counts, executor);
      return SelectV2(isInside, padded, Reshape(Cast(value, x->GetDataType(), executor), op::Shape(), executor),
                      executor);
    }
    const aclTensor* padded = x;
    for (size_t axis = 0; axis < rank; ++axis) {
      const Dimensions from = PaddedPositions(input.shape[axis], pads[2 * axis], pads[2 * axis + 1], mode);
      if (std::ssize(from) == input.shape[axis]) continue;
      const aclTensor* positions = executor->ConvertToTensor(from.data(), from.size(), ge::DT_INT64);
      padded = GatherV2(padded, static_cast<int64_t>(axis), positions, executor, 0, false);
    }
    return padded;
  };
  return asctwin::hostops::StepOn(__func__, make, x, paddings);
}

}  // namespace l0op
