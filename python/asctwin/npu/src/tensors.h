// Making, resizing and copying tensors. Device memory is the host's too, so a CPU tensor can stand for one on the
// device.
#pragma once

#include <ATen/EmptyTensor.h>
#include <ATen/core/Tensor.h>
#include <c10/core/CPUAllocator.h>

#include "allocators.h"

namespace asctwin::npu {

inline bool IsOnDevice(const at::Tensor& tensor) { return tensor.defined() && tensor.is_privateuseone(); }

inline void RequirePlainOptions(std::optional<at::Layout> layout, std::optional<at::Device> device,
                                std::optional<bool> pinned) {
  if (device) RequireIndex(device->index());
  TORCH_CHECK_NOT_IMPLEMENTED(layout.value_or(at::kStrided) == at::kStrided, "npu tensors must be strided, but got ",
                              *layout);
  TORCH_CHECK(!pinned.value_or(false), "Only dense CPU tensors can be pinned");
}

inline at::Tensor Empty(at::IntArrayRef sizes, std::optional<at::ScalarType> type, std::optional<at::Layout> layout,
                        std::optional<at::Device> device, std::optional<bool> pinned,
                        std::optional<at::MemoryFormat> format) {
  RequirePlainOptions(layout, device, pinned);
  return at::detail::empty_generic(sizes, &DeviceAllocator::Instance(),
                                   c10::DispatchKeySet(c10::DispatchKey::PrivateUse1), c10::dtype_or_default(type),
                                   format);
}

inline at::Tensor EmptyStrided(at::IntArrayRef sizes, at::IntArrayRef strides, std::optional<at::ScalarType> type,
                               std::optional<at::Layout> layout, std::optional<at::Device> device,
                               std::optional<bool> pinned) {
  RequirePlainOptions(layout, device, pinned);
  return at::detail::empty_strided_generic(sizes, strides, &DeviceAllocator::Instance(),
                                           c10::DispatchKeySet(c10::DispatchKey::PrivateUse1),
                                           c10::dtype_or_default(type));
}

inline at::Tensor& SetEmpty(at::Tensor& tensor) {
  return tensor.set_(c10::Storage(c10::Storage::use_byte_size_t(), 0, &DeviceAllocator::Instance(), true), 0, {0}, {});
}

// It does not own the memory. If it has to grow, it moves to the host's.
inline c10::Storage HostAlias(const c10::Storage& storage) {
  return {c10::Storage::use_byte_size_t(), storage.nbytes(), c10::DataPtr(storage.mutable_data(), at::kCPU),
          c10::GetCPUAllocator(), true};
}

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
  at::Tensor alias = at::detail::make_tensor<c10::TensorImpl>(
      std::move(storage), c10::DispatchKeySet(c10::DispatchKey::CPU), tensor.dtype());
  CopyLayout(alias, tensor);
  return alias;
}

// Tells the checker of exactly the tensor's elements, and not of the gaps between them.
inline void NoteTensorWritten(const at::Tensor& tensor) {
  if (tensor.numel() == 0) return;
  const void* const start = tensor.const_data_ptr();
  const size_t reach = at::detail::computeStorageNbytes(tensor.sizes(), tensor.strides(), tensor.itemsize());
  if (!HoldsUnwritten(start, reach)) return;
  std::vector<std::pair<int64_t, int64_t>> axes;  // Stride in bytes, and size.
  for (int64_t axis = 0; axis < tensor.dim(); ++axis) {
    if (tensor.size(axis) > 1 && tensor.stride(axis) != 0)
      axes.emplace_back(tensor.stride(axis) * tensor.element_size(), tensor.size(axis));
  }
  std::sort(axes.begin(), axes.end());
  int64_t runBytes = tensor.element_size(), runs = 1;
  auto outer = axes.begin();
  for (; outer != axes.end() && outer->first == runBytes; ++outer) runBytes *= outer->second;
  for (auto axis = outer; axis != axes.end(); ++axis) runs *= axis->second;
  // A process that does not check should not pay for a record of every gap.
  constexpr int64_t kMostRunsUnchecked = 4096;
  if (runs > kMostRunsUnchecked && !IsChecking()) return NoteWritten(start, reach);
  for (int64_t run = 0; run < runs; ++run) {
    const auto* address = static_cast<const std::byte*>(start);
    int64_t rest = run;
    for (auto axis = outer; axis != axes.end(); rest /= axis->second, ++axis)
      address += rest % axis->second * axis->first;
    NoteWritten(address, runBytes);
  }
}

inline bool HaveSameBytes(const at::Tensor& a, const at::Tensor& b) {
  return !a._is_zerotensor() && !b._is_zerotensor() && a.dtype() == b.dtype() && a.sizes() == b.sizes() &&
         a.strides() == b.strides() && a.is_non_overlapping_and_dense() && a.is_conj() == b.is_conj() &&
         a.is_neg() == b.is_neg();
}

inline at::Tensor& Copy(at::Tensor& to, const at::Tensor& from, bool /*nonBlocking*/) {
  IsOnDevice(to) ? JoinStream() : Synchronize();
  const bool shareStorage = to.is_alias_of(from);
  const auto onHost = [](const at::Tensor& tensor) {
    return IsOnDevice(tensor) ? HostAlias(tensor, HostAlias(tensor.storage())) : tensor;
  };
  at::Tensor target = onHost(to);
  const at::Tensor source = shareStorage ? HostAlias(from, target.storage()) : onHost(from);
  if (!shareStorage && target.is_cpu() && source.is_cpu() && HaveSameBytes(to, from)) {
    // This way the checker follows undefined data.
    CopyBytes(to.mutable_data_ptr(), from.const_data_ptr(), to.nbytes());
  } else {
    target.copy_(source);
    if (IsOnDevice(to)) NoteTensorWritten(to);
  }
  return to;
}

inline at::Scalar Item(const at::Tensor& tensor) {
  Synchronize();
  return HostAlias(tensor, HostAlias(tensor.storage())).item();
}

}  // namespace asctwin::npu
