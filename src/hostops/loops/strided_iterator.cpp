#include "hostops/loops/strided_iterator.h"

#include <fmt/ranges.h>

#include <numeric>

#include "asctwin/opdev/types.h"
#include "base/error.h"
#include "hostops/loops/parallel.h"
#include "hostops/loops/transposing_copy.h"
#include "numerics/elements.h"

namespace asctwin {
namespace {

constexpr size_t kChunk = Conversion::kMostAtOnce;
constexpr size_t kWidestElement = 16;
// The bytes from which simd::Transfer beats memcpy.
constexpr int64_t kLongTransfer = 2048;

// Each thread has one for each tensor, and a spare for elements on their way to or from a conversion.
constexpr size_t kSpare = StridedIterator::kMostInputs + 1;
std::byte* Buffer(size_t which) {
  static thread_local std::vector<std::array<std::byte, kChunk * kWidestElement>> buffers(kSpare + 1);
  return buffers[which].data();
}

// Rows of elements. The steps are in bytes.
struct Block {
  std::byte* data;
  int64_t step;
  int64_t rowStep;
};

template <class T>
void CopyBlockOf(Block to, Block from, int64_t rows, int64_t length) {
  constexpr int64_t kSize = sizeof(T);
  const auto eachRow = [&](auto copy) {
    for (int64_t row = 0; row < rows; ++row) copy(to.data + row * to.rowStep, from.data + row * from.rowStep);
  };
  // Below this, getting ready for vectors takes longer than the copy.
  const bool isLong = length >= 8 && to.step == kSize;
  if (isLong && from.step == kSize && length * kSize < kLongTransfer) {
    eachRow([=](std::byte* row, const std::byte* values) { std::memcpy(row, values, length * kSize); });
  } else if (isLong && from.step == kSize) {
    eachRow([=, transfer = simd::FindTransfer(false)](std::byte* row, const std::byte* values) {
      transfer(row, values, length * kSize, values + length * kSize);
    });
  } else if (isLong && from.step == 0) {
    eachRow([=](std::byte* row, const std::byte* repeated) {
      T value;
      std::memcpy(&value, repeated, kSize);
#pragma GCC unroll 4
      for (int64_t i = 0; i < length; ++i) std::memcpy(row + i * kSize, &value, kSize);
    });
  } else {
    // The inner loop is the longer one.
    if (length < 8 && rows > length) {
      std::swap(rows, length);
      std::swap(to.step, to.rowStep);
      std::swap(from.step, from.rowStep);
    }
    eachRow([=](std::byte* row, const std::byte* values) {
#pragma GCC unroll 4
      for (int64_t i = 0; i < length; ++i) std::memcpy(row + i * to.step, values + i * from.step, kSize);
    });
  }
}

void CopyBlock(Block to, Block from, int64_t rows, int64_t length, uint64_t size) {
  static constexpr decltype(&CopyBlockOf<uint8_t>) kBySize[] = {CopyBlockOf<uint8_t>, CopyBlockOf<uint16_t>,
                                                                CopyBlockOf<uint32_t>, CopyBlockOf<uint64_t>,
                                                                CopyBlockOf<std::array<std::byte, kWidestElement>>};
  kBySize[std::countr_zero(size)](to, from, rows, length);
}

template <class Visit>
void ForEachChunk(uint64_t count, Visit visit) {
  hostops::ParallelFor(static_cast<int64_t>(count), 1, [&](uint64_t first, uint64_t end) {
    for (; first < end; first += kChunk) visit(first, std::min<size_t>(kChunk, end - first));
  });
}

void RequireBroadcasts(const Dimensions& from, const Dimensions& to) {
  const auto fits = [](int64_t length, int64_t wanted) { return length == 1 || length == wanted; };
  if (from.size() > to.size() || !std::equal(from.rbegin(), from.rend(), to.rbegin(), fits))
    throw Error("[{}] does not broadcast to [{}]", fmt::join(from, ", "), fmt::join(to, ", "));
}

// Along an axis of the shape, of this rank, that `tensor` is broadcast to.
int64_t BroadcastStride(const TensorArgument& tensor, size_t rank, size_t axis) {
  const size_t missing = rank - tensor.shape.size();
  return axis < missing || tensor.shape[axis - missing] == 1 ? 0 : tensor.strides[axis - missing];
}

ElementType GivenOrPromoted(ElementType given, std::span<const TensorArgument> inputs, const TensorArgument& output) {
  if (given != ElementType::Undefined) return given;
  ElementType type = inputs.empty() ? output.type : inputs.front().type;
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
  RequireBroadcasts(tensor.shape, shape);
  Dimensions strides(shape.size());
  for (size_t axis = 0; axis < shape.size(); ++axis) strides[axis] = BroadcastStride(tensor, shape.size(), axis);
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

StridedIterator::Walk::Walk(std::byte* data, ElementType type, const Conversion& conversion)
    : data_(data), size_(static_cast<int64_t>(BytesOf(type))), conversion_(conversion) {}

void StridedIterator::Walk::AddAxis(int64_t length, int64_t stride) {
  if (length == 1) return;
  if (rank_ != 0 && stride * size_ == axes_[rank_ - 1].step * axes_[rank_ - 1].length)
    axes_[rank_ - 1].length *= length;
  else
    axes_[rank_++] = {length, stride * size_};
}

void StridedIterator::Walk::Unroll(ElementType type) {
  if (rank_ == 0 || axes_[rank_ - 1].step != 0) return;
  uint64_t period = 1;
  for (size_t axis = 0; axis + 1 < rank_; ++axis) period *= axes_[axis].length;
  // A read may start anywhere in the period.
  const uint64_t count = period + kChunk;
  if (period > 2 * kChunk || period * axes_[rank_ - 1].length < 2 * count) return;
  unrolledSize_ = BytesOf(type);
  unrolled_.resize(count * unrolledSize_);
  for (uint64_t first = 0; first < count; first += kChunk) {
    const size_t length = std::min<size_t>(kChunk, count - first);
    std::memcpy(&unrolled_[first * unrolledSize_], Read(first, length, Buffer(0)), length * unrolledSize_);
  }
  period_ = period;
}

std::byte* StridedIterator::Walk::Locate(uint64_t first, int64_t* index) const {
  std::byte* address = data_;
  for (size_t axis = 0; axis <= rank_; first /= axes_[axis++].length) {
    index[axis] = static_cast<int64_t>(first % axes_[axis].length);
    address += index[axis] * axes_[axis].step;
  }
  return address;
}

template <class Visit>
void StridedIterator::Walk::ForEachBlock(uint64_t first, size_t count, Visit visit) const {
  int64_t index[kMostAxes] = {};
  std::byte* address = Locate(first, index);
  for (int64_t done = 0;;) {
    const int64_t left = static_cast<int64_t>(count) - done;
    const int64_t length = std::min(axes_[0].length - index[0], left);
    const int64_t rows = length == axes_[0].length ? std::min(left / length, axes_[1].length - index[1]) : 1;
    visit(address, done, rows, length);
    if (rows * length == left) return;
    done += rows * length;
    index[1] += rows - 1;
    address += (rows - 1) * axes_[1].step - std::exchange(index[0], 0) * axes_[0].step;
    for (size_t axis = 1; address += axes_[axis].step, ++index[axis] == axes_[axis].length; ++axis)
      address -= std::exchange(index[axis], 0) * axes_[axis].step;
  }
}

std::byte* StridedIterator::Walk::Contiguous(uint64_t first, size_t count) const {
  if (axes_[0].step != size_) return nullptr;
  if (rank_ == 1 && first + count <= static_cast<uint64_t>(axes_[0].length)) return data_ + first * size_;
  int64_t index[kMostAxes];
  std::byte* const address = Locate(first, index);
  return index[0] + static_cast<int64_t>(count) <= axes_[0].length ? address : nullptr;
}

const void* StridedIterator::Walk::Read(uint64_t first, size_t count, std::byte* buffer) const {
  if (period_ != 0) return &unrolled_[first % period_ * unrolledSize_];
  std::byte* dense = Contiguous(first, count);
  if (dense == nullptr) {
    dense = conversion_.IsNeeded() ? Buffer(kSpare) : buffer;
    ForEachBlock(first, count, [&](std::byte* address, int64_t done, int64_t rows, int64_t length) {
      CopyBlock({dense + done * size_, size_, length * size_}, {address, axes_[0].step, axes_[1].step}, rows, length,
                size_);
    });
  }
  if (!conversion_.IsNeeded()) return dense;
  conversion_(buffer, dense, count);
  return buffer;
}

std::byte* StridedIterator::Walk::Direct(uint64_t first, size_t count) const {
  return conversion_.IsNeeded() ? nullptr : Contiguous(first, count);
}

void StridedIterator::Walk::Write(uint64_t first, size_t count, const void* values) const {
  auto* dense = static_cast<std::byte*>(const_cast<void*>(values));
  if (conversion_.IsNeeded()) {
    if (std::byte* direct = Contiguous(first, count)) return conversion_(direct, values, count);
    conversion_(dense = Buffer(kSpare), values, count);
  }
  ForEachBlock(first, count, [&](std::byte* address, int64_t done, int64_t rows, int64_t length) {
    CopyBlock({address, axes_[0].step, axes_[1].step}, {dense + done * size_, size_, length * size_}, rows, length,
              size_);
  });
}

StridedIterator::StridedIterator(const TensorArgument& output, ElementType resultType)
    : output_(output), count_(output.Count()) {
  RequireWalkable(output);
  RequireDistinctElements(output);
  const std::span order(order_, output.shape.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](uint8_t axis) { return output.strides[axis]; });
  walks_.reserve(kMostInputs + 1);
  Walk& walk = walks_.emplace_back(output.Data(), output.type, Conversion(output.type, resultType));
  for (const uint8_t axis : order) walk.AddAxis(output.shape[axis], output.strides[axis]);
}

StridedIterator::StridedIterator(const TensorArgument& output, std::span<const TensorArgument> inputs,
                                 ElementType inputType, ElementType resultType)
    : StridedIterator(output,
                      resultType != ElementType::Undefined ? resultType : GivenOrPromoted(inputType, inputs, output)) {
  inputType = GivenOrPromoted(inputType, inputs, output);
  for (const TensorArgument& input : inputs) AddInput(input, inputType);
}

void StridedIterator::AddInput(const TensorArgument& input, ElementType type) {
  if (walks_.size() > kMostInputs) throw Error("a loop has at most {} inputs", kMostInputs);
  RequireWalkable(input);
  RequireBroadcasts(input.shape, output_.shape);
  std::byte* data = input.Data();
  // Values on the host are copied too, since they would not outlive `input`.
  if (input.hostValues || MayBeOverwritten(input, output_))
    data = copies_.emplace_back(data, data + input.Reach()).data();
  Walk& walk = walks_.emplace_back(data, input.type, Conversion(type, input.type));
  const size_t rank = output_.shape.size();
  for (const uint8_t axis : std::span(order_, rank))
    walk.AddAxis(output_.shape[axis], BroadcastStride(input, rank, axis));
  if (count_ > kChunk) walk.Unroll(type);
}

void StridedIterator::Run(const Loop& loop) const {
  ForEachChunk(count_, [&](uint64_t first, size_t count) {
    const void* inputs[kMostInputs];
    for (size_t i = 1; i < walks_.size(); ++i) inputs[i - 1] = walks_[i].Read(first, count, Buffer(i));
    std::byte* const direct = walks_[0].Direct(first, count);
    loop(direct != nullptr ? direct : Buffer(0), inputs, count);
    if (direct == nullptr) walks_[0].Write(first, count, Buffer(0));
  });
}

void StridedIterator::Copy() const {
  ForEachChunk(count_, [&](uint64_t first, size_t count) {
    std::byte* const direct = walks_[0].Direct(first, count);
    const void* values = walks_[1].Read(first, count, direct != nullptr ? direct : Buffer(0));
    if (values != direct) walks_[0].Write(first, count, values);
  });
}

void CopyElements(const TensorArgument& to, const TensorArgument& from) {
  if (!hostops::CopyByTransposing(to, from)) StridedIterator(to, {&from, 1}, to.type).Copy();
}

}  // namespace asctwin
