// The sizes of a block and a fractal, which tiling code names as well as kernels.
#pragma once

#include <cstdint>

namespace AscendC {

// Their types differ between the two sides, and templates are deduced from them.
#ifdef __aicore__
constexpr uint16_t ONE_BLK_SIZE = 32;
constexpr int32_t BLOCK_CUBE = 16;
#else
constexpr uint32_t ONE_BLK_SIZE = 32;
constexpr uint32_t BLOCK_CUBE = 16;
#endif
constexpr int32_t CUBE_MAX_SIZE = BLOCK_CUBE * BLOCK_CUBE;

}  // namespace AscendC
