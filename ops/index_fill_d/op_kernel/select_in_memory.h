// The selection on the 910B, which orders and selects only half and float. Select moves bits, so it serves any type of
// those sizes.
#pragma once

#include "../inc/tiles.h"

namespace index_fill {

using namespace AscendC;

template <class T>
class Selection {
 public:
  __aicore__ Selection(TPipe& pipe, uint32_t perTile) : perTile_(perTile) {
    pipe.InitBuffer(bits_, perTile / 4);
    pipe.InitBuffer(spare_, perTile * sizeof(float));
  }

  __aicore__ void Compute(const LocalTensor<T>& y, const LocalTensor<T>* inputs, uint32_t count) {
    const LocalTensor<T>& x = inputs[0];
    const LocalTensor<T>& assist1 = inputs[1];
    const LocalTensor<T>& assist2 = inputs[2];
    const LocalTensor<float> floats = spare_.Get<float>();
    if constexpr (IsSameType<T, float>::value || IsSameType<T, half>::value) {
      MarkPositive(assist1, count);
      SelectAs<T>(y, x, assist2, count);
    } else if constexpr (IsSameType<T, bfloat16_t>::value) {
      Cast(floats, assist1, RoundMode::CAST_NONE, count);
      MarkPositive(floats, count);
      SelectAs<half>(y, x, assist2, count);
    } else if constexpr (IsSameType<T, int32_t>::value) {
      Cast(floats, assist1, RoundMode::CAST_RINT, count);
      MarkPositive(floats, count);
      SelectAs<float>(y, x, assist2, count);
    } else if constexpr (IsSameType<T, int64_t>::value) {
      // Both words of an element need a bit. As -1 or 0, the condition is the same in both.
      Cast(floats, assist1, RoundMode::CAST_RINT, count);
      Relu(floats, floats, count);
      Mins(floats, floats, 1.0F, count);
      Muls(floats, floats, -1.0F, count);
      Cast(assist1, floats, RoundMode::CAST_RINT, count);
      Mark(assist1.template ReinterpretCast<int32_t>(), CMPMODE::EQ, 2 * count);
      SelectAs<float>(y, assist2, x, 2 * count);
    } else {
      const LocalTensor<half> first = spare_.Get<half>();
      const LocalTensor<half> second = first[perTile_];
      Cast(first, assist1, RoundMode::CAST_NONE, count);
      MarkPositive(first, count);
      Cast(first, x, RoundMode::CAST_NONE, count);
      Cast(second, assist2, RoundMode::CAST_NONE, count);
      SelectAs<half>(first, first, second, count);
      Cast(y, first, RoundMode::CAST_RINT, count);
    }
  }

 private:
  // Compare takes only whole repeats. The bits past `count` are never used.
  template <class U>
  __aicore__ void Mark(const LocalTensor<U>& values, CMPMODE relationToZero, uint32_t count) {
    const uint32_t whole = AlignUp(count, ONE_REPEAT_BYTE_SIZE / sizeof(U));
    CompareScalar(bits_.Get<uint8_t>(), values, static_cast<U>(0), relationToZero, whole);
  }
  template <class U>
  __aicore__ void MarkPositive(const LocalTensor<U>& values, uint32_t count) {
    Mark(values, CMPMODE::GT, count);
  }

  template <class Lane, class U>
  __aicore__ void SelectAs(const LocalTensor<U>& y, const LocalTensor<U>& ifMarked, const LocalTensor<U>& otherwise,
                           uint32_t lanes) {
    Select(y.template ReinterpretCast<Lane>(), bits_.Get<uint8_t>(), ifMarked.template ReinterpretCast<Lane>(),
           otherwise.template ReinterpretCast<Lane>(), SELMODE::VSEL_TENSOR_TENSOR_MODE, lanes);
  }

  TBuf<TPosition::VECCALC> bits_;
  TBuf<TPosition::VECCALC> spare_;
  uint32_t perTile_;
};

}  // namespace index_fill
