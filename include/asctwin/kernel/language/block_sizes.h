// The sizes of a block and a fractal, which tiling code names as well as kernels.
#pragma once

#include <cstdint>

namespace AscendC {

constexpr uint16_t ONE_BLK_SIZE = 32;
constexpr int32_t BLOCK_CUBE = 16;
constexpr int32_t CUBE_MAX_SIZE = BLOCK_CUBE * BLOCK_CUBE;

}  // namespace AscendC
