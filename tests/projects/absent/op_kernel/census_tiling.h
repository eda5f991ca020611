#pragma once

#include <cstdint>

constexpr int kCensusLength = 5;

struct CensusTiling {
  int32_t lengths[kCensusLength];
};
