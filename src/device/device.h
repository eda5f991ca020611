// One NPU. A launch names the device that it runs on, so nothing below the runtime assumes that there is only one.
#pragma once

#include "base/settings.h"
#include "device/global_memory.h"
#include "simd/simd.h"

namespace asctwin {

struct Device {
  explicit Device(int number) : index(number) {}

  const int index;
  GlobalMemory memory;
};

// Applies ASCTWIN_VECTOR_BITS to the array loops.
inline void LimitVectorsOnce() {
  [[maybe_unused]] static const bool isDone = (simd::LimitTargets(HostVectorBits()), true);
}

}  // namespace asctwin
