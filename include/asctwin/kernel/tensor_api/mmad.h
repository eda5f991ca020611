// The Tensor API's Mmad.
#pragma once

#include "asctwin/kernel/cube/mmad.h"
#include "asctwin/kernel/tensor_api/tensors.h"

namespace AscendC::Te {

enum class MmadType : uint8_t { NORMAL, MX };

struct MmadParams {
  constexpr MmadParams() = default;
  constexpr MmadParams(uint16_t rows, uint16_t columns, uint16_t depth, uint8_t flag, bool fromZero)
      : m(rows), n(columns), k(depth), unitFlag(flag), cmatrixInitVal(fromZero) {}
  uint16_t m = 0;
  uint16_t n = 0;
  uint16_t k = 0;
  uint8_t unitFlag = 0;
  bool cmatrixInitVal = false;
};

struct MmadTrait {
  int32_t fmOffset = 0;
  bool kDirectionAlign = false;
  bool cmatrixSource = false;
  bool disableGemv = true;
  MmadType mmadType = MmadType::NORMAL;
};
struct MmadTraitDefault {
  using TraitType = MmadTrait;
  static constexpr TraitType value = {};
};

struct MmadOperation {};

template <class Trait>
struct MmadAtom {
  constexpr MmadAtom with(const MmadParams& others) const { return {others}; }
  MmadParams params;
};

template <class Trait = MmadTraitDefault>
constexpr MmadAtom<Trait> MakeMmad(const MmadOperation&, const Trait& = {}) {
  return {};
}

// The instruction takes only the tensors' addresses, and its strides come from m, n and k.
template <class Trait, class C, class A, class B, class... Bias>
ASCTWIN_INLINE void Mmad(const MmadAtom<Trait>& atom, const BaseTensor<C, NZLayoutPtn>& c,
                         const BaseTensor<A, NZLayoutPtn>& a, const BaseTensor<B, ZNLayoutPtn>& b,
                         const Bias&... bias) {
  using asctwin::ProductKind;
  constexpr MmadTrait kTrait = Trait::value;
  const MmadParams& given = atom.params;
  AscendC::MmadParams params(given.m, given.n, given.k, given.unitFlag, kTrait.cmatrixSource,
                             given.cmatrixInitVal && sizeof...(Bias) == 0);
  params.disableGemv = kTrait.disableGemv;
  asctwin::MultiplyFractals<C, A, B>("Mmad", kTrait.mmadType == MmadType::MX ? ProductKind::Scaled : ProductKind::Plain,
                                     c.Data().place, a.Data().place, b.Data().place,
                                     (asctwin::BiasFor(params), ..., bias.Data().place), params);
}

}  // namespace AscendC::Te
