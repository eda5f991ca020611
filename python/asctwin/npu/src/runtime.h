// The device's use of aclrt. All of PyTorch's work goes to the default stream of the primary context.
#pragma once

#include <c10/core/Device.h>
#include <c10/util/Exception.h>

#include "acl/acl.h"
#include "asctwin/acl/host_writes.h"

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

// Each thread needs a context. It is never given back, since tensors can outlive the interpreter.
inline aclError EnterContext() noexcept {
  thread_local bool entered = false;
  if (entered) return ACL_SUCCESS;
  const aclError code = aclrtSetDevice(0);
  entered = code == ACL_SUCCESS;
  return code;
}

// Orders the host after the stream's kernels, and leaves their faults for the next synchronise.
inline void JoinStream() noexcept try {
  if (EnterContext() == ACL_SUCCESS) JoinDefaultStream();
} catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the next synchronise meets the same failure.
}

inline void Synchronize() {
  Require(EnterContext());
  Require(aclrtSynchronizeDevice());
}

inline void CopyBytes(void* destination, const void* source, size_t bytes) {
  JoinStream();
  Require(aclrtMemcpy(destination, bytes, source, bytes, ACL_MEMCPY_DEVICE_TO_DEVICE));
}

}  // namespace asctwin::npu
