// Mmad, and the modes that colour it.
#pragma once

#include "asctwin/abi/matrices.h"
#include "asctwin/kernel/memory/tensors.h"

namespace AscendC {

struct MmadParams {
  MmadParams() = default;
  MmadParams(uint16_t rows, uint16_t columns, uint16_t depth, uint8_t flag, bool fromBiasTable, bool fromZero)
      : m(rows), n(columns), k(depth), unitFlag(flag), cmatrixSource(fromBiasTable), cmatrixInitVal(fromZero) {}
  MmadParams(uint16_t rows, uint16_t columns, uint16_t depth, bool adds, int32_t offset, bool sparse, bool winogradA,
             bool winogradB)
      : m(rows),
        n(columns),
        k(depth),
        isBias(adds),
        fmOffset(offset),
        enSsparse(sparse),
        enWinogradA(winogradA),
        enWinogradB(winogradB) {}
  uint16_t m = 0;
  uint16_t n = 0;
  uint16_t k = 0;
  uint8_t unitFlag = 0;
  bool cmatrixSource = false;
  bool cmatrixInitVal = true;
  bool kDirectionAlign = false;
  bool disableGemv = false;
  bool isBias = false;  // The old way to add to what is in L0C.
  // These have no effect on these chips.
  int32_t fmOffset = 0;
  bool enSsparse = false;
  bool enWinogradA = false;
  bool enWinogradB = false;
};

template <class T>
struct GetMmDstType {
  using Type = std::conditional_t<SupportType<T, int8_t, int4b_t>(), int32_t, float>;
};

}  // namespace AscendC

namespace asctwin {

template <class A, class B>
constexpr bool CubeMultiplies() {
  using namespace types;
  constexpr TypeSet kCommon = kFloats | kBF16 | kI8;
  return (std::is_same_v<A, B> && ChipHas<A>(kCommon | kI4, kCommon | kHiF8)) ||
         (ChipHas<A>(kNone, kFp8) && ChipHas<B>(kNone, kFp8));
}

template <class C, class A, class B>
ASCTWIN_INLINE void MultiplyFractals(const TensorView& c, const TensorView& a, const TensorView& b, const Place* bias,
                                     const AscendC::MmadParams& params) {
  static_assert(CubeMultiplies<A, B>() && std::is_same_v<C, typename AscendC::GetMmDstType<A>::Type>,
                "Mmad does not take these element types on this chip");
  constexpr uint32_t kLongestSide = 4095;
  if (params.m > kLongestSide || params.n > kLongestSide || params.k > kLongestSide)
    Refuse("Mmad: m, n and k must be at most 4095");
  constexpr ElementType kA = ElementTypeOf<A>();
  const uint32_t rows = FractalsFor(params.m) * kFractalRows;
  const uint32_t columns = FractalsFor(params.n) * kFractalRows;
  const uint32_t depth = params.kDirectionAlign ? FractalsFor(params.k) * kFractalRows : params.k;
  const MatrixView left =
      params.m == 1 && !(kArchitecture.hasNzLeftMatrix && params.disableGemv) ? RowMajor(a.Where(), kA, 1, params.k, 0)
      : kArchitecture.hasNzLeftMatrix ? Nz(a.Where(), kA, params.m, params.k, rows)
                                      : Zz(a.Where(), kA, params.m, params.k, FractalsFor(depth, ElementsInBlock(kA)));
  using Start = MatrixProduct::Start;
  const Start start = params.cmatrixInitVal && !params.isBias ? Start::Zero
                      : bias != nullptr                       ? Start::Bias
                                                              : Start::Kept;
  Issue(MatrixProduct{"Mmad", Nz(c.Where(), ElementTypeOf<C>(), params.m, columns, rows, kFractalRows), left,
                      Nz(b.Where(), ElementTypeOf<B>(), columns, params.k, columns).Transposed(), start,
                      RowMajor(bias != nullptr ? *bias : Place{}, ElementTypeOf<C>(), 1, columns, 0),
                      static_cast<UnitFlag>(params.unitFlag)});
}

}  // namespace asctwin

namespace AscendC {

template <class C, class A, class B>
ASCTWIN_INLINE void Mmad(const LocalTensor<C>& c, const LocalTensor<A>& a, const LocalTensor<B>& b,
                         const MmadParams& params) {
  std::byte* table = params.cmatrixSource ? asctwin::LocalMemoryStart(asctwin::OnChip::Bias) : nullptr;
  const asctwin::Place bias{
      table, table, asctwin::kArchitecture.biasTableBytes, -1, asctwin::Space::Local, asctwin::OnChip::Bias};
  asctwin::MultiplyFractals<C, A, B>(c, a, b, params.cmatrixSource ? &bias : nullptr, params);
}

// A bias in L0C is the result itself, to which the product is added.
template <class C, class A, class B, class Bias>
ASCTWIN_INLINE void Mmad(const LocalTensor<C>& c, const LocalTensor<A>& a, const LocalTensor<B>& b,
                         const LocalTensor<Bias>& bias, const MmadParams& params) {
  asctwin::MultiplyFractals<C, A, B>(c, a, b, bias.Where().memory != asctwin::OnChip::L0C ? &bias.Where() : nullptr,
                                     params);
}

enum class HF32Mode { ENABLE, DISABLE };
enum class HF32TransMode { NEAREST_ZERO, NEAREST_EVEN };

ASCTWIN_INLINE void SetHF32Mode(bool rounds) { asctwin::CoreCubeRegisters().roundsToHFloat32 = rounds; }
ASCTWIN_INLINE void SetHF32Mode(HF32Mode mode) { SetHF32Mode(mode == HF32Mode::ENABLE); }
ASCTWIN_INLINE void SetHF32TransMode(bool tiesGoAway) { asctwin::CoreCubeRegisters().tiesGoAway = tiesGoAway; }
ASCTWIN_INLINE void SetHF32TransMode(HF32TransMode mode) { SetHF32TransMode(mode == HF32TransMode::NEAREST_ZERO); }

// The order in which fractals are computed changes speed only.
inline void SetMMLayoutTransform(bool) {}
inline void SetMMRowMajor() {}
inline void SetMMColumnMajor() {}

}  // namespace AscendC
