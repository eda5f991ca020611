// What extensions use of torch_npu's C++ API, beyond streams. Compiles as C++17.
#pragma once

#include <ATen/ATen.h>

#include <cstdio>
#include <functional>
#include <string>
#include <vector>

#include "asctwin/torch_npu/storage.h"
#include "asctwin/torch_npu/streams.h"

// torch_npu's headers give these, and extensions count on it.
using std::string;  // NOLINT(misc-unused-using-decls)
using std::vector;  // NOLINT(misc-unused-using-decls)

#define ASCEND_LOGE(format, ...) std::fprintf(stderr, "[ERROR] " format "\n", ##__VA_ARGS__)
#define ASCEND_LOGW(...) static_cast<void>(sizeof std::printf(__VA_ARGS__))
#define ASCEND_LOGI ASCEND_LOGW
#define ASCEND_LOGD ASCEND_LOGW
#define TORCH_NPU_WARN TORCH_WARN
#define TORCH_NPU_WARN_ONCE TORCH_WARN_ONCE
// Each ends the message of a TORCH_CHECK.
#define OPS_ERROR(code) " [" #code "]"
#define PTA_ERROR OPS_ERROR

namespace at_npu::key {

constexpr c10::DeviceType NativeDeviceType = asctwin::npu::kType;
constexpr c10::DispatchKey NativeDispatchKey = c10::DispatchKey::PrivateUse1;

}  // namespace at_npu::key

namespace torch_npu::utils {

inline c10::DeviceType get_npu_device_type() { return asctwin::npu::kType; }
inline bool is_npu(const at::Device& device) { return device.is_privateuseone(); }
inline bool is_npu(const at::TensorOptions& options) { return is_npu(options.device()); }
inline bool is_npu(const at::Tensor& tensor) { return tensor.defined() && is_npu(tensor.device()); }

}  // namespace torch_npu::utils

namespace at_npu::native {

inline int64_t get_npu_format(const at::Tensor& tensor) {
  return asctwin::npu::DescriptionOf(tensor.storage()).npu_format_;
}

inline std::vector<int64_t> get_npu_storage_sizes(const at::Tensor& tensor) {
  const auto& stored = asctwin::npu::DescriptionOf(tensor.storage()).storage_sizes_;
  return {stored.begin(), stored.end()};
}

inline at::Tensor empty_with_format(c10::IntArrayRef sizes, const c10::TensorOptions& options, int64_t format,
                                    bool /*keepsFormat*/ = false) {
  return asctwin::npu::NewInFormat(at::empty({0}, options), sizes, format);
}

inline at::Tensor npu_format_cast(const at::Tensor& tensor, int64_t format) {
  if (get_npu_format(tensor) == format) return tensor;
  return asctwin::npu::NewInFormat(tensor, tensor.sizes(), format).copy_(tensor);
}

// Takes what `at::from_blob` does.
template <class... More>
at::Tensor from_blob(void* data, c10::IntArrayRef sizes, const More&... more) {
  const at::Tensor plain = at::from_blob(data, sizes, more...);
  c10::StorageImpl& memory = *plain.storage().unsafeGetStorageImpl();
  const c10::Storage storage(c10::make_intrusive<torch_npu::NPUStorageImpl>(
      c10::StorageImpl::use_byte_size_t(), memory.sym_nbytes(), memory.set_data_ptr({}), nullptr, false));
  plain.unsafeGetTensorImpl()->set_storage_keep_dtype(storage);
  asctwin::npu::Describe(plain, ACL_FORMAT_ND);
  return plain;
}

struct FormatHelper {
  static aclFormat GetFormat(const at::Tensor& tensor) { return static_cast<aclFormat>(get_npu_format(tensor)); }
  static bool IsBaseFormatType(aclFormat format) { return asctwin::npu::IsBaseFormat(format); }
  static bool IsBaseFormatType(const at::Tensor& tensor) { return IsBaseFormatType(GetFormat(tensor)); }
  static bool IsOpInputBaseFormat(const at::Tensor& tensor) {
    return !torch_npu::utils::is_npu(tensor) || IsBaseFormatType(tensor);
  }
};

struct OpPreparation {
  static at::Tensor apply_tensor_without_format(const at::Tensor& like) { return like.new_empty(like.sizes()); }
  static at::Tensor apply_tensor_without_format(const at::Tensor& like, c10::IntArrayRef sizes) {
    return like.new_empty(sizes);
  }
  static at::Tensor apply_tensor_without_format(c10::IntArrayRef sizes, const c10::TensorOptions& options) {
    return at::empty(sizes, options);
  }
  static at::Tensor apply_tensor_with_format(c10::IntArrayRef sizes, const c10::TensorOptions& options, int64_t format,
                                             bool /*keepsFormat*/ = false) {
    return empty_with_format(sizes, options, format);
  }
  static at::Tensor unsafe_empty_workspace(uint64_t bytes) {
    return at::empty({static_cast<int64_t>(bytes)}, at::device(asctwin::npu::TheDevice()).dtype(at::kByte));
  }
};

struct NpuUtils {
  static at::Tensor format_contiguous(const at::Tensor& tensor) { return tensor.contiguous(); }
};

using PROC_FUNC = std::function<int()>;

// torch_npu hands the function to a thread of its own. Here it runs at once.
class OpCommand {
 public:
  static void RunOpApi(const std::string& name, const PROC_FUNC& launch, bool waits = false) {
    const c10_npu::NPUStream stream = c10_npu::getCurrentNPUStream();
    const int code = launch();
    TORCH_CHECK(code == ACL_SUCCESS, name, " failed with error ", code, ": ", asctwin::npu::RecentError());
    if (waits) stream.synchronize();
  }
  static void RunOpApiV2(const std::string& name, const PROC_FUNC& launch, bool waits = false) {
    RunOpApi(name, launch, waits);
  }

  OpCommand& Name(const std::string& name) {
    name_ = name;
    return *this;
  }
  void SetCustomHandler(PROC_FUNC launch) { launch_ = std::move(launch); }
  void Run() {
    TORCH_CHECK_NOT_IMPLEMENTED(launch_, "the OpCommand ", name_,
                                " needs SetCustomHandler, since aclop is not supported");
    RunOpApi(name_, launch_);
  }

 private:
  std::string name_;
  PROC_FUNC launch_;
};

}  // namespace at_npu::native
