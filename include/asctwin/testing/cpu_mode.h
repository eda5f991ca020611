// The vendor's CPU mode, in which a test fills device memory through its pointers and calls a kernel as a function.
#pragma once

#include "asctwin/kernel/api.h"
#include "asctwin/testing/cpu_mode_calls.h"

namespace asctwin {

// As an argument of a launch, a function is exchanged for its checked build.
template <class Kernel, class... Arguments>
__global__ __aicore__ void CallKernel(Kernel kernel, Arguments... arguments) {
  RunInKernelMode();
  kernel(arguments...);
}

}  // namespace asctwin

#define ICPU_SET_TILING_KEY(key) static_cast<void>(::asctwinTilingKey = (key))

// clang-format off
#define ICPU_RUN_KF(kernel, blocks, ...)                        \
  do {                                                          \
    ::asctwin::BeginCpuModeLaunch();                            \
    ::asctwin::CallKernel<<<(blocks)>>>(kernel, ##__VA_ARGS__); \
    ::asctwin::EndCpuModeLaunch();                              \
  } while (false)
// clang-format on
