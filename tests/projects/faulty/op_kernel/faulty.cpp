// A comment marks the line that each fault must be blamed on.
#include <string_view>

#include "faulty_tiling.h"
#include "kernel_operator.h"

using namespace AscendC;

extern "C" __global__ __aicore__ void faulty(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
  GET_TILING_DATA_WITH_STRUCT(FaultyTiling, data, tiling);
  const std::string_view fault = data.fault;
  GlobalTensor<float> input, output, scratch;
  input.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(x));
  output.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(y));
  scratch.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(GetUserWorkspace(workspace)));
  TPipe pipe;
  TBuf<TPosition::VECCALC> buffer;
  pipe.InitBuffer(buffer, data.count * sizeof(float));
  const LocalTensor<float> tile = buffer.Get<float>();

  DataCopy(tile, input, data.count);
  PipeBarrier<PIPE_ALL>();
  Muls(tile, tile, 2.0F, data.count);
  Adds(tile, tile, 1.0F, data.count);  // needs_auto_sync
  PipeBarrier<PIPE_ALL>();
  DataCopy(output, tile, fault == "writes_half" ? data.count / 2 : data.count);
  if (fault == "writes_past") DataCopy(output[data.count], tile, 8);  // writes_past
  if (fault == "lacks_workspace") DataCopy(scratch, tile, 8);         // lacks_workspace
}
