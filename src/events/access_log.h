// A fast path for the accesses of SIMT threads. An observer that only logs them can let the device do that itself. It
// offers a window for an instruction of the program, and hears nothing of those that then stay within it.
#pragma once

#include <array>
#include <cstdint>

#include "asctwin/abi/threads.h"
#include "base/source_location.h"

namespace asctwin {

struct AccessLog {
  struct Entry {
    uint32_t offset;
    uint16_t source;
    uint16_t thread;
  };
  struct Window {
    Site site = nullptr;
    uintptr_t first = 0;  // The addresses at which an access may start.
    uint32_t count = 0;
    uint32_t firstOffset = 0;
    uint16_t source = 0;
  };

  ASCTWIN_INLINE Window& WindowOf(Site site) {
    return windows[reinterpret_cast<uintptr_t>(site) * 0x9E3779B97F4A7C15 >> 57];
  }
  // False if the observer has to be told.
  ASCTWIN_INLINE bool Takes(Site site, const void* address) {
    const Window& window = WindowOf(site);
    const uintptr_t distance = reinterpret_cast<uintptr_t>(address) - window.first;
    if (window.site != site || distance >= window.count || next == end) return false;
    *next++ = {static_cast<uint32_t>(window.firstOffset + distance), window.source,
               static_cast<uint16_t>(ThreadRank())};
    return true;
  }
  void Close() { windows = {}; }

  Entry* next = nullptr;
  Entry* end = nullptr;
  Window offer;  // For the access that the observer has just been told of, by its true address.
  std::array<Window, 128> windows;
};

}  // namespace asctwin
