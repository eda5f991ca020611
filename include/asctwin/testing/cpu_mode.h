// The vendor's CPU mode, in which a test fills device memory through its pointers and calls a kernel as a function.
#pragma once

#include "asctwin/kernel/api.h"
#include "asctwin/testing/cpu_mode_calls.h"

// The linker defines these around the stubs of this program's kernels.
extern "C" __attribute__((weak, visibility("hidden"))) const char __start_asctwin_kernels[], __stop_asctwin_kernels[];

namespace asctwin {

template <class Code, class... Arguments>
__global__ __aicore__ void RunAsKernel(Code code, Arguments... arguments) {
  code(arguments...);
}

// A test may also give a lambda or a plain function, which then needs a kernel around it.
template <class Code, class... Arguments>
ASCTWIN_INLINE void CallInCpuMode(Code code, Arguments... arguments) {
  OverrideCoresForKernelMode();
  if constexpr (std::is_pointer_v<Code>) {
    const auto* address = reinterpret_cast<const char*>(code);
    if (address >= __start_asctwin_kernels && address < __stop_asctwin_kernels)
      return static_cast<void>(code(arguments...));
  }
  RunAsKernel(code, arguments...);
}

}  // namespace asctwin

#define ICPU_SET_TILING_KEY(key) static_cast<void>(::asctwinTilingKey = (key))

// clang-format off
#define ICPU_RUN_KF(kernel, blocks, ...)                           \
  do {                                                             \
    ::asctwin::BeginCpuModeLaunch();                               \
    ::asctwin::CallInCpuMode<<<(blocks)>>>(kernel, ##__VA_ARGS__); \
    ::asctwin::EndCpuModeLaunch();                                 \
  } while (false)
// clang-format on
