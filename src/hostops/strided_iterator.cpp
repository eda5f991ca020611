#include "hostops/strided_iterator.h"

#include <fmt/format.h>

#include <atomic>

#include "asctwin/opdev/types.h"
#include "device/error.h"
#include "device/thread_pool.h"
#include "numerics/elements.h"

namespace asctwin {
namespace {

constexpr size_t kChunk = Conversion::kMostAtOnce;
constexpr size_t kWidestElement = 16;
// What a thread takes at a time.
constexpr uint64_t kShare = 32 * kChunk;

template <size_t kSize>
void CopyStepped(std::byte* to, int64_t toStep, const std::byte* from, int64_t fromStep, size_t count) {
  for (size_t i = 0; i < count; ++i) std::memcpy(to + i * toStep, from + i * fromStep, kSize);
}

void CopyRow(std::byte* to, int64_t toStep, const std::byte* from, int64_t fromStep, size_t count, uint64_t size) {
  if (toStep == fromStep && toStep == static_cast<int64_t>(size)) {
    std::memcpy(to, from, count * size);
    return;
  }
  constexpr decltype(&CopyStepped<1>) kBySize[] = {CopyStepped<1>, CopyStepped<2>, CopyStepped<4>, CopyStepped<8>,
                                                   CopyStepped<kWidestElement>};
  kBySize[std::countr_zero(size)](to, toStep, from, fromStep, count);
}

ElementType Promoted(std::span<const TensorArgument> inputs) {
  ElementType type = inputs.front().type;
  for (const TensorArgument& input : inputs) {
    const op::DataType common = op::PromoteType(static_cast<op::DataType>(type), static_cast<op::DataType>(input.type));
    if (common == ge::DT_UNDEFINED) throw Error("{} and {} have no common type", NameOf(type), NameOf(input.type));
    type = static_cast<ElementType>(common);
  }
  return type;
}

// An input that is the output itself is read just before each element is written, which does no harm.
bool MayBeOverwritten(const TensorArgument& input, const TensorArgument& output) {
  const bool isSame = input.Data() == output.Data() && input.shape == output.shape && input.strides == output.strides &&
                      BitsOf(input.type) == BitsOf(output.type);
  return !isSame && input.Data() < output.Data() + output.Reach() && output.Data() < input.Data() + input.Reach();
}

}  // namespace

TensorArgument Broadcast(TensorArgument tensor, const Dimensions& shape) {
  const size_t rank = tensor.shape.size();
  Dimensions strides(shape.size(), 0);
  for (size_t back = 1; back <= rank; ++back) {
    const int64_t length = tensor.shape[rank - back];
    if (back > shape.size() || (length != 1 && length != shape[shape.size() - back]))
      throw Error("[{}] does not broadcast to [{}]", fmt::join(tensor.shape, ", "), fmt::join(shape, ", "));
    if (length != 1) strides[shape.size() - back] = tensor.strides[rank - back];
  }
  tensor.shape = shape;
  tensor.strides = strides;
  tensor.Validate();
  return tensor;
}

void RequireWalkable(const TensorArgument& tensor) {
  if (BitsOf(tensor.type) < 8) throw Error("a tensor of {} must be contiguous, and keep its type", NameOf(tensor.type));
  if (!IsPlain(tensor.format)) throw Error("the format {} is not supported here", ge::GetFormatName(tensor.format));
}

void RequireDistinctElements(const TensorArgument& output) {
  bool repeats = output.Reach() < output.Bytes();
  for (size_t axis = 0; axis < output.shape.size(); ++axis)
    repeats |= output.shape[axis] > 1 && output.strides[axis] == 0;
  if (repeats && output.Count() != 0) {
    throw Error("an output's elements must not share memory, but its shape is [{}] and its strides are [{}]",
                fmt::join(output.shape, ", "), fmt::join(output.strides, ", "));
  }
}

StridedIterator::Walk::Walk(const TensorArgument& tensor, const Conversion& conversion)
    : data_(tensor.Data()), size_(BytesOf(tensor.type)), conversion_(conversion) {
  RequireWalkable(tensor);
  for (size_t axis = tensor.shape.size(); axis-- > 0;) {
    const int64_t step = tensor.strides[axis] * static_cast<int64_t>(size_);
    if (tensor.shape[axis] == 1) continue;
    if (!lengths_.empty() && step == steps_.back() * lengths_.back()) {
      lengths_.back() *= tensor.shape[axis];
    } else {
      lengths_.push_back(tensor.shape[axis]);
      steps_.push_back(step);
    }
  }
  // The walk ends in an axis that it never finishes.
  lengths_.push_back(INT64_MAX);
  steps_.push_back(0);
}

template <class Visit>
void StridedIterator::Walk::ForEachRow(uint64_t first, size_t count, Visit visit) const {
  int64_t index[TensorArgument::kMaxRank + 1];
  std::byte* address = data_;
  for (size_t axis = 0; axis < lengths_.size(); first /= lengths_[axis++]) {
    index[axis] = static_cast<int64_t>(first % lengths_[axis]);
    address += index[axis] * steps_[axis];
  }
  for (size_t done = 0;;) {
    const size_t length = std::min<size_t>(lengths_[0] - index[0], count - done);
    visit(address, done, length);
    if ((done += length) == count) return;
    address -= std::exchange(index[0], 0) * steps_[0];
    for (size_t axis = 1; address += steps_[axis], ++index[axis] == lengths_[axis]; ++axis)
      address -= std::exchange(index[axis], 0) * steps_[axis];
  }
}

std::byte* StridedIterator::Walk::Contiguous(uint64_t first, size_t count) const {
  if (steps_[0] != static_cast<int64_t>(size_) || first % lengths_[0] + count > static_cast<uint64_t>(lengths_[0]))
    return nullptr;
  std::byte* start = nullptr;
  ForEachRow(first, count, [&](std::byte* row, size_t, size_t) { start = row; });
  return start;
}

const void* StridedIterator::Walk::Read(uint64_t first, size_t count, std::byte* buffer, std::byte* spare) const {
  std::byte* dense = Contiguous(first, count);
  if (dense == nullptr) {
    dense = conversion_.IsNeeded() ? spare : buffer;
    ForEachRow(first, count, [&](const std::byte* row, size_t done, size_t length) {
      CopyRow(dense + done * size_, size_, row, steps_[0], length, size_);
    });
  }
  if (!conversion_.IsNeeded()) return dense;
  conversion_(buffer, dense, count);
  return buffer;
}

std::byte* StridedIterator::Walk::Direct(uint64_t first, size_t count) const {
  return conversion_.IsNeeded() ? nullptr : Contiguous(first, count);
}

void StridedIterator::Walk::Write(uint64_t first, size_t count, const std::byte* values, std::byte* spare) const {
  if (conversion_.IsNeeded()) {
    if (std::byte* dense = Contiguous(first, count)) return conversion_(dense, values, count);
    conversion_(spare, values, count);
    values = spare;
  }
  ForEachRow(first, count, [&](std::byte* row, size_t done, size_t length) {
    CopyRow(row, steps_[0], values + done * size_, size_, length, size_);
  });
}

StridedIterator::StridedIterator(const TensorArgument& output, std::span<const TensorArgument> inputs,
                                 ElementType inputType, ElementType resultType)
    : count_(output.Count()) {
  if (inputs.size() > kMostInputs) throw Error("a loop has at most {} inputs, but got {}", kMostInputs, inputs.size());
  if (inputType == ElementType::Undefined) inputType = inputs.empty() ? output.type : Promoted(inputs);
  RequireDistinctElements(output);
  walks_.emplace_back(output, Conversion(output.type, resultType == ElementType::Undefined ? inputType : resultType));
  for (TensorArgument input : inputs) {
    // Values on the host are copied too, since they would not outlive `input`.
    if (input.hostValues || MayBeOverwritten(input, output)) {
      input.storage = copies_.emplace_back(input.Data(), input.Data() + input.Reach()).data();
      input.offset = 0;
      input.hostValues.reset();
    }
    walks_.emplace_back(Broadcast(input, output.shape), Conversion(inputType, input.type));
  }
}

void StridedIterator::Run(const Loop& loop) const {
  std::atomic<uint64_t> next = 0;
  const auto work = [&] {
    // One for each tensor, and a spare.
    using Buffer = std::array<std::byte, kChunk * kWidestElement>;
    static thread_local std::vector<Buffer> buffers(kMostInputs + 2);
    std::byte* const spare = buffers.back().data();
    for (uint64_t share = 0; (share = next.fetch_add(kShare)) < count_;) {
      for (uint64_t first = share; first < std::min(count_, share + kShare); first += kChunk) {
        const size_t count = std::min<uint64_t>(kChunk, count_ - first);
        const void* inputs[kMostInputs];
        for (size_t i = 1; i < walks_.size(); ++i)
          inputs[i - 1] = walks_[i].Read(first, count, buffers[i].data(), spare);
        std::byte* const direct = walks_[0].Direct(first, count);
        loop(direct != nullptr ? direct : buffers[0].data(), inputs, count);
        if (direct == nullptr) walks_[0].Write(first, count, buffers[0].data(), spare);
      }
    }
  };
  count_ <= kShare ? work() : RunOnPool(work);
}

void CopyElements(const TensorArgument& to, const TensorArgument& from) {
  StridedIterator(to, {&from, 1}, to.type).Run([size = BytesOf(to.type)](void* output, auto inputs, size_t count) {
    std::memmove(output, inputs[0], count * size);
  });
}

}  // namespace asctwin
