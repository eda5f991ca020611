// The selection on the 950, whose registers compare and select every type.
#pragma once

#include "../inc/tiles.h"

namespace index_fill {

using namespace AscendC;

template <class T>
__simd_vf__ inline void SelectLanes(__ubuf__ T* y, __ubuf__ T* x, __ubuf__ T* assist1, __ubuf__ T* assist2,
                                    uint32_t count) {
  constexpr uint32_t kLanes = GetVecLen() / sizeof(T);
  const auto repeats = static_cast<uint16_t>((count + kLanes - 1) / kLanes);
  Reg::RegTensor<T> kept;
  Reg::RegTensor<T> condition;
  Reg::RegTensor<T> filled;
  Reg::MaskReg keeps;
  for (uint16_t i = 0; i < repeats; ++i) {
    Reg::MaskReg lanes = Reg::UpdateMask<T>(count);
    Reg::LoadAlign(kept, x + i * kLanes);
    Reg::LoadAlign(condition, assist1 + i * kLanes);
    Reg::LoadAlign(filled, assist2 + i * kLanes);
    Reg::Compares<T, CMPMODE::GT>(keeps, condition, static_cast<T>(0), lanes);
    Reg::Select(kept, kept, filled, keeps);
    Reg::StoreAlign(y + i * kLanes, kept, lanes);
  }
}

template <class T>
class Selection {
 public:
  __aicore__ Selection(TPipe& /*pipe*/, uint32_t /*perTile*/) {}

  __aicore__ void Compute(const LocalTensor<T>& y, const LocalTensor<T>* inputs, uint32_t count) {
    asc_vf_call<SelectLanes<T>>(PointerTo(y), PointerTo(inputs[0]), PointerTo(inputs[1]), PointerTo(inputs[2]), count);
  }

 private:
  static __aicore__ __ubuf__ T* PointerTo(const LocalTensor<T>& tensor) {
    return reinterpret_cast<__ubuf__ T*>(tensor.GetPhyAddr());
  }
};

}  // namespace index_fill
