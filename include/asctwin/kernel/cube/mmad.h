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

enum class ProductKind : uint8_t { Plain, Scaled, Sparse };

template <class A, class B>
constexpr bool CubeMultiplies(ProductKind kind) {
  using namespace types;
  constexpr auto kBothAre = [](TypeSet on910B, TypeSet on950) {
    return ChipHas<A>(on910B, on950) && ChipHas<B>(on910B, on950);
  };
  if (kind == ProductKind::Sparse) return kBothAre(kI8, kNone);
  if (kind == ProductKind::Scaled) return kBothAre(kNone, kFp8) || kBothAre(kNone, kFp4);
  constexpr TypeSet kCommon = kFloats | kBF16 | kI8;
  return (std::is_same_v<A, B> && kBothAre(kCommon | kI4, kCommon | kHiF8)) || kBothAre(kNone, kFp8);
}

// Mmad has scales for the types that exist only in MX products.
template <class A>
constexpr ProductKind kKindOfMmad =
    ChipHas<A>(types::kNone, types::kFp4) || AscendC::SupportType<A, mx_fp8_e4m3_t, mx_fp8_e5m2_t>()
        ? ProductKind::Scaled
        : ProductKind::Plain;

// A bias in L0C is the result itself, to which the product is added.
ASCTWIN_INLINE Place BiasFor(const AscendC::MmadParams& params) {
  return params.cmatrixSource ? PlaceAtOffset(OnChip::Bias, 0) : Place{{}, {}, 0, -1, Space::Local, OnChip::L0C};
}

// The vendor's compiler takes any types here, and operators name some in branches that they never take.
template <class C, class A, class B>
ASCTWIN_INLINE void MultiplyFractals(const char* api, ProductKind kind, const Place& c, const Place& a, const Place& b,
                                     const Place& bias, const AscendC::MmadParams& params) {
  if (!CubeMultiplies<A, B>(kind) || !std::is_same_v<C, typename AscendC::GetMmDstType<A>::Type>)
    Refuse("on this chip, this form of Mmad does not take these element types");
  constexpr uint32_t kLongestSide = 4095;
  if (params.m > kLongestSide || params.n > kLongestSide || params.k > kLongestSide)
    Refuse("Mmad: m, n and k must be at most 4095");
  constexpr ElementType kA = ElementTypeOf<A>();
  const bool isSparse = kind == ProductKind::Sparse;
  const uint32_t rows = FractalsFor(params.m) * kFractalRows;
  const uint32_t columns = FractalsFor(params.n) * kFractalRows;
  const uint32_t depth = params.kDirectionAlign ? FractalsFor(params.k) * kFractalRows : params.k;
  const bool isVector = params.m == 1 && !isSparse && !(kArchitecture.hasNzLeftMatrix && params.disableGemv);
  const MatrixView left = isVector ? RowMajor(a, kA, 1, params.k, 0)
                          : kArchitecture.hasNzLeftMatrix
                              ? Nz(a, kA, params.m, params.k, rows)
                              : Zz(a, kA, params.m, params.k, FractalsFor(depth, ElementsInBlock(kA)));
  using Start = MatrixProduct::Start;
  const Start start = params.cmatrixInitVal && !params.isBias ? Start::Zero
                      : bias.memory != OnChip::L0C            ? Start::Bias
                                                              : Start::Kept;
  MatrixProduct product{
      api,
      Nz(c, ElementTypeOf<C>(), params.m, columns, rows, kFractalRows),
      left,
      Nz(b, ElementTypeOf<B>(), columns, FractalsFor(params.k, isSparse ? 2 : 1), columns).Transposed(),
      start,
      RowMajor(bias, ElementTypeOf<C>(), 1, columns, 0),
      static_cast<UnitFlag>(params.unitFlag)};
  if (isSparse) product.index = IndexFractals(BesideOperand(api, b), params.k, columns, columns);
  if (kind == ProductKind::Scaled) {
    product.scalesOfA = ScaleFractals(BesideOperand(api, a), params.m, params.k, params.k);
    if (isVector) product.scalesOfA.columns = {product.scalesOfA.columns.count};
    product.scalesOfB = ScaleFractals(BesideOperand(api, b), columns, params.k, params.k).Transposed();
  }
  Issue(product);
}

}  // namespace asctwin

namespace AscendC {

template <class C, class A, class B>
ASCTWIN_INLINE void Mmad(const LocalTensor<C>& c, const LocalTensor<A>& a, const LocalTensor<B>& b,
                         const MmadParams& params) {
  asctwin::MultiplyFractals<C, A, B>("Mmad", asctwin::kKindOfMmad<A>, c.Where(), a.Where(), b.Where(),
                                     asctwin::BiasFor(params), params);
}
template <class C, class A, class B, class Bias>
ASCTWIN_INLINE void Mmad(const LocalTensor<C>& c, const LocalTensor<A>& a, const LocalTensor<B>& b,
                         const LocalTensor<Bias>& bias, const MmadParams& params) {
  asctwin::MultiplyFractals<C, A, B>("Mmad", asctwin::kKindOfMmad<A>, c.Where(), a.Where(), b.Where(), bias.Where(),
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
