// Making tensors. Device memory is the host's too, so a CPU tensor can stand for one on the
// device.
#pragma once

#include <ATen/EmptyTensor.h>
#include <ATen/core/Tensor.h>

#include "formats.h"

namespace asctwin::npu {

inline bool IsOnDevice(const at::Tensor& tensor) { return tensor.defined() && tensor.is_privateuseone(); }

inline void RequirePlainOptions(std::optional<at::Layout> layout, std::optional<at::Device> device,
                                std::optional<bool> pinned) {
  if (device) RequireIndex(device->index());
  TORCH_CHECK_NOT_IMPLEMENTED(layout.value_or(at::kStrided) == at::kStrided, "npu tensors must be strided, but got ",
                              *layout);
  TORCH_CHECK(!pinned.value_or(false), "Only dense CPU tensors can be pinned");
}

inline at::Tensor TensorOn(c10::Storage storage, c10::DispatchKey key, caffe2::TypeMeta type) {
  return at::detail::make_tensor<c10::TensorImpl>(std::move(storage), c10::DispatchKeySet(key), type);
}

// torch_npu labels a new tensor by its rank.
inline at::Tensor Described(at::Tensor tensor) {
  Describe(tensor, tensor.dim() == 4 ? ACL_FORMAT_NCHW : tensor.dim() == 5 ? ACL_FORMAT_NCDHW : ACL_FORMAT_ND);
  return tensor;
}

inline at::Tensor Empty(at::IntArrayRef sizes, std::optional<at::ScalarType> type, std::optional<at::Layout> layout,
                        std::optional<at::Device> device, std::optional<bool> pinned,
                        std::optional<at::MemoryFormat> format) {
  RequirePlainOptions(layout, device, pinned);
  at::detail::check_size_nonnegative(sizes);
  const caffe2::TypeMeta element = c10::scalarTypeToTypeMeta(c10::dtype_or_default(type));
  at::Tensor tensor = TensorOn(NewStorage(at::detail::computeStorageNbytesContiguous(sizes, element.itemsize())),
                               c10::DispatchKey::PrivateUse1, element);
  tensor.unsafeGetTensorImpl()->set_sizes_contiguous(sizes);
  if (format) tensor.unsafeGetTensorImpl()->empty_tensor_restride(*format);
  return Described(std::move(tensor));
}

inline at::Tensor EmptyStrided(at::IntArrayRef sizes, at::IntArrayRef strides, std::optional<at::ScalarType> type,
                               std::optional<at::Layout> layout, std::optional<at::Device> device,
                               std::optional<bool> pinned) {
  RequirePlainOptions(layout, device, pinned);
  at::detail::check_size_nonnegative(sizes);
  const caffe2::TypeMeta element = c10::scalarTypeToTypeMeta(c10::dtype_or_default(type));
  at::Tensor tensor = TensorOn(NewStorage(at::detail::computeStorageNbytes(sizes, strides, element.itemsize())),
                               c10::DispatchKey::PrivateUse1, element);
  tensor.unsafeGetTensorImpl()->set_sizes_and_strides(sizes, strides);
  return Described(std::move(tensor));
}

// For a result of the CPU's kernel, or of the meta kernel.
inline at::Tensor EmptyLike(const at::Tensor& result) {
  return result.is_non_overlapping_and_dense()
             ? EmptyStrided(result.sizes(), result.strides(), result.scalar_type(), {}, {}, {})
             : Empty(result.sizes(), result.scalar_type(), {}, {}, {}, {});
}

inline at::Tensor& SetEmpty(at::Tensor& tensor) { return tensor.set_(NewStorage(0), 0, {0}, {}); }

inline void CopyLayout(const at::Tensor& to, const at::Tensor& from) {
  to.unsafeGetTensorImpl()->set_sizes_and_strides(from.sizes(), from.strides(), from.storage_offset());
  to._set_conj(from.is_conj());
  to._set_neg(from.is_neg());
}

inline at::Tensor HostAlias(const at::Tensor& tensor, c10::Storage storage) {
  const size_t needed =
      at::detail::computeStorageNbytes(tensor.sizes(), tensor.strides(), tensor.itemsize(), tensor.storage_offset());
  TORCH_CHECK(tensor.numel() == 0 || needed <= storage.nbytes(), "an npu tensor of shape ", tensor.sizes(), " needs ",
              needed, " bytes, but its storage has ", storage.nbytes());
  at::Tensor alias = TensorOn(std::move(storage), c10::DispatchKey::CPU, tensor.dtype());
  CopyLayout(alias, tensor);
  return alias;
}

// A captured task keeps this, since the tensor itself may later be given another shape or storage.
inline at::Tensor Frozen(const at::Tensor& tensor) {
  if (!IsOnDevice(tensor)) return tensor;
  at::Tensor alias = TensorOn(tensor.storage(), c10::DispatchKey::PrivateUse1, tensor.dtype());
  CopyLayout(alias, tensor);
  return alias;
}

}  // namespace asctwin::npu
