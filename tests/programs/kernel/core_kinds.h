#pragma once

#include "kernel_operator.h"

// Each core writes in a cache line of its own.
constexpr int kSlot = 16;

__aicore__ inline void Record(__gm__ int* out, int value) {
  const int core = g_coreType == AscendC::AIC ? 0 : 1 + static_cast<int>(AscendC::GetBlockIdx());
  AscendC::WriteGmByPassDCache(out + core * kSlot, value);
}

__aicore__ int KindOfCore();
