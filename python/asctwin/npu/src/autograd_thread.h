// The thread on which the autograd engine runs the device's backward passes.
#pragma once

#include <torch/csrc/autograd/engine.h>

#include "tensors.h"

namespace asctwin::npu {

// Derived only to reach the engine's protected members.
struct AutogradThread : torch::autograd::Engine {
  static bool Exists() { return !(get_default_engine().*&AutogradThread::device_ready_queues_).empty(); }

  // The engine counts devices once, in the first backward pass, which may have run before this library was loaded.
  static void StartIfMissed() {
    Engine& engine = get_default_engine();
    const bool hasCounted = engine.*&AutogradThread::thread_pool_shared_ != nullptr;
    if (hasCounted && !Exists()) (engine.*&AutogradThread::start_device_threads)();
  }

  // The thread lets go of a pass's Python objects after `backward` has returned, and aborts the process if the
  // interpreter is ending by then. It is past that once it has run another pass, and this one holds no such objects.
  static void Drain() {
    if (!Exists()) return;
    const auto nothing = [] { return Empty({0}, at::kFloat, {}, {}, {}, {}); };
    nothing().requires_grad_().backward(nothing());
  }
};

}  // namespace asctwin::npu
