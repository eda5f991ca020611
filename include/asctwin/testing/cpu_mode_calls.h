// The part of the CPU mode that is in the library. These have no status to return, so they throw a std::runtime_error,
// which fails the test that called them.
#pragma once

#include <cstddef>
#include <cstdint>

enum class KernelMode { MIX_MODE, AIC_MODE, AIV_MODE };

// What TILING_KEY_VAR stands for.
extern "C" uint64_t asctwinTilingKey;

namespace AscendC {

using ::KernelMode;

// Zeroed, and defined as far as the checker is concerned, since it does not see what the host then writes.
void* GmAlloc(size_t bytes);
void GmFree(void* address);
void SetKernelMode(KernelMode mode);

}  // namespace AscendC

namespace asctwin {

void BeginCpuModeLaunch();
// Gives the launch the cores that SetKernelMode asks for. In MIX_MODE, and without that call, the kernel chooses.
void OverrideCoresForKernelMode();
// Throws if the kernel did not reach its end, or had a finding that fails a launch.
void EndCpuModeLaunch();

}  // namespace asctwin
