// Cast and its kin. Where the types differ in width, the narrow element is one part of the wide one's lane.
#pragma once

#include "asctwin/kernel/reg/arithmetic.h"
#include "asctwin/kernel/reg/inline_casts.h"

namespace asctwin::lanes {

// Part `kPart` of each lane, side by side.
template <int kLaneBytes, int kPartBytes, int kPart>
ASCTWIN_INLINE void TakeParts(Register& dst, const Register& src) {
  constexpr int kPerHalf = kLaneBytes / 2 / kPartBytes;
  Move<kUnzip, kLaneBytes / 2, kPart / kPerHalf>(dst, src);
  if constexpr (kPerHalf > 1) TakeParts<kLaneBytes / 2, kPartBytes, kPart % kPerHalf>(dst, dst);
}

// The reverse, with zeros in the other parts.
template <int kLaneBytes, int kPartBytes, int kPart>
ASCTWIN_INLINE void PlaceParts(Register& dst, const Register& src) {
  Move<kZip, kPartBytes>(dst, kPart % 2 == 0 ? src : kZeros, kPart % 2 == 0 ? kZeros : src);
  if constexpr (kLaneBytes > 2 * kPartBytes) PlaceParts<kLaneBytes, 2 * kPartBytes, kPart / 2>(dst, dst);
}

template <int kBits>
ASCTWIN_INLINE Predicate SlidDown(const Predicate& mask) {
  if constexpr (kBits == 0) return mask;
  if constexpr (kBits != 0) return Moved<Shuffle::Kind::Slide, 1, kBits>(mask);
}

template <class To, class From>
struct Conversion {
  ASCTWIN_INLINE void operator()(Register& dst, const Register& src) const {
    const auto rounding = mode == AscendC::RoundMode::UNKNOWN ? Rounding::None : static_cast<Rounding>(mode);
    ConvertLanes(dst, ElementTypeOf<To>(), src, ElementTypeOf<From>(), rounding, Wish());
  }
  ASCTWIN_INLINE CastSaturation Wish() const { return static_cast<CastSaturation>(static_cast<int>(saturation) + 1); }
  ASCTWIN_INLINE bool NarrowsInline() const {
    return mode == AscendC::RoundMode::CAST_RINT && OverflowOfCast(ElementTypeOf<To>(), Wish()) == Overflow::Saturate;
  }

  AscendC::RoundMode mode;
  AscendC::Reg::SatMode saturation;
};

template <int kLaneBytes, int kPart, class To, class From>
ASCTWIN_INLINE void Narrow(Conversion<To, From> convert, Register& dst, const Register& src) {
  constexpr bool kToFloat8 = std::is_same_v<To, Float8E4M3> || std::is_same_v<To, Float8E5M2>;
  if constexpr (kToFloat8 && std::is_same_v<From, float>) {
    if (__builtin_expect(convert.NarrowsInline(), 1)) {
      Trace({sizeof(From), sizeof(To)}, dst, src);
      if constexpr (kCheckedBuild && kPart != 0)
        SetUnwatched(dst.history, TraceShuffle({Shuffle::Kind::Slide, 1, -kPart}, HistoryOf(dst), kConstant));
      return NarrowToFloat8<To, kPart>(dst, src);
    }
  }
  Register dense;
  convert(dense, src);
  PlaceParts<kLaneBytes, sizeof(To), kPart>(dst, dense);
}

template <AscendC::Reg::RegLayout layout, bool kMerges, class To, class From>
ASCTWIN_INLINE void Convert(Conversion<To, From> convert, Register& dst, const Register& src, const Predicate& mask) {
  constexpr bool kNarrows = kBitsOf<To> < kBitsOf<From>;
  constexpr int kPartBytes = kNarrows ? sizeof(To) : sizeof(From);
  // A pair of 4-bit elements goes with two wide ones.
  constexpr int kLaneBytes = kPartBytes * (kNarrows ? kBitsOf<From> / kBitsOf<To> : kBitsOf<To> / kBitsOf<From>);
  static_assert(kLaneBytes != 2 * kPartBytes || layout <= decltype(layout)::ONE,
                "a cast that halves or doubles the width takes RegLayout::ZERO or ONE");
  constexpr int kPart = (layout < decltype(layout)::ZERO ? 0 : static_cast<int>(layout)) % (kLaneBytes / kPartBytes);
  constexpr int kOffset = kPart * kPartBytes;

  Register spare;
  Register& result = kMerges ? spare : dst;
  if constexpr (kLaneBytes == kPartBytes) {
    convert(result, src);
  } else if constexpr (kIsFloat16<From> && std::is_same_v<To, float>) {
    Trace({kLaneBytes, kLaneBytes, kOffset, kPartBytes}, result, src);
    WidenFloat16<From, kPart>(result, src);
  } else if constexpr (kNarrows) {
    Narrow<kLaneBytes, kPart>(convert, result, src);
  } else {
    Register parts;
    TakeParts<kLaneBytes, kPartBytes, kPart>(parts, src);
    convert(result, parts);
  }

  // The mask is that of the source's elements.
  if constexpr (kNarrows && kMerges) {
    constexpr Predicate kLeads{LaneBits::Leads(kLaneBytes), kConstant};
    Select<kPartBytes>(dst, result, dst, SlidDown<-kOffset>(Combine<Op::And>(mask, kLeads, kAllLanes)));
  } else if constexpr (kMerges) {
    Select<kLaneBytes>(dst, result, dst, SlidDown<kOffset>(mask));
  } else if (kNarrows || kOffset == 0 || !AllActive<kPartBytes>(mask)) {
    ZeroInactive<kLaneBytes>(dst, SlidDown < kNarrows ? 0 : kOffset > (mask));
  }
}

// A pair of registers has as many 64-bit elements as the other has 32-bit ones, so there is no layout to choose.
template <bool kMerges, class To, class From, class S, class V>
ASCTWIN_INLINE void ConvertPair(Conversion<To, From> convert, S& dst, const V& src, const Predicate& mask) {
  constexpr int kHalfBytes = kRegisterBytes / 2;
  Register low;
  Register high;
  S result;
  if constexpr (S::REG_NUM == 2) {
    convert(low, src.reg[0]);
    convert(high, Moved<kUnzip, kHalfBytes, 1>(src.reg[0]));
    SetHalves(result, low, high);
  } else {
    convert(low, Whole<0>(src));
    convert(high, Whole<1>(src));
    Move<kZip, kHalfBytes>(result.reg[0], low, high);
  }
  for (int i = 0; i < S::REG_NUM; ++i) Select<4>(dst.reg[i], result.reg[i], kMerges ? dst.reg[i] : kZeros, mask);
}

}  // namespace asctwin::lanes

