// The loads and products that a Matmul's tiling stands for on the chip.
#pragma once

#include "asctwin/abi/matmul.h"
#include "events/instruction_event.h"

namespace asctwin {

TiledProduct TilingOf(const MatmulState& state, const MatrixProduct& product);

}  // namespace asctwin
