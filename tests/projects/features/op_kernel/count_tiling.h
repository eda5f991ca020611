#pragma once

#include <cstdint>

struct CountTiling {
  uint32_t count;
};
