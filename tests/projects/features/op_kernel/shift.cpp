// y = x + STEP, plus the bias if there is one.
#include "count_tiling.h"
#include "shift_key.h"
#include "tile.h"

template <class T, int STEP>
__global__ __aicore__ void shift(GM_ADDR x, GM_ADDR bias, GM_ADDR y, GM_ADDR, GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(CountTiling);
  GET_TILING_DATA(data, tiling);
  TPipe pipe;
  Tile<T> sum(pipe), other(pipe);
  sum.Load(x, data.count);
  Adds(sum.values, sum.values, static_cast<T>(STEP), data.count);
  if (bias != nullptr) {
    other.Load(bias, data.count);
    Add(sum.values, sum.values, other.values, data.count);
  }
  sum.Store(y, data.count);
}
