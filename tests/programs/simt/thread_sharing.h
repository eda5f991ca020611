// What threads share: barriers, `__ubuf__` variables, and flags that they poll.
#pragma once

#include "thread_support.h"

constexpr int kRing = 70;

__simt_callee__ inline int Thread() { return static_cast<int>(threadIdx.x); }
__simt_callee__ inline int Index() { return static_cast<int>(blockIdx.x * blockDim.x) + Thread(); }

// Hands each thread the value of the next one.
__simt_callee__ inline int Rotated(__ubuf__ int* ring, int value) {
  ring[Thread()] = value;
  asc_syncthreads();
  value = ring[(Thread() + 1) % kRing];
  AscendC::Simt::ThreadBarrier();
  return value;
}

__global__ void prefix_sums(int* out) {
  __ubuf__ int sums[1024];
  sums[Thread()] = Index();
  for (int step = 1; step < 1024; step *= 2) {
    __syncthreads();
    const int before = Thread() >= step ? sums[Thread() - step] : 0;
    __syncthreads();
    sums[Thread()] += before;
  }
  out[Index()] = sums[Thread()];
}

struct Ring {
  int values[kRing];
};

__global__ void spellings(int* out) {
  __ubuf__ int first[kRing], second[2][kRing];
  static __ubuf__ Ring record;
  int __ubuf__ late[kRing];
  __ubuf__ signed int __attribute__((aligned(256))) aligned[kRing];
  __ubuf__ int scalar;
  __ubuf__ int* alias = second[1];
  if (Thread() == 5) scalar = static_cast<int>(__cvta_generic_to_ubuf(aligned) % 256) + 9;
  int value = Index();
  for (__ubuf__ int* ring : {+first, alias, +record.values, +late, +aligned}) value = Rotated(ring, value);
  out[Index()] = value * scalar;
}

namespace shared::rings {
__ubuf__ int blockRing[kRing];
}
namespace other {
__ubuf__ int blockRing[kRing];
__simt_callee__ inline void FillOwn() { blockRing[Thread()] = 1000; }
}  // namespace other
extern __ubuf__ int dynamicRings[];

__simt_callee__ inline void FillBlockRing() { shared::rings::blockRing[Thread()] = Index(); }

__global__ void at_namespace_scope(int* out) {
  using namespace shared::rings;
  FillBlockRing();
  other::FillOwn();
  asc_syncthreads();
  out[Index()] = blockRing[(Thread() + 1) % kRing] + ::other::blockRing[0];
}

// All arrays without a size start at the same place, clear of those that have one.
__global__ void dynamic_arrays(int* out) {
  extern __ubuf__ int sameRings[];
  __ubuf__ int fixed[kRing];
  ::dynamicRings[kRing + Thread()] = Index();
  const int other = Rotated(fixed, Rotated(sameRings, 0) + 1000);
  out[Index()] = other + sameRings[kRing + (Thread() + 1) % kRing];
}

template <class T, int kTag>
__simt_callee__ inline __ubuf__ T* Slots() {
  __ubuf__ T slots[kRing];
  return slots;
}

__global__ void one_for_each_instance(int* out) {
  Slots<int, 0>()[Thread()] = Index();
  Slots<int, 1>()[Thread()] = 1000;
  Slots<int64_t, 0>()[Thread()] = 20000;
  asc_syncthreads();
  const int next = (Thread() + 1) % kRing;
  out[Index()] = Slots<int, 0>()[next] + Slots<int, 1>()[next] + static_cast<int>(Slots<int64_t, 0>()[next]);
}

// No block reads its variable until every block has written its own.
__global__ void one_for_each_block(int* out, int* arrived) {
  __ubuf__ int own;
  if (Thread() == 0) {
    own = static_cast<int>(blockIdx.x);
    asc_atomic_add(arrived, 1);
    while (asc_atomic_add(arrived, 0) < static_cast<int>(gridDim.x)) continue;
  }
  asc_syncthreads();
  out[Index()] = own;
}

__global__ void tell_spaces(int* out) {
  __ubuf__ int shared[4];
  int own = 0;
  const void* const addresses[] = {out, shared + 1, &own};
  const void* address = addresses[Thread()];
  out[Thread()] = static_cast<int>(__isGlobal(address) + 2 * __isUbuf(address) + 4 * __isLocal(address));
}

enum class Poll { While, For, Counting, Do, Uncached, Atomic };

// The last warp goes first, and each hands a count to the one before it.
__global__ void relay(int* out, int* flags, Poll poll) {
  if (laneid() != 0) return;
  const int warp = Index() / warpSize;
  int* const flag = flags + warp + 1;
  const volatile int* const watched = flag;
  int seen = 0;
  if (poll == Poll::While) {
    while ((seen = *watched) == 0) continue;
  } else if (poll == Poll::For) {
    for (seen = *watched; seen == 0; seen = *watched) continue;
  } else if (poll == Poll::Counting) {
    for (int tries = 0; seen == 0; ++tries) seen = *watched;
  } else if (poll == Poll::Do) {
    do seen = *watched;
    while (seen == 0);
  } else if (poll == Poll::Uncached) {
    for (int tries = 0; seen == 0; ++tries) seen = asc_ldcg(flag);
  } else {
    for (int tries = 0; seen == 0; ++tries) seen = asc_atomic_or(flag, 0);
  }
  out[warp] = seen;
  asc_threadfence();
  asc_atomic_exch(flags + warp, seen + 1);
}

inline int NextInRing(int i, int steps = 1) { return i - i % kRing + (i + steps) % kRing; }

// clang-format off
CASE(barriers) {
  Ints sums(2048);
  for (int i = 0; i < 2048; ++i) sums[i] = i + (i % 1024 != 0 ? sums[i - 1] : 0);
  EXPECT_EACH(2048, (prefix_sums<<<2, 1024>>>(out)), sums[i]);
}

CASE(ub_variables_in_functions) { EXPECT_EACH(3 * kRing, (spellings<<<3, kRing>>>(out)), 9 * NextInRing(i, 5)); }

CASE(ub_variables_in_namespaces) {
  EXPECT_EACH(3 * kRing, (at_namespace_scope<<<3, kRing>>>(out)), 1000 + NextInRing(i));
}

CASE(ub_variables_without_a_size) {
  EXPECT_EACH(3 * kRing, (dynamic_arrays<<<3, kRing, 2 * kRing * sizeof(int)>>>(out)), 1000 + NextInRing(i));
}

CASE(ub_variables_in_templates) {
  EXPECT_EACH(3 * kRing, (one_for_each_instance<<<3, kRing>>>(out)), 21000 + NextInRing(i));
}

CASE(ub_variables_of_blocks_in_flight) {
  const DeviceArray<int> arrived({0});
  EXPECT_EACH(6 * 40, (one_for_each_block<<<6, 40>>>(out, Typed(arrived))), i / 40);
}

CASE(address_spaces) { EXPECT_EACH(3, (tell_spaces<<<1, 3>>>(out)), 1 << i); }

CASE(polling) {
  for (const Poll poll : {Poll::While, Poll::For, Poll::Counting, Poll::Do, Poll::Uncached, Poll::Atomic}) {
    for (const int blocks : {1, 2, 6}) {
      const DeviceArray<int> flags({0, 0, 0, 0, 0, 0, 1});
      EXPECT_EACH(6, (relay<<<blocks, 6 * warpSize / blocks>>>(out, Typed(flags), poll)), 6 - i);
    }
  }
}
// clang-format on
