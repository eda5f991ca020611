// Applies a formula to whole tensors. The formula sees floats, whatever the tensors hold.
#pragma once

#include "tiles.h"
#include "type_key.h"

namespace library {

// What a formula works on. It writes y, and may overwrite all the others.
template <class T>
struct TileOf {
  LocalTensor<T> y;
  LocalTensor<T> x;
  LocalTensor<T> x2;  // The second input, or else another spare.
  LocalTensor<T> spare;
  int32_t count;
  const float* attributes;
};
using Tile = TileOf<float>;

// `Wide` is the type that the formula computes in.
template <class T, class Formula, class Wide, int kInputs>
class Elementwise {
 public:
  __aicore__ Elementwise(TPipe& pipe, const ElementwiseTiling& tiling) {
    tile_.attributes = tiling.attributes;
    tile_.spare = Claim(pipe, tiling);
    if constexpr (kWidens || kInputs == 1) tile_.x2 = Claim(pipe, tiling);
    if constexpr (kWidens) {
      tile_.y = Claim(pipe, tiling);
      tile_.x = Claim(pipe, tiling);
    }
  }

  __aicore__ void Compute(const LocalTensor<T>& y, const LocalTensor<T>* inputs, uint32_t count) {
    tile_.count = static_cast<int32_t>(count);
    Widen(tile_.x, inputs[0]);
    if constexpr (kInputs == 2) Widen(tile_.x2, inputs[1]);
    if constexpr (!kWidens) tile_.y = y;
    Formula::Apply(tile_);
    if constexpr (kWidens) Narrow(y);
  }

 private:
  static constexpr bool kWidens = !IsSameType<T, Wide>::value;
  // The vector unit converts these only by way of half.
  static constexpr bool kIsByte = sizeof(T) == 1;

  __aicore__ LocalTensor<Wide> Claim(TPipe& pipe, const ElementwiseTiling& tiling) {
    TBuf<TPosition::VECCALC>& buffer = buffers_[claimed_++];
    pipe.InitBuffer(buffer, tiling.split.perTile * sizeof(Wide));
    return buffer.template Get<Wide>();
  }

  __aicore__ void Widen(LocalTensor<Wide>& wide, const LocalTensor<T>& input) {
    if constexpr (!kWidens) {
      wide = input;
    } else if constexpr (kIsByte) {
      const LocalTensor<half> halves = tile_.spare.template ReinterpretCast<half>();
      Cast(halves, input, RoundMode::CAST_NONE, tile_.count);
      Cast(wide, halves, RoundMode::CAST_NONE, tile_.count);
    } else {
      Cast(wide, input, sizeof(T) < sizeof(Wide) ? RoundMode::CAST_NONE : RoundMode::CAST_RINT, tile_.count);
    }
  }

  // Floats round to nearest even. Integers are cut toward zero, and saturate.
  __aicore__ void Narrow(const LocalTensor<T>& y) {
    if constexpr (kIsByte) {
      const LocalTensor<half> halves = tile_.spare.template ReinterpretCast<half>();
      Cast(halves, tile_.y, RoundMode::CAST_TRUNC, tile_.count);
      Cast(y, halves, RoundMode::CAST_TRUNC, tile_.count);
    } else {
      Cast(y, tile_.y, IsSameType<T, int32_t>::value ? RoundMode::CAST_TRUNC : RoundMode::CAST_RINT, tile_.count);
    }
  }

  TileOf<Wide> tile_;
  TBuf<TPosition::VECCALC> buffers_[4];
  int claimed_ = 0;
};

template <class T, class Formula, class Wide = float, int kInputs>
__aicore__ inline void Apply(GM_ADDR const (&inputs)[kInputs], GM_ADDR output, GM_ADDR tilingAddress) {
  REGISTER_TILING_DEFAULT(library::ElementwiseTiling);
  GET_TILING_DATA(tiling, tilingAddress);
  TPipe pipe;
  Elementwise<T, Formula, Wide, kInputs> work(pipe, tiling);
  ForEachTile<T>(pipe, inputs, output, tiling.split, work);
}

}  // namespace library
