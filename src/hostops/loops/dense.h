// Tensors as plain row-major arrays of one type, for loops that cannot take strides. Most need no copy.
#pragma once

#include <memory>

#include "asctwin/opdev/tensor_argument.h"

namespace asctwin::hostops {

class DenseArray {
 public:
  // These are `tensor`'s own memory where that will do, so it must outlive them. One for writing starts undefined.
  static DenseArray ForReading(const TensorArgument& tensor, ElementType type);
  // Always a copy, which may then be changed.
  static DenseArray CopyOf(const TensorArgument& tensor);
  static DenseArray ForWriting(const TensorArgument& tensor, ElementType type) { return {tensor, type}; }

  const TensorArgument& View() const { return view_; }
  template <class T>
  T* As() const {
    return reinterpret_cast<T*>(view_.Data());
  }
  // Makes the tensor hold what was written.
  void WriteBack() const;

 private:
  DenseArray(const TensorArgument& tensor, ElementType type);

  const TensorArgument* tensor_;
  TensorArgument view_;
  std::unique_ptr<std::byte[]> copy_;
};

}  // namespace asctwin::hostops
