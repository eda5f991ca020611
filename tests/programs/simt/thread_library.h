// What thread_library.asc gives to the program that links it.
#pragma once

#include "simt_api/asc_simt.h"

__simt_callee__ void StoreSquare(int* out, int index);
__global__ void cubes(int* out);
void LaunchSquares(int* out, int threads);
void LaunchInlineFromLibrary(int* out);

template <int kValue>
__global__ void fill_with(int* out) {
  out[threadIdx.x] = kValue;
}

// Both sources have a copy of this, and the linker keeps one.
// clang-format off
inline void LaunchInline(int* out) { fill_with<7><<<1, 8>>>(out); }
// clang-format on

struct Counted {
  Counted() { ++built; }
  static inline int built = 0;
};
inline const Counted inBothSources;
