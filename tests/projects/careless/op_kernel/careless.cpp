// A comment marks the line that each slip must be blamed on.
#include "careless_tiling.h"
#include "kernel_operator.h"

using namespace AscendC;

extern "C" __global__ __aicore__ void careless(GM_ADDR x, GM_ADDR, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(CarelessTiling);
  const Slip slip = reinterpret_cast<__gm__ CarelessTiling*>(tiling)->slip;
  GET_TILING_DATA(data, slip == Slip::ReadsWorkspaceAsTiling ? workspace : tiling);  // ReadsWorkspaceAsTiling
  GlobalTensor<float> input, output;
  input.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(x));
  output.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(y));
  TPipe pipe;
  TBuf<TPosition::VECCALC> buffer;
  pipe.InitBuffer(buffer, 1024);
  const LocalTensor<float> tile = buffer.Get<float>();

  DataCopy(tile, input, data.count + (slip == Slip::ReadsPastInput ? 8 : 0));  // ReadsPastInput
  PipeBarrier<PIPE_ALL>();
  Muls(tile, tile, data.scale, data.count);  // LeavesScaleUnset, SavesTooLittle
  PipeBarrier<PIPE_V>();
  Adds(tile, tile, data.offset, data.count);
  PipeBarrier<PIPE_ALL>();
  DataCopy(output, tile, data.count);
  if (slip == Slip::WritesInput) DataCopy(input, tile, data.count);  // WritesInput
}
