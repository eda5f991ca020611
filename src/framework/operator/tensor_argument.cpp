#include "asctwin/opdev/tensor_argument.h"

#include <fmt/ranges.h>

#include "base/error.h"
#include "numerics/elements.h"
#include "runtime/memory/device_memory.h"

namespace asctwin {
namespace {

// Far more than a chip has, and small enough that bits can be counted in 64.
constexpr double kMostElements = 0x1p52;

// Calls visit(address in the view, offset in the dense order, bytes) for each run of neighbouring elements.
template <class Visit>
void ForEachRun(const TensorArgument& tensor, Visit visit) {
  // Only such a tensor can have elements below a byte.
  if (tensor.IsContiguous() && tensor.Count() != 0) {
    visit(tensor.Data(), 0, tensor.Bytes());
    return;
  }
  const uint64_t size = BytesOf(tensor.type);
  size_t outer = tensor.shape.size();
  uint64_t run = 1;
  for (; outer > 0 && (tensor.shape[outer - 1] == 1 || tensor.strides[outer - 1] == static_cast<int64_t>(run)); --outer)
    run *= tensor.shape[outer - 1];

  Dimensions index(outer);
  std::byte* address = tensor.Data();
  for (uint64_t done = 0, count = tensor.Count(); done < count; done += run) {
    visit(address, done * size, run * size);
    for (size_t axis = outer; axis-- > 0;) {
      address += tensor.strides[axis] * size;
      if (++index[axis] < tensor.shape[axis]) break;
      address -= std::exchange(index[axis], 0) * tensor.strides[axis] * size;
    }
  }
}

}  // namespace

bool IsPlain(ge::Format format) {
  using namespace ge;
  constexpr ge::Format kPlain[] = {FORMAT_ND,    FORMAT_NCHW,  FORMAT_NHWC, FORMAT_HWCN,
                                   FORMAT_NDHWC, FORMAT_NCDHW, FORMAT_NC,   FORMAT_NCL};
  return std::count(std::begin(kPlain), std::end(kPlain), format) != 0;
}

TensorArgument TensorArgument::Dense(ElementType type, Dimensions shape) {
  TensorArgument tensor{type, ge::FORMAT_ND, shape, Dimensions(shape.size(), 0), shape};
  tensor.Validate();
  uint64_t stride = 1;
  for (size_t axis = shape.size(); axis-- > 0; stride *= std::max<int64_t>(shape[axis], 1))
    tensor.strides[axis] = static_cast<int64_t>(stride);
  return tensor;
}

TensorArgument TensorArgument::OnHost(ElementType type, Dimensions shape, const void* values) {
  TensorArgument tensor = Dense(type, std::move(shape));
  tensor.hostValues.emplace(static_cast<const std::byte*>(values),
                            static_cast<const std::byte*>(values) + tensor.Bytes());
  return tensor;
}

void TensorArgument::Validate() const {
  if (BitsOf(type) == 0) throw Error("type {} has no elements of a fixed size", static_cast<int>(type));
  if (strides.size() != shape.size())
    throw Error("the shape has {} dimensions, but the strides have {}", shape.size(), strides.size());
  if (offset < 0) throw Error("the offset must not be negative, but is {}", offset);
  for (const auto& [name, values] :
       {std::pair("shape", &shape), {"storage shape", &storageShape}, {"strides", &strides}}) {
    if (values->size() > kMaxRank)
      throw Error("a tensor has at most {} dimensions, but the {} has {}", kMaxRank, name, values->size());
    double product = 1;
    for (const int64_t value : *values) product *= value == 0 ? 1 : static_cast<double>(value);
    if (std::any_of(values->begin(), values->end(), [](int64_t value) { return value < 0; })) {
      throw Error("the {} must not be negative, but is [{}]", name, fmt::join(*values, ", "));
    }
    if (values != &strides && product > kMostElements)
      throw Error("the {} [{}] has more than 2^52 elements", name, fmt::join(*values, ", "));
  }
  auto last = static_cast<double>(offset);
  for (size_t axis = 0; axis < shape.size(); ++axis)
    last += static_cast<double>(std::max<int64_t>(shape[axis] - 1, 0)) * static_cast<double>(strides[axis]);
  if (last > kMostElements)
    throw Error("the strides [{}] and offset {} reach past 2^52 elements", fmt::join(strides, ", "), offset);
}

const Dimensions& TensorArgument::KernelShape() const { return IsPlain(format) ? shape : storageShape; }

uint64_t TensorArgument::Count() const {
  return std::accumulate(KernelShape().begin(), KernelShape().end(), uint64_t{1}, std::multiplies<>());
}

uint64_t TensorArgument::Bytes() const { return BytesOf(type, Count()); }

std::byte* TensorArgument::Data() const {
  if (hostValues) return const_cast<std::byte*>(hostValues->data());
  return storage != nullptr ? static_cast<std::byte*>(storage) + BytesOf(type, offset) : nullptr;
}

bool TensorArgument::IsContiguous() const {
  if (!IsPlain(format) || Count() == 0) return true;
  int64_t expected = 1;
  for (size_t axis = shape.size(); axis-- > 0; expected *= shape[axis]) {
    if (shape[axis] != 1 && strides[axis] != expected) return false;
  }
  return true;
}

uint64_t TensorArgument::Reach() const {
  if (IsContiguous()) return Bytes();
  uint64_t last = 0;
  for (size_t axis = 0; axis < shape.size(); ++axis) last += (shape[axis] - 1) * strides[axis];
  return BytesOf(type, last + 1);
}

void TensorArgument::CopyTo(std::byte* dense) const {
  const bool followsRuns = IsChecking() && HoldsUnwritten(Data(), Reach());
  ForEachRun(*this, [&](const std::byte* run, uint64_t at, uint64_t bytes) {
    if (followsRuns) NoteCopied(dense + at, run, bytes);
    std::memcpy(dense + at, run, bytes);
  });
  if (!followsRuns) NoteWritten(dense, Bytes());
}

void TensorArgument::CopyFrom(const std::byte* dense) const {
  const bool followsRuns = IsChecking() && (HoldsUnwritten(Data(), Reach()) || HoldsUnwritten(dense, Bytes()));
  ForEachRun(*this, [&](std::byte* run, uint64_t at, uint64_t bytes) {
    if (followsRuns) NoteCopied(run, dense + at, bytes);
    std::memcpy(run, dense + at, bytes);
  });
  if (!followsRuns) NoteWritten(Data(), Reach());
}

void TensorArgument::ConvertTo(ElementType wanted) {
  if (wanted == type) return;
  if (!IsReal(type) || !IsReal(wanted)) throw Error("values of type {} cannot become {}", NameOf(type), NameOf(wanted));
  std::vector<std::byte> converted(BytesOf(wanted, Count()));
  for (uint64_t i = 0; i < Count(); ++i)
    StoreNumber(&converted[BytesOf(wanted, i)], wanted, LoadNumber(Data() + BytesOf(type, i), type));
  hostValues = std::move(converted);
  type = wanted;
}

std::string Describe(const TensorArgument& tensor) {
  return fmt::format("{}[{}]", NameOf(tensor.type), fmt::join(tensor.shape, ", "));
}

}  // namespace asctwin
