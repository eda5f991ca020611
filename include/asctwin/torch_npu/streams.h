// torch_npu's devices, streams and guards. A PyTorch stream's id is its aclrtStream. Compiles as C++17.
#pragma once

#include <c10/core/DeviceGuard.h>
#include <c10/core/StreamGuard.h>

#include "asctwin/acl/runtime.h"

// libtorch_npu has this. It also gives the thread a context.
extern "C" ACL_FUNC_VISIBILITY aclrtStream asctwinTorchStream();

namespace asctwin::npu {

constexpr c10::DeviceType kType = c10::DeviceType::PrivateUse1;

inline c10::Device TheDevice() { return {kType, 0}; }

inline void RequireIndex(c10::DeviceIndex index) {
  TORCH_CHECK(index <= 0, "asctwin has one device, npu:0, but got npu:", static_cast<int>(index));
}

inline const char* RecentError() {
  const char* message = aclGetRecentErrMsg();
  return message != nullptr ? message : "no message";
}

inline void Require(aclError code) { TORCH_CHECK(code == ACL_SUCCESS, "npu error ", code, ": ", RecentError()); }

inline aclrtStream HandleOf(const c10::Stream& stream) { return reinterpret_cast<aclrtStream>(stream.id()); }

inline c10::Stream StreamOf(aclrtStream handle, c10::DeviceIndex index = 0) {
  RequireIndex(index);
  return c10::Stream(c10::Stream::UNSAFE, TheDevice(), reinterpret_cast<c10::StreamId>(handle));
}

}  // namespace asctwin::npu

#define NPU_CHECK_ERROR(code, ...) ::asctwin::npu::Require(code)

namespace c10_npu {

class NPUStream {
 public:
  enum Unchecked { UNCHECKED };

  NPUStream(Unchecked, c10::Stream stream) : stream_(stream) {}
  explicit NPUStream(c10::Stream stream) : stream_(stream) {
    TORCH_CHECK(stream.device_type() == asctwin::npu::kType, "expected a stream of npu, but got one of ",
                stream.device());
  }

  // The argument says whether to wait for torch_npu's own queue of calls, and there is none here.
  aclrtStream stream(bool /*drainsQueue*/ = true) const { return asctwin::npu::HandleOf(stream_); }
  operator aclrtStream() const { return stream(); }
  operator c10::Stream() const { return stream_; }
  c10::Stream unwrap() const { return stream_; }
  c10::StreamId id() const { return stream_.id(); }
  c10::Device device() const { return stream_.device(); }
  c10::DeviceType device_type() const { return stream_.device_type(); }
  c10::DeviceIndex device_index() const { return stream_.device_index(); }
  bool query() const { return stream_.query(); }
  void synchronize() const { stream_.synchronize(); }
  bool operator==(const NPUStream& other) const noexcept { return stream_ == other.stream_; }
  bool operator!=(const NPUStream& other) const noexcept { return stream_ != other.stream_; }

 private:
  c10::Stream stream_;
};

inline NPUStream getCurrentNPUStream(c10::DeviceIndex device = -1) {
  return NPUStream(asctwin::npu::StreamOf(asctwinTorchStream(), device));
}
inline NPUStream getDefaultNPUStream(c10::DeviceIndex device = -1) {
  return NPUStream(asctwin::npu::StreamOf(nullptr, device));
}
inline NPUStream getStreamFromPool(bool isHighPriority = false, c10::DeviceIndex device = -1) {
  const auto* guard = c10::impl::getDeviceGuardImpl(asctwin::npu::kType);
  return NPUStream(guard->getStreamFromGlobalPool({asctwin::npu::kType, device}, isHighPriority));
}
inline NPUStream getNPUStreamFromPool(c10::DeviceIndex device = -1) { return getStreamFromPool(false, device); }
inline void setCurrentNPUStream(NPUStream stream) {
  c10::impl::getDeviceGuardImpl(asctwin::npu::kType)->exchangeStream(stream);
}

inline c10::DeviceIndex device_count() noexcept { return 1; }
inline c10::DeviceIndex current_device() { return getCurrentNPUStream().device_index(); }
inline void set_device(c10::DeviceIndex device) { getCurrentNPUStream(device); }
inline aclError SetDevice(c10::DeviceIndex device) { return aclrtSetDevice(device); }
inline aclError GetDevice(int32_t* device) {
  *device = static_cast<uint8_t>(current_device());
  return ACL_SUCCESS;
}
inline void device_synchronize() { NPU_CHECK_ERROR(aclrtSynchronizeDevice()); }

struct NPUGuard : c10::DeviceGuard {
  using DeviceGuard::DeviceGuard;
  explicit NPUGuard(c10::DeviceIndex device) : DeviceGuard({asctwin::npu::kType, device}) {}
  void set_device(c10::Device device) { reset_device(device); }
};

struct OptionalNPUGuard : c10::OptionalDeviceGuard {
  using OptionalDeviceGuard::OptionalDeviceGuard;
  OptionalNPUGuard() = default;
  explicit OptionalNPUGuard(c10::DeviceIndex device) { set_index(device); }
  void set_device(c10::Device device) { reset_device(device); }
  void set_index(c10::DeviceIndex device) { reset_device({asctwin::npu::kType, device}); }
};

struct NPUStreamGuard : c10::StreamGuard {
  using StreamGuard::StreamGuard;
};

}  // namespace c10_npu
