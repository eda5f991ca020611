// Walks tensors of any strides and types together, and hands a loop their elements as plain arrays.
#pragma once

#include <functional>
#include <span>

#include "asctwin/opdev/tensor_argument.h"
#include "hostops/loops/conversion.h"

namespace asctwin {

// The view of `tensor` that repeats it to `shape`. An Error if it does not broadcast to that.
TensorArgument Broadcast(TensorArgument tensor, const Dimensions& shape);
// An Error for elements below a byte, and for blocked formats.
void RequireWalkable(const TensorArgument& tensor);
// An Error if several elements of the view are one in memory, as far as a quick look can tell.
void RequireDistinctElements(const TensorArgument& output);

class StridedIterator {
 public:
  static constexpr size_t kMostInputs = 4;
  // Is called on several threads at once.
  using Loop = std::function<void(void* output, const void* const* inputs, size_t count)>;

  // The loop writes `resultType`. `output` must live until the last input has been added.
  StridedIterator(const TensorArgument& output, ElementType resultType);
  // With inputs, which the loop gets as `inputType`. Where the types are left out, both are what the inputs promote to.
  StridedIterator(const TensorArgument& output, std::span<const TensorArgument> inputs,
                  ElementType inputType = ElementType::Undefined, ElementType resultType = ElementType::Undefined);

  // It is broadcast to the output's shape, and may overlap the output. The loop gets it as `type`.
  void AddInput(const TensorArgument& input, ElementType type);

  // The loop gets at most Conversion::kMostAtOnce elements at a time, in any order. Its first exception is passed on.
  void Run(const Loop& loop) const;
  // For one input, of the result's type.
  void Copy() const;

 private:
  // One tensor, without the axes of length 1, and with those joined that step as one.
  class Walk {
   public:
    Walk(std::byte* data, ElementType type, const Conversion& conversion);
    // From the innermost outwards.
    void AddAxis(int64_t length, int64_t stride);
    // If the elements repeat soon, as a scalar or a broadcast row does, lays them out as `type` once for all reads.
    void Unroll(ElementType type);

    // The elements from `first` on, as an array: in place if they are one already, and otherwise in `buffer`.
    const void* Read(uint64_t first, size_t count, std::byte* buffer) const;
    // Null if they cannot be written in place, and must go through Write.
    std::byte* Direct(uint64_t first, size_t count) const;
    void Write(uint64_t first, size_t count, const void* values) const;

   private:
    // The last is one that the walk never finishes.
    static constexpr size_t kMostAxes = TensorArgument::kMaxRank + 1;
    struct Axis {
      int64_t length = INT64_MAX;
      int64_t step = 0;  // In bytes.
    };

    std::byte* Locate(uint64_t first, int64_t* index) const;
    // Calls visit(address, elements before it, rows, length) for each stack of whole rows, and each part of a row.
    template <class Visit>
    void ForEachBlock(uint64_t first, size_t count, Visit visit) const;
    std::byte* Contiguous(uint64_t first, size_t count) const;

    std::byte* data_;
    int64_t size_;
    Conversion conversion_;
    size_t rank_ = 0;
    Axis axes_[kMostAxes];
    std::vector<std::byte> unrolled_;
    uint64_t period_ = 0;
    uint64_t unrolledSize_ = 0;
  };

  const TensorArgument& output_;
  uint64_t count_;
  uint8_t order_[TensorArgument::kMaxRank];  // The output's axes, by rising stride.
  std::vector<std::vector<std::byte>> copies_;
  std::vector<Walk> walks_;  // The output's, and then the inputs'.
};

// Broadcasts and converts `from` into `to`.
void CopyElements(const TensorArgument& to, const TensorArgument& from);

}  // namespace asctwin
