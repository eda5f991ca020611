#pragma once

#include <cstdint>

constexpr int64_t kTileLength = 3072;

struct ChannelScaleTiling {
  int64_t planes;
  int64_t channels;
  int64_t planeLength;
  float shift;
};
