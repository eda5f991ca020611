// Each atomic of the threads, on each type that it takes.
#pragma once

#include "thread_support.h"

enum Atomic { kAdd, kMax, kMin, kSub, kExch, kCas, kAnd, kOr, kXor, kInc, kDec };

// Each type takes the atomics up to `kLast`.
template <Atomic kLast, class T>
__simt_callee__ inline T Apply(int atomic, T* cell, T value, T compared) {
  if constexpr (kLast >= kDec) {
    if (atomic == kInc) return asc_atomic_inc(cell, value);
    if (atomic == kDec) return asc_atomic_dec(cell, value);
  }
  if constexpr (kLast >= kXor) {
    if (atomic == kAnd) return asc_atomic_and(cell, value);
    if (atomic == kOr) return asc_atomic_or(cell, value);
    if (atomic == kXor) return asc_atomic_xor(cell, value);
  }
  if constexpr (kLast >= kCas) {
    if (atomic == kSub) return asc_atomic_sub(cell, value);
    if (atomic == kExch) return asc_atomic_exch(cell, value);
    if (atomic == kCas) return asc_atomic_cas(cell, compared, value);
  }
  return atomic == kAdd   ? asc_atomic_add(cell, value)
         : atomic == kMax ? asc_atomic_max(cell, value)
                          : asc_atomic_min(cell, value);
}

inline int64_t Changed(int atomic, int64_t old, int64_t value, int64_t compared) {
  const int64_t results[] = {old + value,
                             old > value ? old : value,
                             old < value ? old : value,
                             old - value,
                             value,
                             old == compared ? value : old,
                             old & value,
                             old | value,
                             old ^ value,
                             old < value ? old + 1 : 0,
                             old > 0 && old <= value ? old - 1 : value};
  return results[atomic];
}

// Every pair of numbers from 0 to 7 meets in one cell.
constexpr int kCells = 64;

// The rows of `table` are the cells, the values, what to compare with, and what was returned.
template <Atomic kLast, class T>
__global__ void apply_to_cells(uint8_t* bytes, int atomic, bool inUb) {
  __ubuf__ T copies[kCells];
  T* const table = reinterpret_cast<T*>(bytes) + threadIdx.x;
  copies[threadIdx.x] = *table;
  table[3 * kCells] = Apply<kLast>(atomic, inUb ? copies + threadIdx.x : table, table[kCells], table[2 * kCells]);
  if (inUb) *table = copies[threadIdx.x];
}

// An element type, or one lane of it.
struct Lane {
  size_t bytes;
  void (*store)(uint8_t* address, int64_t value);
};
template <class T>
constexpr Lane kLane = {sizeof(T), [](uint8_t* address, int64_t value) {
                          using Through = std::conditional_t<std::is_integral_v<T>, T, float>;
                          *reinterpret_cast<T*>(address) = T(static_cast<Through>(value));
                        }};

// clang-format off
inline void ExpectAtomics(void (*kernel)(uint8_t*, int, bool), Atomic last, Lane lane, int lanes, int64_t lowest) {
  const int row = kCells * lanes;
  for (int atomic = 0; atomic <= last; ++atomic) {
    std::vector<uint8_t> before(4 * row * lane.bytes);
    std::vector<uint8_t> after = before;
    for (int i = 0; i < row; ++i) {
      const int cell = i / lanes;
      const int64_t old = lowest + (cell + i % lanes) % 8;
      const int64_t value = lowest + cell / 8;
      // Only the last lane differs, which must keep all from being exchanged.
      const bool differs = cell % 3 == 0;
      const int64_t compared = old + (differs && i % lanes == lanes - 1 ? 1 : 0);
      const int64_t rows[][2] = {{old, Changed(atomic, old, value, differs ? old + 1 : old)}, {value, value},
                                 {compared, compared}, {0, old}};
      for (int number = 0; number < 4; ++number) {
        lane.store(&before[(number * row + i) * lane.bytes], rows[number][0]);
        lane.store(&after[(number * row + i) * lane.bytes], rows[number][1]);
      }
    }
    // 64-bit atomics are only for GM.
    for (int inUb = 0; inUb < (lane.bytes == 8 ? 1 : 2); ++inUb) {
      const DeviceArray<uint8_t> table(before);
      kernel<<<1, kCells, 0, nullptr>>>(table.Address(), atomic, inUb != 0);
      const std::vector<uint8_t> actual = table.Read();
      const std::string what = std::to_string(lane.bytes) + "-byte lanes, atomic " + std::to_string(atomic);
      Expect(actual == after, what.c_str(), __FILE__, __LINE__);
    }
  }
}

CASE(atomics_on_integers) {
  ExpectAtomics(apply_to_cells<kXor, int32_t>, kXor, kLane<int32_t>, 1, -4);
  ExpectAtomics(apply_to_cells<kXor, int64_t>, kXor, kLane<int64_t>, 1, -4);
  // These lie on both sides of where a narrower or a signed type would wrap.
  for (const int64_t lowest : {0L, (1L << 31) - 4})
    ExpectAtomics(apply_to_cells<kDec, uint32_t>, kDec, kLane<uint32_t>, 1, lowest);
  for (const int64_t lowest : {0L, (1L << 32) - 4})
    ExpectAtomics(apply_to_cells<kDec, uint64_t>, kDec, kLane<uint64_t>, 1, lowest);
}

CASE(atomics_on_floats) {
  ExpectAtomics(apply_to_cells<kCas, float>, kCas, kLane<float>, 1, -4);
  ExpectAtomics(apply_to_cells<kMin, half>, kMin, kLane<half>, 1, -4);
  ExpectAtomics(apply_to_cells<kMin, bfloat16_t>, kMin, kLane<bfloat16_t>, 1, -4);
  ExpectAtomics(apply_to_cells<kCas, half2>, kCas, kLane<half>, 2, -4);
  ExpectAtomics(apply_to_cells<kCas, bfloat16x2_t>, kCas, kLane<bfloat16_t>, 2, -4);
}

__global__ void draw_tickets(int* drawn, int* next) {
  __ubuf__ int inBlock;
  __ubuf__ int first;
  if (threadIdx.x == 0) inBlock = 0;
  asc_syncthreads();
  const int ticket = AscendC::Simt::AtomicAdd(&inBlock, 1);
  asc_syncthreads();
  if (threadIdx.x == 0) first = asc_atomic_add(next, inBlock);
  asc_syncthreads();
  asc_atomic_add(drawn + first + ticket, 2);
  for (int seen = 0, old; (old = asc_atomic_cas(next + 1, seen, seen + 1)) != seen;) seen = old;
}

CASE(atomics_of_many_blocks) {
  const DeviceArray<int> next({0, 0});
  EXPECT_EACH(100 * 70, (draw_tickets<<<100, 70>>>(out, Typed(next))), 1);
  EXPECT(next.Read() == Ints{7000, 7000});
}
// clang-format on
