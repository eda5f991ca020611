#include "level0/true_coordinates.h"

#include "framework/aclnn/layer_call.h"
#include "framework/aclnn/sequence.h"
#include "hostops/loops/strided_iterator.h"
#include "runtime/memory/device_memory.h"

using namespace asctwin;

namespace l0op {
namespace {

using Flags = std::vector<uint8_t>;

Flags ReadFlags(const aclTensor& mask) {
  const TensorArgument view = mask.Value();
  if (view.type != ElementType::Bool && view.type != ElementType::UInt8)
    throw Error("the mask must be bool or uint8, but is {}", Describe(view));
  if (mask.IsFromWorkspace())
    throw Error("the mask is read in the first phase, so it cannot come from an earlier step");
  RequireWalkable(view);
  if (!view.hostValues) RequireDeviceMemory(view, "the mask");
  Flags flags(view.Count());
  if (!flags.empty()) view.CopyTo(reinterpret_cast<std::byte*>(flags.data()));
  return flags;
}

// Has no branch on a flag, since masks are often random. A false one is written too, and overwritten by the next.
void WriteCoordinates(const Flags& flags, const Dimensions& shape, size_t axis, std::span<int64_t> coordinates) {
  const int64_t length = shape[axis];
  int64_t step = 1;
  for (size_t inner = axis + 1; inner < shape.size(); ++inner) step *= shape[inner];
  const uint8_t* flag = flags.data();
  int64_t coordinate = 0;
  int64_t untilNext = step;
  for (size_t found = 0; found < coordinates.size(); found += *flag++ != 0 ? 1 : 0) {
    coordinates[found] = coordinate;
    if (--untilNext != 0) continue;
    untilNext = step;
    if (++coordinate == length) coordinate = 0;
  }
}

}  // namespace

const aclTensorList* TrueCoordinates(const aclTensor* mask, aclOpExecutor* executor) {
  if (mask == nullptr) return nullptr;
  return MakeOrNull(__func__, [&] {
    const auto flags = std::make_shared<const Flags>(ReadFlags(*Resolve(mask)));
    const int64_t count = std::ssize(*flags) - std::count(flags->begin(), flags->end(), 0);
    const Dimensions shape = mask->Value().shape;
    Sequence& sequence = Sequence::Of(executor);
    std::vector<const aclTensor*> results;
    for (size_t axis = 0; axis < shape.size(); ++axis) {
      results.push_back(sequence.NewScratch(TensorArgument::Dense(ElementType::Int64, {count})));
      sequence.AddHostStep(results.back(), {}, [=](std::span<const TensorArgument> tensors) {
        WriteCoordinates(*flags, shape, axis, {reinterpret_cast<int64_t*>(tensors[0].Data()), tensors[0].Count()});
      });
    }
    return executor->AllocTensorList(results.data(), results.size());
  });
}

}  // namespace l0op
