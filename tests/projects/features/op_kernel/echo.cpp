// Writes out what tiling was given. The struct is generated from the host's definition.
#include "tile.h"

extern "C" __global__ __aicore__ void echo(GM_ADDR, GM_ADDR y, GM_ADDR, GM_ADDR tiling) {
  GET_TILING_DATA(data, tiling);
  TPipe pipe;
  Tile<float> tile(pipe);
  uint32_t count = 0;
  const auto put = [&](float value) { tile.values.SetValue(count++, value); };
  if (TILING_KEY_IS(7)) {
    put(7);
  } else if (TILING_KEY_IS(10000000000000000001UL)) {
    put(-1);
  }
  put(int32_t{data.flag});
  put(data.numbers.whole);
  put(data.numbers.real);
  put(int32_t{data.letter});
  for (const int16_t value : data.ints) put(value);
  for (const float value : data.floats) put(value);
  for (const int32_t value : data.bools) put(value);
  for (const int64_t value : data.rowSums) put(value);
  tile.Store(y, count);
}
