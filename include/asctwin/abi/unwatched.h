// A checked build calls a hook before each load and store. These hide asctwin's own accesses from the hooks.
#pragma once

#include "asctwin/abi/instructions.h"

namespace asctwin {

// Atomics have no hooks, and a relaxed one is a plain move.
template <class T>
ASCTWIN_INLINE T Unwatched(const T& number) {
  if constexpr (kCheckedBuild) return __atomic_load_n(&number, __ATOMIC_RELAXED);
  return number;
}
template <class T>
ASCTWIN_INLINE void SetUnwatched(T& number, T value) {
  if constexpr (kCheckedBuild) return __atomic_store_n(&number, value, __ATOMIC_RELAXED);
  number = value;
}

// Nor has any address space but the usual one. The pointer goes through an integer, or clang would look past the cast.
#if defined(ASCTWIN_CHECKED) && defined(__clang__)
#define ASCTWIN_UNWATCHED(Type, pointer) \
  reinterpret_cast<__attribute__((address_space(1))) Type*>(reinterpret_cast<uintptr_t>(pointer))
#else
#define ASCTWIN_UNWATCHED(Type, pointer) static_cast<Type*>(pointer)
#endif

}  // namespace asctwin
