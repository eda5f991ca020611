#include "kernel_operator.h"

using namespace AscendC;

extern "C" __global__ __aicore__ void unit_tested(GM_ADDR x, GM_ADDR, GM_ADDR y, GM_ADDR, GM_ADDR tiling) {
  GET_TILING_DATA(data, tiling);
  const auto* input = reinterpret_cast<__gm__ DTYPE_X*>(x) + GetBlockIdx() * data.perCore;
  auto* output = reinterpret_cast<__gm__ DTYPE_Y*>(y) + GetBlockIdx() * data.perCore;
  for (uint32_t i = 0; i < data.perCore; ++i) {
    if (TILING_KEY_IS(1)) output[i] = input[i] + data.step;  // adds
    if (TILING_KEY_IS(2)) output[i] = input[i] * data.step;
    if (TILING_KEY_IS(3)) Trap();
  }
}
