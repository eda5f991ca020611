// What clangd needs in order to read a source that asctwin would rewrite before compiling it.
#pragma once

#include "asctwin/kernel/language/keywords.h"

// Clang only parses <<<>>> in CUDA, so such a source is read as that, with all of its functions allowed on both sides.
#ifdef __CUDA__
// A virtual function is only overridden by one of the same sides, and <new> would make this one the host's.
#pragma clang force_cuda_host_device begin
#if __has_include(<bits/exception.h>)
#include <bits/exception.h>
#endif
#pragma clang force_cuda_host_device end
// Clang has declared functions of these headers already, as the host's alone.
#include <new>
#ifdef __x86_64__
#include <pmmintrin.h>
#endif
// Clang wraps <algorithm>, <complex> and <new> for CUDA. The first two need this word, and the last must add nothing.
#define __device__
#define __CLANG_CUDA_WRAPPERS_NEW
#define __syncthreads AscTwinSyncThreads
#pragma clang force_cuda_host_device begin
#undef __global__
#define __global__ __attribute__((global))
struct AscTwinLaunchArgument {
  template <class Any>
  AscTwinLaunchArgument(const Any&);
};
int cudaConfigureCall(AscTwinLaunchArgument, AscTwinLaunchArgument = 0, AscTwinLaunchArgument = 0,
                      AscTwinLaunchArgument = 0);
int __cudaPushCallConfiguration(AscTwinLaunchArgument, AscTwinLaunchArgument = 0, AscTwinLaunchArgument = 0,
                                AscTwinLaunchArgument = 0);
#endif
