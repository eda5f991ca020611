// One atomic step on an element of any type, for the scalar unit and for threads.
#pragma once

#include "asctwin/abi/threads.h"

namespace asctwin {

// Replaces the value with `change(value)`, and returns the old one.
template <class T, class Change>
ASCTWIN_INLINE T ChangeAtomically(volatile T* address, Change change) {
  using Bits = std::conditional_t<sizeof(T) == 2, uint16_t, std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>>;
  auto* word = reinterpret_cast<volatile Bits*>(address);
  for (Bits old = __atomic_load_n(word, __ATOMIC_SEQ_CST);;) {
    const auto changed = __builtin_bit_cast(Bits, static_cast<T>(change(__builtin_bit_cast(T, old))));
    // An atomic that changes nothing is how code polls.
    if (changed == old) CountTurn();
    if (changed == old || __atomic_compare_exchange_n(word, &old, changed, true, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST))
      return __builtin_bit_cast(T, old);
  }
}

}  // namespace asctwin
