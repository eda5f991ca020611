// Arithmetic on addresses that a kernel has given, before they are checked.
#pragma once

#include <cstddef>
#include <cstdint>

namespace asctwin {

// A wild stride takes an address round the end of memory, which pointer arithmetic may not do.
inline std::byte* Displaced(std::byte* address, uint64_t offset) {
  return reinterpret_cast<std::byte*>(reinterpret_cast<uintptr_t>(address) + offset);
}

}  // namespace asctwin
