// The small functions that kernels take from Ops::Base.
#pragma once

#include "asctwin/numerics/integer_math.h"

// Tiling includes this through the headers that it shares with its kernel, and must not turn into a kernel by that.
#ifdef __CCE_AICORE__
#include "asctwin/kernel/api.h"

namespace Ops::Base {

constexpr uint32_t GetUbBlockSize() { return AscendC::ONE_BLK_SIZE; }
constexpr uint32_t GetVRegSize() { return AscendC::VECTOR_REG_WIDTH; }

}  // namespace Ops::Base
#endif
