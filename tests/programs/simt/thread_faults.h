// Threads that print, and threads that fail.
#pragma once

#include "thread_support.h"

__global__ void greet() {
  if (threadIdx.x % 32 == 1) printf("block %u, thread %u: %s %.1f\n", blockIdx.x, threadIdx.x, "half", half(1.5F));
}

// On one line, since any part of it may be the first to touch the end of the stack.
// clang-format off
// The compiler refuses recursion, unless it goes through a pointer.
__aicore__ int Descend(int* up) { int here = *up; auto* volatile again = Descend; return here < 0 ? 0 : again(&here) / here; }  // overflows_its_stack
// clang-format on

// One thread fails while others wait at the barrier, or have yet to start.
__global__ void fail(int* zeros, int fault) {
  if (threadIdx.x == 40) {
    if (fault == 0) **reinterpret_cast<int**>(zeros) = 1;  // stores_through_null
    if (fault == 1) zeros[2] = 1000 / zeros[0];            // divides_by_zero
    if (fault == 2) zeros[2] = Descend(zeros);
    while (fault == 3 && *static_cast<volatile int*>(zeros) == 0) continue;  // polls_for_ever
    assert(fault != 4);                                                      // fails_an_assertion
    if (fault == 5) zeros[2] = asc_shfl(1, 0, 3);                            // shuffles_an_odd_width
  }
  asc_syncthreads();
}

__global__ void count_lanes(int* out) {
  asc_syncthreads();
  out[blockIdx.x * blockDim.x + threadIdx.x] = asc_reduce_add(1);
}

// clang-format off
CASE(prints) {
  greet<<<2, 64>>>();
  OK(aclrtSynchronizeDevice());
}

// Twice, since a handler may work only once.
inline void FailAndGoOn(int fault) {
  const DeviceArray<int> zeros(Ints(4));
  for (int attempt = 0; attempt < 2; ++attempt) {
    fail<<<1, 96>>>(Typed(zeros), fault);
    const aclError status = aclrtSynchronizeStream(nullptr);
    std::printf("status %d: %s\n", status, RecentError().c_str());
    EXPECT_EACH(4 * 96, (count_lanes<<<4, 96>>>(out)), 32);
  }
}
// clang-format on

CASE(stores_through_null) { FailAndGoOn(0); }
CASE(divides_by_zero) { FailAndGoOn(1); }
CASE(overflows_its_stack) { FailAndGoOn(2); }
CASE(polls_for_ever) { FailAndGoOn(3); }
CASE(fails_an_assertion) { FailAndGoOn(4); }
CASE(shuffles_an_odd_width) { FailAndGoOn(5); }
