// The keywords that Ascend C adds to C++. asctwin's compiler driver includes this ahead of every source.
#pragma once

#ifndef __NPU_ARCH__
#define __NPU_ARCH__ 2201
#define __CCE_AICORE__ 220
#endif

// While the toolchain only reads a kernel, the macros that tell it something leave marks in the text.
#ifdef ASCTWIN_PROBE
#define ASCTWIN_MARK(...) __asctwin_mark(__VA_ARGS__)
#else
#define ASCTWIN_MARK(...)
#endif

#define ASCTWIN_NOT_SUPPORTED(what) __attribute__((unavailable(what " is not supported yet")))

#define __global__ ASCTWIN_MARK(entry)
#define __aicore__
#define __host__
#define __host_aicore__
#define __vector__
#define __cube__ ASCTWIN_NOT_SUPPORTED("the cube unit")
#define __mix__(cubeCores, vectorCores) ASCTWIN_NOT_SUPPORTED("a mixed kernel")
#define __schedmode__(mode)
#define __forceinline__ inline __attribute__((always_inline))
#define __inout_pipe__(...)
#define __in_pipe__(...)
#define __out_pipe__(...)

// All memory is the host's, so address spaces need no qualifier.
#define __gm__
#define __ubuf__
#define __local_mem__
#define GM_ADDR __gm__ uint8_t*

#if __cplusplus >= 201703L
#include "asctwin/kernel/launch.h"
#endif
