// What the reference asks of a Matmul's tiling and of its use. The object here needs none of it, but the chip's does.
#pragma once

#include "asctwin/abi/matmul.h"

namespace asctwin {

class Core;

// Comes before each call that computes or stores. The tile's sides must be positive, and one tile must fit L0.
void CheckMatmulRules(Core& core, const MatmulState& state, const char* api);

}  // namespace asctwin
