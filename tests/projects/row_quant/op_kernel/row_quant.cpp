#include "kernel_operator.h"

using namespace AscendC;

extern "C" __global__ __aicore__ void row_quant(GM_ADDR x, GM_ADDR y, GM_ADDR scale, GM_ADDR, GM_ADDR tiling) {
  const int64_t rows = reinterpret_cast<__gm__ int64_t*>(tiling)[0];
  const auto length = static_cast<int32_t>(reinterpret_cast<__gm__ int64_t*>(tiling)[1]);
  GlobalTensor<half> from;
  GlobalTensor<int8_t> to;
  GlobalTensor<float> scales;
  from.SetGlobalBuffer(reinterpret_cast<__gm__ half*>(x));
  to.SetGlobalBuffer(reinterpret_cast<__gm__ int8_t*>(y));
  scales.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(scale));
  TPipe pipe;
  TBuf<TPosition::VECCALC> buffers[5];
  for (auto& buffer : buffers) pipe.InitBuffer(buffer, 8192 * sizeof(float));
  const auto narrow = buffers[0].Get<half>();
  const auto row = buffers[1].Get<float>();
  const auto spare = buffers[2].Get<float>();
  const auto work = buffers[3].Get<float>();
  const auto single = buffers[4].Get<float>();

  for (int64_t at = GetBlockIdx(); at < rows; at += GetBlockNum()) {
    DataCopyPad(narrow, from[at * length], {1, static_cast<uint32_t>(length * sizeof(half)), 0, 0, 0}, {});
    PipeBarrier<PIPE_ALL>();
    Cast(row, narrow, RoundMode::CAST_NONE, length);
    Mul(spare, row, row, length);
    ReduceSum(single, spare, work, length);
    Muls(row, row, 1 / sqrt(single.GetValue(0) / static_cast<float>(length) + 1e-6F), length);
    Abs(spare, row, length);
    ReduceMax(single, spare, work, length);
    const float largest = single.GetValue(0);
    Muls(row, row, 127 / largest, length);
    Cast(spare.ReinterpretCast<int32_t>(), row, RoundMode::CAST_RINT, length);
    Cast(row, spare.ReinterpretCast<int32_t>(), RoundMode::CAST_NONE, length);
    Cast(narrow, row, RoundMode::CAST_NONE, length);
    Cast(spare.ReinterpretCast<int8_t>(), narrow, RoundMode::CAST_NONE, length);
    Duplicate(single, largest / 127, 1);
    PipeBarrier<PIPE_ALL>();
    DataCopyPad(to[at * length], spare.ReinterpretCast<int8_t>(), {1, static_cast<uint32_t>(length), 0, 0, 0});
    DataCopyPad(scales[at], single, {1, sizeof(float), 0, 0, 0});
    PipeBarrier<PIPE_ALL>();
  }
}
