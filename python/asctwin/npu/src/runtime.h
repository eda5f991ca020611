// The device's use of aclrt. Each of PyTorch's operators is a task of the current stream, in the primary context.
#pragma once

#include "asctwin/acl/host_tasks.h"
#include "asctwin/acl/host_writes.h"
#include "asctwin/torch_npu/streams.h"

namespace asctwin::npu {

// Each thread needs a context. It is never given back, since tensors can outlive the interpreter.
inline aclError EnterContext() noexcept {
  thread_local bool entered = false;
  if (entered) return ACL_SUCCESS;
  const aclError code = aclrtSetDevice(0);
  entered = code == ACL_SUCCESS;
  return code;
}

inline Stream& TakeTurn() {
  Require(EnterContext());
  return AwaitTurn(CurrentStream());
}

inline bool IsBeingCaptured() { return IsCapturing(CurrentStream()); }

inline void Synchronize(aclrtStream stream) {
  Require(EnterContext());
  Require(SynchronizeAndFail(stream));
}

}  // namespace asctwin::npu
