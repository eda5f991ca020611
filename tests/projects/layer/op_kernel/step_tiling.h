#pragma once

#include <cstdint>

struct StepTiling {
  uint32_t count;
  float step;
};
