#pragma once

#include "kernel_operator.h"

__global__ __aicore__ void store(GM_ADDR out, int value) {
  reinterpret_cast<__gm__ int*>(out)[AscendC::GetBlockIdx()] = value + AscendC::GetBlockIdx();  // stops here
}

inline void LaunchFromHeader(GM_ADDR out) { store<<<1, nullptr, nullptr>>>(out, 5); }

#define LAUNCH(kernel, ...) kernel<<<1, nullptr, nullptr>>>(__VA_ARGS__)
