// The small functions that kernels take from Ops::Base.
#pragma once

#include "asctwin/kernel/api.h"
#include "asctwin/numerics/integer_math.h"

namespace Ops::Base {

constexpr uint32_t GetUbBlockSize() { return AscendC::ONE_BLK_SIZE; }
constexpr uint32_t GetVRegSize() { return AscendC::VECTOR_REG_WIDTH; }

}  // namespace Ops::Base
