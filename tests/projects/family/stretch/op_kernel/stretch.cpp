#include "../rows/row_tiling.h"
#include "op_kernel/math_util.h"
#include "op_kernel/platform_util.h"

static_assert(Ops::Base::CeilAlign(33U, Ops::Base::GetUbBlockSize()) == 64 && Ops::Base::GetVRegSize() == 256);

template <bool DOUBLES>
__global__ __aicore__ void stretch(GM_ADDR x, GM_ADDR y, GM_ADDR, GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(RowTiling);
  GET_TILING_DATA(row, tiling);
  AscendC::GlobalTensor<float> from;
  AscendC::GlobalTensor<float> to;
  from.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(x));
  to.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(y));
  for (int64_t i = 0; i < row.count; ++i)
    to.SetValue(i, from.GetValue(i * row.stride) * row.factor * (DOUBLES ? 2 : 1));
}
