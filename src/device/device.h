// One NPU. A launch names the device that it runs on, so nothing below the runtime assumes that there is only one.
#pragma once

#include "device/global_memory.h"

namespace asctwin {

struct Device {
  explicit Device(int number) : index(number) {}

  const int index;
  GlobalMemory memory;
};

}  // namespace asctwin
