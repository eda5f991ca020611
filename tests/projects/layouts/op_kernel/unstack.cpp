#include "kernel_operator.h"
#include "kernel_operator_list_tensor_intf.h"
#include "layouts_tiling.h"

extern "C" __global__ __aicore__ void unstack(GM_ADDR x, GM_ADDR y, GM_ADDR, GM_ADDR tiling) {
  GET_TILING_DATA_WITH_STRUCT(LayoutsTiling, data, tiling);
  AscendC::ListTensorDesc rows(y);
  for (int64_t row = 0; row < data.parts; ++row) {
    __gm__ uint8_t* to = rows.GetDataPtr<uint8_t>(row);
    for (int64_t at = 0; at < data.bytesOfPart; ++at) to[at] = x[row * data.bytesOfPart + at];
  }
}
