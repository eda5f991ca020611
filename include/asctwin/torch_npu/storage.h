// The storage of an npu tensor, which carries a format. Extensions cast to their own copies of these two structs, so
// the members and their order are torch_npu's. Compiles as C++17.
#pragma once

#include <ATen/core/Tensor.h>
#include <c10/core/StorageImpl.h>

#include "asctwin/acl/base.h"

namespace torch_npu {

struct NPUStorageDesc {
  struct use_byte_size_t {};

  c10::SmallVector<int64_t, 5> base_sizes_;
  c10::SmallVector<int64_t, 5> base_strides_;
  c10::SmallVector<int64_t, 5> storage_sizes_;
  int64_t base_offset_ = 0;
  use_byte_size_t base_dtype_ = {};
  aclFormat origin_format_ = ACL_FORMAT_ND;
  aclFormat npu_format_ = ACL_FORMAT_ND;
  caffe2::TypeMeta data_type_ = caffe2::TypeMeta::Make<uint8_t>();
};

struct NPUStorageImpl : c10::StorageImpl {
  using StorageImpl::StorageImpl;
  NPUStorageDesc get_npu_desc() const { return npu_desc_; }

  NPUStorageDesc npu_desc_;
};

struct NPUBridge {
  static NPUStorageImpl* GetNpuStorageImpl(c10::StorageImpl* storage) { return static_cast<NPUStorageImpl*>(storage); }
  static NPUStorageImpl* GetNpuStorageImpl(const c10::Storage& storage) {
    TORCH_CHECK(storage.device_type() == c10::DeviceType::PrivateUse1,
                "only npu tensors have a format, but this one is on ", storage.device());
    return GetNpuStorageImpl(storage.unsafeGetStorageImpl());
  }
  static NPUStorageImpl* GetNpuStorageImpl(const at::Tensor& tensor) { return GetNpuStorageImpl(tensor.storage()); }
  static NPUStorageDesc& GetNpuStorageImplDesc(const at::Tensor& tensor) {
    return GetNpuStorageImpl(tensor)->npu_desc_;
  }
};

}  // namespace torch_npu

namespace asctwin::npu {

constexpr int64_t kFractalRows = 16;

// In these, memory holds the elements as PyTorch's strides say.
inline bool IsBaseFormat(int64_t format) {
  return format == ACL_FORMAT_ND || format == ACL_FORMAT_NCHW || format == ACL_FORMAT_NHWC ||
         format == ACL_FORMAT_NCDHW || format == ACL_FORMAT_NCL;
}

// `at::from_blob` and DLPack make plain storages, which count as ND.
inline const torch_npu::NPUStorageDesc& DescriptionOf(const c10::Storage& storage) {
  static const torch_npu::NPUStorageDesc plain;
  const auto* own = dynamic_cast<const torch_npu::NPUStorageImpl*>(storage.unsafeGetStorageImpl());
  return own != nullptr ? own->npu_desc_ : plain;
}

// The shape of the memory that holds a tensor in a format.
inline c10::SmallVector<int64_t, 5> StoredSizes(at::IntArrayRef sizes, int64_t format, caffe2::TypeMeta type) {
  c10::SmallVector<int64_t, 5> stored(sizes.begin(), sizes.end());
  if (IsBaseFormat(format)) return stored;
  TORCH_CHECK_NOT_IMPLEMENTED(format == ACL_FORMAT_FRACTAL_NZ, "format ", format,
                              " is not supported yet; npu tensors can be in ND (2), its kin, and FRACTAL_NZ (29)");
  TORCH_CHECK(sizes.size() >= 2, "FRACTAL_NZ needs at least 2 dimensions, but the shape is ", sizes);
  // In this format, int32 holds packed 4-bit integers, of which a fractal's row has 32 bytes.
  const int64_t width = type.itemsize() == 1 ? 32 : type == at::kInt ? 8 : 16;
  const int64_t columns = stored.pop_back_val();
  const int64_t rows = stored.pop_back_val();
  stored.append({(columns + width - 1) / width, (rows + kFractalRows - 1) / kFractalRows, kFractalRows, width});
  return stored;
}

// For a tensor that is the first to use its storage.
inline void Describe(const at::Tensor& tensor, int64_t format) {
  torch_npu::NPUStorageDesc& description = torch_npu::NPUBridge::GetNpuStorageImplDesc(tensor);
  description.base_sizes_ = tensor.sizes();
  description.base_strides_ = tensor.strides();
  description.storage_sizes_ = StoredSizes(tensor.sizes(), format, tensor.dtype());
  description.npu_format_ = static_cast<aclFormat>(format);
  description.data_type_ = tensor.dtype();
}

inline at::Tensor NewInFormat(const at::Tensor& like, at::IntArrayRef sizes, int64_t format) {
  at::Tensor tensor = like.new_empty(StoredSizes(sizes, format, like.dtype()));
  tensor.unsafeGetTensorImpl()->set_sizes_contiguous(sizes);
  Describe(tensor, format);
  return tensor;
}

}  // namespace asctwin::npu
