#pragma once

#include <cstdint>

struct FaultyTiling {
  char fault[32];
  uint32_t count;
};
