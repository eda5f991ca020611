#include "kernel_operator.h"

template <class T>
__aicore__ AscendC::GlobalTensor<T> At(GM_ADDR address) {
  AscendC::GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(address));
  return tensor;
}

__global__ __aicore__ void pick(GM_ADDR x, GM_ADDR indices, GM_ADDR scale, GM_ADDR y, GM_ADDR count, GM_ADDR shapes,
                                GM_ADDR, GM_ADDR tiling) {
  GET_TILING_DATA(data, tiling);
  int32_t picked = 0;
  for (int64_t i = 0; i < data.indexCount; ++i) {
    const int64_t index = i == 0 ? data.firstIndex : At<int64_t>(indices).GetValue(i);
    if (index < data.length)
      At<float>(y).SetValue(picked++, At<float>(scale).GetValue(0) * At<float>(x).GetValue(index) + data.offset);
  }
  At<int32_t>(count).SetValue(0, At<int32_t>(count).GetValue(0) + picked);
  At<uint64_t>(shapes).SetValue(0, 1);
  At<uint64_t>(shapes).SetValue(1, picked);
}
