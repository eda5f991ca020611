// Walks tensors of any strides and types together, and hands a loop their elements as plain arrays.
#pragma once

#include <functional>
#include <span>

#include "asctwin/opdev/tensor_argument.h"
#include "hostops/conversion.h"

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

  // The inputs are broadcast to the output's shape. The loop gets them as `inputType`, and writes `resultType`.
  // Where those are left out, both are the type that the inputs promote to.
  StridedIterator(const TensorArgument& output, std::span<const TensorArgument> inputs,
                  ElementType inputType = ElementType::Undefined, ElementType resultType = ElementType::Undefined);

  // Any input may overlap the output.
  void Run(const Loop& loop) const;

 private:
  // One tensor, without the axes of length 1, and with those joined that step as one.
  class Walk {
   public:
    Walk(const TensorArgument& tensor, const Conversion& conversion);
    // The elements from `first` on, as an array: in place if they are one already, and otherwise in `buffer`.
    const void* Read(uint64_t first, size_t count, std::byte* buffer, std::byte* spare) const;
    // Null if they cannot be written in place, and must go through Write.
    std::byte* Direct(uint64_t first, size_t count) const;
    void Write(uint64_t first, size_t count, const std::byte* values, std::byte* spare) const;

   private:
    // Calls visit(address, elements before it, length) for each part of a row.
    template <class Visit>
    void ForEachRow(uint64_t first, size_t count, Visit visit) const;
    std::byte* Contiguous(uint64_t first, size_t count) const;

    std::byte* data_;
    uint64_t size_;
    Dimensions lengths_;  // From the innermost axis outwards.
    Dimensions steps_;    // In bytes.
    Conversion conversion_;
  };

  uint64_t count_;
  std::vector<std::vector<std::byte>> copies_;
  std::vector<Walk> walks_;  // The output's, and then the inputs'.
};

// Broadcasts and converts `from` into `to`.
void CopyElements(const TensorArgument& to, const TensorArgument& from);

}  // namespace asctwin
