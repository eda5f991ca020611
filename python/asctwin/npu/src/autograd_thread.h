// The autograd engine counts devices once, in the first backward pass. If that ran before this library was loaded, the
// engine has no thread for the device, and no public way to get one.
#pragma once

#include <torch/csrc/autograd/engine.h>

namespace asctwin::npu {

struct AutogradThread : torch::autograd::Engine {
  static void StartIfMissed() {
    Engine& engine = get_default_engine();
    const bool hasCounted = engine.*&AutogradThread::thread_pool_shared_ != nullptr;
    if (hasCounted && (engine.*&AutogradThread::device_ready_queues_).empty())
      (engine.*&AutogradThread::start_device_threads)();
  }
};

}  // namespace asctwin::npu
