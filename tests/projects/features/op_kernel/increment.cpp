// Adds 1 to the first half of x, in place.
#include "count_tiling.h"
#include "tile.h"

extern "C" __global__ __aicore__ void increment(GM_ADDR x, GM_ADDR xRef, GM_ADDR, GM_ADDR tiling) {
  GET_TILING_DATA_WITH_STRUCT(CountTiling, data, tiling);
  TPipe pipe;
  Tile<DTYPE_X_REF> tile(pipe);
  tile.Load(x, data.count / 2);
  Adds(tile.values, tile.values, 1.0F, data.count / 2);
  tile.Store(xRef, data.count / 2);
}
