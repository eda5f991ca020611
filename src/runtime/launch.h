// Runs a kernel as a stream's task, under the checker if that is on.
#pragma once

#include <vector>

#include "check/context.h"
#include "device/launch/launch.h"
#include "runtime/streams/stream.h"

namespace asctwin {

struct KernelTask {
  LaunchRequest request;
  bool autoSync = true;
  std::vector<Region> regions = {};  // Only needed while checking.
};

struct TaskOutcome {
  bool completed = false;  // Whether every core ran to its end.
  uint32_t localBytesUsed = 0;
};

// Runs the kernel that `callStub(arguments)` calls, at once. Its stub supplies what the task lacks: the kernel's image
// and its arguments. Faults are reported at once, and fail the stream's next synchronise.
TaskOutcome Submit(Stream& stream, KernelTask task, void (*callStub)(void*), void* arguments);

}  // namespace asctwin
