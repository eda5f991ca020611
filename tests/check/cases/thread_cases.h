// A case whose body runs in each SIMT thread.
#pragma once

#include "cases.h"

#define THREAD_PARAMETERS                                                                                     \
  [[maybe_unused]] __gm__ float *x, [[maybe_unused]] __gm__ int32_t *zeros, [[maybe_unused]] __gm__ float *y, \
      bool faulty
#define THREAD_CASE(Name, blocks, threads)                                                                   \
  __simt_vf__ void Name##Threads(THREAD_PARAMETERS);                                                         \
  KERNEL_CASE(Name, blocks) {                                                                                \
    asc_vf_call<Name##Threads>(dim3(threads), x.GetPhyAddr(), zeros.ReinterpretCast<int32_t>().GetPhyAddr(), \
                               y.GetPhyAddr(), faulty);                                                      \
  }                                                                                                          \
  __simt_vf__ void Name##Threads(THREAD_PARAMETERS)
