// y holds the positive elements of x.
#include "kernel_operator.h"
#include "step_tiling.h"

extern "C" __global__ __aicore__ void positives(GM_ADDR x, GM_ADDR y, GM_ADDR shapes, GM_ADDR, GM_ADDR tiling) {
  GET_TILING_DATA_WITH_STRUCT(StepTiling, data, tiling);
  uint64_t found = 0;
  for (uint32_t i = 0; i < data.count; ++i) {
    const float value = reinterpret_cast<__gm__ float*>(x)[i];
    if (value > 0) reinterpret_cast<__gm__ float*>(y)[found++] = value;
  }
  reinterpret_cast<__gm__ uint64_t*>(shapes)[0] = 1;
  reinterpret_cast<__gm__ uint64_t*>(shapes)[1] = found;
}