namespace AscendC::Reg {

template <class = DefaultType, class = DefaultType, const CastTrait& trait = castTrait, class S, class V,
          asctwin::IfRegister<S> = 0>
ASCTWIN_INLINE void Cast(S& dst, const V& src, const MaskReg& mask) {
  using namespace asctwin::lanes;
  const Conversion<typename S::ActualT, typename V::ActualT> convert{trait.roundMode, trait.satMode};
  if constexpr (S::REG_NUM == 1 && V::REG_NUM == 1)
    Convert<trait.layoutMode, Merges(trait.mrgMode)>(convert, dst.reg[0], src.reg[0], mask);
  else
    ConvertPair<Merges(trait.mrgMode)>(convert, dst, src, mask);
}

template <class = DefaultType, RoundMode rounding = RoundMode::CAST_NONE, MaskMergeMode mode = MaskMergeMode::ZEROING,
          class S>
ASCTWIN_INLINE void Truncate(S& dst, const S& src, const MaskReg& mask) {
  using T = typename S::ActualT;
  ASCTWIN_REQUIRE_TYPE("Reg::Truncate", T, kNone, kFloats | kBF16)
  using namespace asctwin::lanes;
  static_assert(!Merges(mode), "Reg::Truncate only takes MaskMergeMode::ZEROING");
  Convert<RegLayout::UNKNOWN, Merges(mode)>(Conversion<T, T>{rounding, SatMode::UNKNOWN}, dst.reg[0], src.reg[0], mask);
}

template <class = DefaultType, class = DefaultType, RegLayout layout = RegLayout::ZERO,
          MaskMergeMode mode = MaskMergeMode::ZEROING, class S, class V>
ASCTWIN_INLINE void ExpSub(S& dst, const V& src0, const V& src1, const MaskReg& mask) {
  ASCTWIN_REQUIRE_TYPE("Reg::ExpSub", typename V::ActualT, kNone, kFloats)
  using namespace asctwin::lanes;
  static_assert(!Merges(mode), "Reg::ExpSub only takes MaskMergeMode::ZEROING");
  S difference;
  if constexpr (std::is_same_v<S, V>) {
    Sub(difference, src0, src1, mask);
    Exp(dst, difference, mask);
  } else {
    constexpr const char* kRule = "ExpSub of halves cannot write over a source register";
    CheckDistinct(&dst, &src0, kRule);
    CheckDistinct(&dst, &src1, kRule);
    const Conversion<float, half> widen{RoundMode::UNKNOWN, SatMode::UNKNOWN};
    S second;
    Convert<layout, false>(widen, difference.reg[0], src0.reg[0], mask);
    Convert<layout, false>(widen, second.reg[0], src1.reg[0], mask);
    ExpSub<float, float, layout, mode>(dst, difference, second, SlidDown < layout == RegLayout::ONE ? 2 : 0 > (mask));
  }
}

template <class = DefaultType, class = DefaultType, class = DefaultType, RegLayout layout = RegLayout::ZERO>
ASCTWIN_INLINE void MulsCast(RegTensor<half>& dst, const RegTensor<float>& src, float scalar, const MaskReg& mask) {
  using namespace asctwin::lanes;
  CheckDistinct(&dst, &src, "MulsCast cannot write over its source register");
  RegTensor<float> product;
  Muls(product, src, scalar, mask);
  Convert<layout, false>(Conversion<half, float>{RoundMode::CAST_ROUND, SatMode::UNKNOWN}, dst.reg[0], product.reg[0],
                         mask);
}

ASCTWIN_FORMER_NAME(FusedExpSub, ExpSub, 2)
template <class T = DefaultType, class U = DefaultType, class V = DefaultType, auto... modes, class... Arguments>
ASCTWIN_FORWARD(FusedMulsCast, Reg::MulsCast<T, U, V, modes...>)

}  // namespace AscendC::Reg
