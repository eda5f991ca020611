#include "kernel_operator.h"
#include "layouts_tiling.h"

extern "C" __global__ __aicore__ void relay(GM_ADDR x, GM_ADDR y, GM_ADDR, GM_ADDR tiling) {
  GET_TILING_DATA_WITH_STRUCT(LayoutsTiling, data, tiling);
  for (int64_t at = 0; at < data.bytesOfPart; ++at) y[at] = x[at];
}
