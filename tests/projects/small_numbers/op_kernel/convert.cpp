#include "convert_tiling.h"
#include "kernel_operator.h"

using namespace AscendC;

constexpr uint32_t kTile = 4096;

template <class T>
constexpr bool kIsPair = SupportType<T, int4b_t, fp4x2_e2m1_t>();

template <class T>
__aicore__ DataCopyExtParams Length(uint32_t count) {
  return {1, static_cast<uint32_t>(kIsPair<T> ? count / 2 : count * sizeof(T)), 0, 0, 0};
}

extern "C" __global__ __aicore__ void convert(GM_ADDR x, GM_ADDR y, GM_ADDR, GM_ADDR tiling) {
  GET_TILING_DATA_WITH_STRUCT(ConvertTiling, data, tiling);
  GlobalTensor<DTYPE_X> input;
  GlobalTensor<DTYPE_Y> output;
  input.SetGlobalBuffer(reinterpret_cast<__gm__ DTYPE_X*>(x));
  output.SetGlobalBuffer(reinterpret_cast<__gm__ DTYPE_Y*>(y));
  const LocalTensor<DTYPE_X> from(TPosition::VECIN, 0, kTile);
  const LocalTensor<DTYPE_Y> to(TPosition::VECOUT, kTile * sizeof(float), kTile);
  for (uint32_t done = 0; done < data.count; done += kTile) {
    const uint32_t count = Std::min(kTile, data.count - done);
    DataCopyPad(from, input[done], Length<DTYPE_X>(count), {});
    PipeBarrier<PIPE_ALL>();
    if (data.byScalars) {
      for (uint32_t i = 0; i < count; ++i) to.SetValue(i, static_cast<float>(from.GetValue(i)));
    } else {
      Cast(to, from, sizeof(DTYPE_Y) > sizeof(DTYPE_X) ? RoundMode::CAST_NONE : RoundMode::CAST_RINT, count);
    }
    PipeBarrier<PIPE_ALL>();
    DataCopyPad(output[done], to, Length<DTYPE_Y>(count));
  }
}
