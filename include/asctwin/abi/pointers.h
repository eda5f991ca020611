// From a kernel's raw pointers to the places that instructions take.
#pragma once

#include "asctwin/abi/calls.h"

namespace asctwin {

// With the buffer that the pointer came from, where that is known. A small number is an offset into the UB, as on the
// chip.
Place LocalPlaceOf(const char* api, const volatile void* address);
// The same for one of the cube unit's memories.
Place CubePlaceOf(const char* api, OnChip memory, const volatile void* address);
// For a pointer into any memory.
Place PlaceOfPointer(const char* api, const volatile void* address);
// In no buffer but the memory itself. An offset may also be the low bits of what GetPhyAddr gives.
Place PlaceAtOffset(OnChip memory, uint32_t offset);
uint32_t OffsetOfPlace(const Place& place);

ASCTWIN_INLINE Place GlobalPlaceOf(const volatile void* address) {
  auto* bytes = static_cast<std::byte*>(const_cast<void*>(address));
  return {bytes, bytes, 0, -1, Space::Global};
}

}  // namespace asctwin
