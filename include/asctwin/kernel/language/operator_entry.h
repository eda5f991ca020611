// Included ahead of an operator's kernel: what its build defines, and how its entry is called.
#pragma once

#include <cstddef>
#include <utility>

#include "asctwin/kernel/language/tiling.h"

// Macros, because kernels test ORIG_DTYPE_X and FORMAT_X in #if.
#define DT_FLOAT 0
#define DT_FLOAT16 1
#define DT_INT8 2
#define DT_INT32 3
#define DT_UINT8 4
#define DT_INT16 6
#define DT_UINT16 7
#define DT_UINT32 8
#define DT_INT64 9
#define DT_UINT64 10
#define DT_DOUBLE 11
#define DT_BOOL 12
#define DT_COMPLEX64 16
#define DT_COMPLEX128 17
#define DT_BF16 27
#define DT_UNDEFINED 28
#define DT_INT4 29
#define DT_UINT1 30
#define DT_COMPLEX32 33
#define DT_HIFLOAT8 34
#define DT_FLOAT8_E5M2 35
#define DT_FLOAT8_E4M3FN 36
#define DT_FLOAT8_E8M0 37
#define DT_FLOAT4_E2M1 40
#define DT_FLOAT4_E1M2 41
#define FORMAT_NCHW 0
#define FORMAT_NHWC 1
#define FORMAT_ND 2
#define FORMAT_NC1HWC0 3
#define FORMAT_FRACTAL_Z 4
#define FORMAT_HWCN 16
#define FORMAT_NDHWC 27
#define FORMAT_FRACTAL_NZ 29
#define FORMAT_NCDHW 30
#define FORMAT_NDC1HWC0 32

namespace asctwin {

template <class... Parameters, size_t... kIndices>
ASCTWIN_INLINE void CallWithAddresses(void (*entry)(Parameters...), void* const* addresses,
                                      std::index_sequence<kIndices...>) {
  entry(static_cast<Parameters>(addresses[kIndices])...);
}

template <size_t kExpected, class... Parameters>
ASCTWIN_INLINE void CallEntry(void (*entry)(Parameters...), void* addresses) {
  static_assert(sizeof...(Parameters) == kExpected,
                "the kernel must take one address for each input and output of its OpDef, then workspace and tiling");
  CallWithAddresses(entry, static_cast<void* const*>(addresses), std::index_sequence_for<Parameters...>());
}

}  // namespace asctwin
