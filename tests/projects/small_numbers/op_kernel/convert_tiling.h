#pragma once

#include <cstdint>

struct ConvertTiling {
  uint32_t count;
  bool byScalars;
};
