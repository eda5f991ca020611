// Atomics of SIMT threads, on the UB and on GM. Each row gives the new value, from `old` and `value`.
#pragma once

#include "asctwin/abi/atomic.h"
#include "asctwin/kernel/language/traits.h"
#include "asctwin/kernel/simt/vector_types.h"

namespace asctwin {

template <class T, class Change>
ASCTWIN_INLINE T ChangeAsThread(volatile T* address, Change change) {
  if constexpr (kCheckedBuild) AnnounceRawAccess(address, sizeof(T), ScalarUse::Atomic);
  return ChangeAtomically(address, change);
}

// A pair of 16-bit floats counts as their type, and is combined lane by lane.
template <class T>
struct AtomicLanes {
  using Element = T;
  template <class Combine>
  static T Apply(T old, T value, Combine combine) {
    return combine(old, value);
  }
};
template <class T>
struct AtomicLanes<ShortVector<T, 2>> {
  using Element = T;
  template <class Combine>
  static ShortVector<T, 2> Apply(ShortVector<T, 2> old, ShortVector<T, 2> value, Combine combine) {
    return {combine(old.x, value.x), combine(old.y, value.y)};
  }
};

}  // namespace asctwin

#define ASCTWIN_THREAD_ATOMIC(name, FormerName, types, meaning)                                            \
  template <class T>                                                                                       \
  ASCTWIN_INLINE T name(volatile T* address, asctwin::ScalarOf<T> operand) {                               \
    using Lanes = asctwin::AtomicLanes<T>;                                                                 \
    using Element = typename Lanes::Element;                                                               \
    ASCTWIN_REQUIRE_TYPE(#name, Element, kNone, types)                                                     \
    return asctwin::ChangeAsThread(address, [=](T before) {                                                \
      return Lanes::Apply(before, operand,                                                                 \
                          []([[maybe_unused]] Element old, Element value) -> Element { return meaning; }); \
    });                                                                                                    \
  }                                                                                                        \
  namespace AscendC::Simt {                                                                                \
  template <class T>                                                                                       \
  ASCTWIN_INLINE T FormerName(volatile T* address, asctwin::ScalarOf<T> operand) {                         \
    return ::name(address, operand);                                                                       \
  }                                                                                                        \
  }

// clang-format off
ASCTWIN_THREAD_ATOMIC(asc_atomic_add, AtomicAdd, kInts32 | kInts64 | kFloats | kBF16, old + value)
ASCTWIN_THREAD_ATOMIC(asc_atomic_sub, AtomicSub, kInts32 | kInts64 | kFloats | kBF16, old - value)
ASCTWIN_THREAD_ATOMIC(asc_atomic_max, AtomicMax, kInts32 | kInts64 | kFloats | kBF16, old < value ? value : old)
ASCTWIN_THREAD_ATOMIC(asc_atomic_min, AtomicMin, kInts32 | kInts64 | kFloats | kBF16, value < old ? value : old)
ASCTWIN_THREAD_ATOMIC(asc_atomic_exch, AtomicExch, kInts32 | kInts64 | kFloats | kBF16, value)
ASCTWIN_THREAD_ATOMIC(asc_atomic_and, AtomicAnd, kInts32 | kInts64, old & value)
ASCTWIN_THREAD_ATOMIC(asc_atomic_or, AtomicOr, kInts32 | kInts64, old | value)
ASCTWIN_THREAD_ATOMIC(asc_atomic_xor, AtomicXor, kInts32 | kInts64, old ^ value)
ASCTWIN_THREAD_ATOMIC(asc_atomic_inc, AtomicInc, kU32 | kU64, old >= value ? 0 : old + 1)
ASCTWIN_THREAD_ATOMIC(asc_atomic_dec, AtomicDec, kU32 | kU64, old == 0 || old > value ? value : old - 1)
// clang-format on
#undef ASCTWIN_THREAD_ATOMIC

// Compares bits, so a loop that retries until it succeeds also ends for NaN.
template <class T>
ASCTWIN_INLINE T asc_atomic_cas(volatile T* address, asctwin::ScalarOf<T> expected, asctwin::ScalarOf<T> value) {
  static_assert(sizeof(T) == 4 || sizeof(T) == 8, "asc_atomic_cas takes 32-bit and 64-bit elements");
  return asctwin::ChangeAsThread(
      address, [=](T old) { return asctwin::BitsOfValue(old) == asctwin::BitsOfValue(expected) ? value : old; });
}

namespace AscendC::Simt {

template <class T>
ASCTWIN_INLINE T AtomicCas(volatile T* address, asctwin::ScalarOf<T> expected, asctwin::ScalarOf<T> value) {
  return ::asc_atomic_cas(address, expected, value);
}

}  // namespace AscendC::Simt
