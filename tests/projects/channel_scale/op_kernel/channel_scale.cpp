#include "channel_scale_tiling.h"
#include "kernel_operator.h"

using namespace AscendC;

extern "C" __global__ __aicore__ void channel_scale(GM_ADDR x, GM_ADDR scale, GM_ADDR y, GM_ADDR, GM_ADDR tilingData) {
  REGISTER_TILING_DEFAULT(ChannelScaleTiling);
  GET_TILING_DATA(tiling, tilingData);
  GlobalTensor<float> from;
  GlobalTensor<float> to;
  from.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(x));
  to.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(y));
  TPipe pipe;
  TBuf<TPosition::VECCALC> buffer;
  pipe.InitBuffer(buffer, kTileLength * sizeof(float));
  const LocalTensor<float> tile = buffer.Get<float>();

  const auto scaleTile = [&](int64_t plane, int64_t start, int64_t count) {
    const int64_t at = plane * tiling.planeLength + start;
    const DataCopyExtParams length{1, static_cast<uint32_t>(count * sizeof(float)), 0, 0, 0};
    DataCopyPad(tile, from[at], length, {});
    PipeBarrier<PIPE_ALL>();
    Muls(tile, tile, reinterpret_cast<__gm__ float*>(scale)[plane % tiling.channels], static_cast<int32_t>(count));
    Adds(tile, tile, tiling.shift, static_cast<int32_t>(count));
    PipeBarrier<PIPE_ALL>();
    DataCopyPad(to[at], tile, length);
    PipeBarrier<PIPE_ALL>();
  };
  for (int64_t plane = GetBlockIdx(); plane < tiling.planes; plane += GetBlockNum()) {
    if (tiling.planeLength < 0) {
      Duplicate(tile, 0.0F, 8);  // never reached
    } else if (TILING_KEY_IS(1)) {
      scaleTile(plane, 0, tiling.planeLength);  // one tile
    } else if (TILING_KEY_IS(2)) {
      for (int64_t start = 0; start < tiling.planeLength; start += kTileLength)
        scaleTile(plane, start, Std::min(kTileLength, tiling.planeLength - start));  // several tiles
    } else if (TILING_KEY_IS(3)) {
      Duplicate(tile, 1.0F, 8);
    }
  }
}
