#include "kernel_operator.h"

using namespace AscendC;

extern "C" __global__ __aicore__ void attend(GM_ADDR x, GM_ADDR gamma, GM_ADDR y, GM_ADDR, GM_ADDR tiling) {
  GET_TILING_DATA(data, tiling);
  const auto global = [](GM_ADDR address) {
    GlobalTensor<float> tensor;
    tensor.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(address));
    return tensor;
  };
  const uint32_t count = data.softMax.srcSize;
  const LocalTensor<float> rows(TPosition::VECCALC, 0, count);
  const LocalTensor<float> weights(TPosition::VECCALC, rows.GetLength(), data.norm.hLength);
  const LocalTensor<uint8_t> spare(TPosition::VECCALC, rows.GetLength() + weights.GetLength(), data.spareBytes);
  DataCopy(rows, global(x), count);
  DataCopy(weights, global(gamma), data.norm.hLength);
  PipeBarrier<PIPE_ALL>();
  RmsNorm(rows, rows, weights, spare, 0.5f, data.norm);
  SoftMax(rows, rows, spare, data.softMax);
  PipeBarrier<PIPE_ALL>();
  DataCopy(global(y), rows, count);
}
