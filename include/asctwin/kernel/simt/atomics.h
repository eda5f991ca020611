// Atomics of SIMT threads, on the UB and on GM. Each row gives the types, the types that come in pairs, and the new
// value, from `old` and `value`.
#pragma once

#include "asctwin/abi/atomic.h"
#include "asctwin/abi/vector_functions.h"
#include "asctwin/kernel/language/traits.h"
#include "asctwin/kernel/simt/vector_types.h"

namespace asctwin {

template <class T, class Change>
ASCTWIN_INLINE T ChangeAsThread(volatile T* address, Change change) {
  if constexpr (kCheckedBuild) {
    CheckThreadAddress(sizeof(T) == 8 ? "a 64-bit atomic" : "an atomic", address, sizeof(T) < 8);
    AnnounceRawAccess(address, sizeof(T), ScalarUse::Atomic);
  }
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

// Whether T is one of the `single` types, or a pair of one of the `paired` types.
template <class T>
constexpr bool IsAtomicType(TypeSet single, TypeSet paired) {
  using Element = typename AtomicLanes<T>::Element;
  return ChipHas<Element>(types::kNone, std::is_same_v<T, Element> ? single : paired);
}

namespace types {
constexpr TypeSet kHalfFloats = kF16 | kBF16;
constexpr TypeSet kAtomicInts = kInts32 | kInts64;
}  // namespace types

}  // namespace asctwin

#define ASCTWIN_THREAD_ATOMIC(name, FormerName, single, paired, meaning)                                   \
  template <class T>                                                                                       \
  ASCTWIN_INLINE T name(volatile T* address, asctwin::ScalarOf<T> operand) {                               \
    using Lanes = asctwin::AtomicLanes<T>;                                                                 \
    using Element = typename Lanes::Element;                                                               \
    using namespace asctwin::types;                                                                        \
    static_assert(asctwin::IsAtomicType<T>(single, paired), #name " does not take this element type");     \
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
ASCTWIN_THREAD_ATOMIC(asc_atomic_add, AtomicAdd, kAtomicInts | kF32 | kHalfFloats, kHalfFloats, old + value)
ASCTWIN_THREAD_ATOMIC(asc_atomic_sub, AtomicSub, kAtomicInts | kF32, kHalfFloats, old - value)
ASCTWIN_THREAD_ATOMIC(asc_atomic_max, AtomicMax, kAtomicInts | kF32 | kHalfFloats, kHalfFloats, old < value ? value : old)
ASCTWIN_THREAD_ATOMIC(asc_atomic_min, AtomicMin, kAtomicInts | kF32 | kHalfFloats, kHalfFloats, value < old ? value : old)
ASCTWIN_THREAD_ATOMIC(asc_atomic_exch, AtomicExch, kAtomicInts | kF32, kHalfFloats, value)
ASCTWIN_THREAD_ATOMIC(asc_atomic_and, AtomicAnd, kAtomicInts, kNone, old & value)
ASCTWIN_THREAD_ATOMIC(asc_atomic_or, AtomicOr, kAtomicInts, kNone, old | value)
ASCTWIN_THREAD_ATOMIC(asc_atomic_xor, AtomicXor, kAtomicInts, kNone, old ^ value)
ASCTWIN_THREAD_ATOMIC(asc_atomic_inc, AtomicInc, kU32 | kU64, kNone, old >= value ? 0 : old + 1)
ASCTWIN_THREAD_ATOMIC(asc_atomic_dec, AtomicDec, kU32 | kU64, kNone, old == 0 || old > value ? value : old - 1)
// clang-format on
#undef ASCTWIN_THREAD_ATOMIC

// Compares bits, so a loop that retries until it succeeds also ends for NaN.
template <class T>
ASCTWIN_INLINE T asc_atomic_cas(volatile T* address, asctwin::ScalarOf<T> expected, asctwin::ScalarOf<T> value) {
  using namespace asctwin::types;
  static_assert(asctwin::IsAtomicType<T>(kAtomicInts | kF32, kHalfFloats),
                "asc_atomic_cas does not take this element type");
  return asctwin::ChangeAsThread(
      address, [=](T old) { return asctwin::BitsOfValue(old) == asctwin::BitsOfValue(expected) ? value : old; });
}

namespace AscendC::Simt {

template <class T>
ASCTWIN_INLINE T AtomicCas(volatile T* address, asctwin::ScalarOf<T> expected, asctwin::ScalarOf<T> value) {
  return ::asc_atomic_cas(address, expected, value);
}

}  // namespace AscendC::Simt
