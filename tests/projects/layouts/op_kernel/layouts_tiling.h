#pragma once

#include <cstdint>

struct LayoutsTiling {
  int64_t parts;
  int64_t bytesOfPart;
};
