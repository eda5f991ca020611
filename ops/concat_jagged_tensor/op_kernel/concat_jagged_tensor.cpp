// Slice by slice: the prefix of B, all of A, the rest of B.
#include "../inc/jagged.h"

extern "C" __global__ __aicore__ void concat_jagged_tensor(GM_ADDR values, GM_ADDR result, GM_ADDR /*workspace*/,
                                                           GM_ADDR tiling) {
  library::MoveJagged<library::Direction::Concat>(values, result, tiling);
}
