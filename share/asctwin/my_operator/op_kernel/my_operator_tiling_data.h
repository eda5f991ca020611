// What tiling tells the kernel. Both sides include this.
#pragma once

#include <cstdint>

struct MyOperatorTilingData {
  uint64_t count;
  uint64_t perCore;
  uint32_t perTile;
  float alpha;
};
