// y is x in reverse, plus a step. It goes wrong if they share memory.
#include "kernel_operator.h"
#include "step_tiling.h"

extern "C" __global__ __aicore__ void selu(GM_ADDR x, GM_ADDR y, GM_ADDR, GM_ADDR tiling) {
  GET_TILING_DATA_WITH_STRUCT(StepTiling, data, tiling);
  for (uint32_t i = 0; i < data.count; ++i)
    reinterpret_cast<__gm__ float*>(y)[i] = reinterpret_cast<__gm__ float*>(x)[data.count - 1 - i] + data.step;
}
