// The tiling structs of the high-level APIs, as plain structs for host and kernel alike.
#pragma once

#include <cstdint>

// clang-format off
#define ASCTWIN_SOFTMAX_TILING(FIELD)                                                                       \
  FIELD(uint32_t, srcM)    FIELD(uint32_t, srcK)    FIELD(uint32_t, srcSize)                                \
  FIELD(uint32_t, outMaxM) FIELD(uint32_t, outMaxK) FIELD(uint32_t, outMaxSize)                             \
  FIELD(uint32_t, splitM)  FIELD(uint32_t, splitK)  FIELD(uint32_t, splitSize)                              \
  FIELD(uint32_t, reduceM) FIELD(uint32_t, reduceK) FIELD(uint32_t, reduceSize)                             \
  FIELD(uint32_t, rangeM)  FIELD(uint32_t, tailM)   FIELD(uint32_t, tailSplitSize) FIELD(uint32_t, tailReduceSize)

#define ASCTWIN_RMS_NORM_TILING(FIELD)                                                                      \
  FIELD(uint32_t, bLength)         FIELD(uint32_t, sLength)          FIELD(uint32_t, hLength)               \
  FIELD(uint32_t, originalHLength) FIELD(float, reciprocalOfHLength) FIELD(uint32_t, mainBshLength)         \
  FIELD(uint32_t, mainBsLength)    FIELD(uint32_t, mainBsLengthAlign) FIELD(uint32_t, loopRound)            \
  FIELD(uint32_t, inputTailPos)    FIELD(uint32_t, tailBshLength)    FIELD(uint32_t, tailBsLength)
// clang-format on

namespace AscendC {
namespace tiling {

#define ASCTWIN_PLAIN_FIELD(Type, name) Type name = 0;
struct SoftMaxTiling {
  ASCTWIN_SOFTMAX_TILING(ASCTWIN_PLAIN_FIELD)
};
struct RmsNormTiling {
  ASCTWIN_RMS_NORM_TILING(ASCTWIN_PLAIN_FIELD)
};
#undef ASCTWIN_PLAIN_FIELD

}  // namespace tiling
}  // namespace AscendC
