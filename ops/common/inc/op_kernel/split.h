// How a run of elements is divided among cores, and each core's share into tiles. Tiling and kernels both include this.
#pragma once

#include <cstdint>

namespace library {

struct Split {
  uint64_t count;
  uint64_t perCore;
  uint32_t perTile;
};

struct ElementwiseTiling {
  Split split;
  float attributes[3];
};

}  // namespace library
