#include "hostops/loops/dense.h"

#include "hostops/loops/strided_iterator.h"

namespace asctwin::hostops {

DenseArray::DenseArray(const TensorArgument& tensor, ElementType type)
    : tensor_(&tensor), view_(TensorArgument::Dense(type, tensor.shape)) {
  if (tensor.type != type || !tensor.IsContiguous()) copy_ = std::make_unique_for_overwrite<std::byte[]>(view_.Bytes());
  view_.storage = copy_ ? copy_.get() : tensor.Data();
}

DenseArray DenseArray::ForReading(const TensorArgument& tensor, ElementType type) {
  DenseArray array(tensor, type);
  if (array.copy_) CopyElements(array.view_, tensor);
  return array;
}

DenseArray DenseArray::CopyOf(const TensorArgument& tensor) {
  DenseArray array(tensor, tensor.type);
  if (!array.copy_) array.copy_ = std::make_unique_for_overwrite<std::byte[]>(array.view_.Bytes());
  array.view_.storage = array.copy_.get();
  CopyElements(array.view_, tensor);
  return array;
}

void DenseArray::WriteBack() const {
  if (copy_) CopyElements(*tensor_, view_);
}

}  // namespace asctwin::hostops
