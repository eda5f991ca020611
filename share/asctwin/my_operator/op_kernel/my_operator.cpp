// y = alpha * x, computed in float. Each core copies its share through the UB, tile by tile.
#include "kernel_operator.h"
#include "my_operator_tiling_data.h"

using namespace AscendC;

template <class T>
class Kernel {
 public:
  __aicore__ Kernel(GM_ADDR x, GM_ADDR y, const MyOperatorTilingData& tiling) : tiling_(tiling) {
    x_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(x));
    y_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(y));
    // With two buffers each, one tile is copied while another is computed.
    pipe_.InitBuffer(inputs_, 2, tiling.perTile * sizeof(T));
    pipe_.InitBuffer(outputs_, 2, tiling.perTile * sizeof(T));
    pipe_.InitBuffer(wide_, tiling.perTile * sizeof(float));
  }

  __aicore__ void Process() {
    const uint64_t begin = GetBlockIdx() * tiling_.perCore;
    const uint64_t end = Std::min(begin + tiling_.perCore, tiling_.count);
    for (uint64_t at = begin; at < end; at += tiling_.perTile) {
      const auto count = static_cast<uint32_t>(Std::min(end - at, static_cast<uint64_t>(tiling_.perTile)));
      const DataCopyExtParams exactLength{1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0};

      LocalTensor<T> x = inputs_.template AllocTensor<T>();
      DataCopyPad(x, x_[at], exactLength, {});
      inputs_.EnQue(x);

      Compute(count);

      LocalTensor<T> y = outputs_.template DeQue<T>();
      DataCopyPad(y_[at], y, exactLength);
      outputs_.FreeTensor(y);
    }
  }

 private:
  __aicore__ void Compute(uint32_t count) {
    LocalTensor<T> x = inputs_.template DeQue<T>();
    LocalTensor<T> y = outputs_.template AllocTensor<T>();
    if constexpr (IsSameType<T, float>::value) {
      Muls(y, x, tiling_.alpha, count);
    } else {
      LocalTensor<float> wide = wide_.template Get<float>();
      Cast(wide, x, RoundMode::CAST_NONE, count);
      Muls(wide, wide, tiling_.alpha, count);
      Cast(y, wide, RoundMode::CAST_RINT, count);
    }
    outputs_.EnQue(y);
    inputs_.FreeTensor(x);
  }

  const MyOperatorTilingData& tiling_;
  GlobalTensor<T> x_;
  GlobalTensor<T> y_;
  TPipe pipe_;
  TQue<TPosition::VECIN, 1> inputs_;
  TQue<TPosition::VECOUT, 1> outputs_;
  TBuf<TPosition::VECCALC> wide_;
};

// The build compiles this once for each type of x, which DTYPE_X names.
extern "C" __global__ __aicore__ void my_operator(GM_ADDR x, GM_ADDR y, GM_ADDR /*workspace*/, GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(MyOperatorTilingData);
  GET_TILING_DATA(tilingData, tiling);
  Kernel<DTYPE_X>(x, y, tilingData).Process();
}
