#include "census_tiling.h"
#include "kernel_operator.h"

extern "C" __global__ __aicore__ void census(GM_ADDR, GM_ADDR, GM_ADDR, GM_ADDR y, GM_ADDR, GM_ADDR tiling) {
  GET_TILING_DATA_WITH_STRUCT(CensusTiling, data, tiling);
  for (int i = 0; i < kCensusLength; ++i) reinterpret_cast<__gm__ int32_t*>(y)[i] = data.lengths[i];
}
