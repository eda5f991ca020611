// The inverse of ConcatJaggedTensor.
#include "../inc/jagged.h"

extern "C" __global__ __aicore__ void split_jagged_tensor(GM_ADDR values, GM_ADDR result, GM_ADDR /*workspace*/,
                                                          GM_ADDR tiling) {
  library::MoveJagged<library::Direction::Split>(result, values, tiling);
}
