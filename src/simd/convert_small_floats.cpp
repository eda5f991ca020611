// Conversions to and from the 8-bit and 4-bit floats.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/convert_small_floats.cpp"
#include <hwy/foreach_target.h>

#include <array>

#include "simd/convert-inl.h"

HWY_BEFORE_NAMESPACE();
namespace asctwin::simd::HWY_NAMESPACE {
namespace {

using enum Rounding;
using float_bits::PowerOfTwo;

using Floats = hn::Vec<hn::ScalableTag<float>>;
using Ints = hn::Vec<hn::ScalableTag<int32_t>>;
constexpr hn::ScalableTag<float> kFloats;
constexpr hn::ScalableTag<int32_t> kInts;
constexpr hn::Rebind<uint8_t, hn::ScalableTag<float>> kBytes;

template <class T>
constexpr std::array<float, 256> kValues = [] {
  std::array<float, 256> values{};
  for (size_t pattern = 0; pattern < values.size(); ++pattern) values[pattern] = T::FromBits(pattern);
  return values;
}();

template <class To, class From>
HWY_INLINE void WidenVector(To* to, const From* from) {
  const Ints patterns = hn::PromoteTo(kInts, hn::LoadU(kBytes, reinterpret_cast<const uint8_t*>(from)));
  StoreLanes(hn::GatherIndex(kFloats, kValues<From>.data(), patterns), to);
}

HWY_INLINE Ints MagnitudeOf(Floats value) { return AsInts(value) & Splat<Ints>(~float_bits::kSign); }
HWY_INLINE auto IsNan(Ints magnitude) { return magnitude > Splat<Ints>(float_bits::kInfinity); }

// The value is scaled so that one step of the result is 1. Rounding it to a whole number then gives the mantissa.
template <class To, Rounding kMode, Overflow kOverflow>
HWY_INLINE Ints PatternsOf(Floats value) {
  constexpr FloatLayout kLayout = LayoutOf(To::kElementType);
  constexpr int kBeyondEveryFormat = 17;
  const Ints magnitude = MagnitudeOf(value);
  const Ints bounded = hn::Min(magnitude, Splat<Ints>(PowerOfTwo(kBeyondEveryFormat)));
  const Ints lowest = Splat<Ints>(PowerOfTwo(kLayout.lowestExponent));
  const Ints binade = hn::Max(bounded & Splat<Ints>(float_bits::kInfinity), lowest);
  const Floats scale = hn::BitCast(kFloats, Splat<Ints>(PowerOfTwo(kLayout.mantissaBits) + PowerOfTwo(0)) - binade);
  const Floats scaled = hn::BitCast(kFloats, bounded) * scale;
  Ints steps;
  if constexpr (kMode == NearestEven)
    steps = AsInts(scaled + Splat<Floats>(0x1p23F)) - AsInts(Splat<Floats>(0x1p23F));
  else
    steps = hn::ConvertTo(kInts, hn::Abs(RoundedToWhole<kMode>(hn::CopySignToAbs(scaled, value))));
  const Ints patterns = hn::Min(hn::ShiftRight<23 - kLayout.mantissaBits>(binade - lowest) + steps,
                                Splat<Ints>(kOverflow == Overflow::Natural ? kLayout.overflow : kLayout.largest));
  const Ints sign = hn::BroadcastSignBit(AsInts(value)) & Splat<Ints>(kLayout.signBit);
  if constexpr (kOverflow == Overflow::Saturate)
    return hn::IfThenZeroElse(IsNan(magnitude), sign | patterns);
  else
    return sign | hn::IfThenElse(IsNan(magnitude), Splat<Ints>(kLayout.nan), patterns);
}

// hifloat8's patterns are not in the order of their values, so they are looked up by exponent and three more bits.
constexpr uint32_t kFirstHiFloat = PowerOfTwo(hifloat8::kZeroExponent);
constexpr uint32_t kLastHiFloat = PowerOfTwo(16);
constexpr int kHiFloatIndexShift = 20;
constexpr auto kHiFloatPatterns = [] {
  std::array<int32_t, ((kLastHiFloat - kFirstHiFloat) >> kHiFloatIndexShift) + 1> patterns{};
  for (uint32_t i = 0; i < patterns.size(); ++i)
    patterns[i] = static_cast<int32_t>(hifloat8::Truncate(kFirstHiFloat + (i << kHiFloatIndexShift)));
  return patterns;
}();

template <class From, Rounding kMode, Overflow kOverflow>
HWY_INLINE Ints HiFloatPatternsOf(Floats value) {
  using hifloat8::kHalfway;
  const Ints magnitude = MagnitudeOf(value);
  const Ints bounded = hn::Min(magnitude, Splat<Ints>(kLastHiFloat));
  const Ints exponent = hn::ShiftRight<23>(bounded) - Splat<Ints>(127);
  const Ints distance = hn::Abs(exponent);
  // One step of the result, in steps of a float. It doubles at each loss of a mantissa bit.
  Ints step = Splat<Ints>(1 << kHiFloatIndexShift);
  for (const int last : {3, 7, 15, 22}) step = step + hn::IfThenElseZero(distance > Splat<Ints>(last), step);

  Ints threshold = hn::ShiftRight<1>(step);
  if constexpr (kMode == Hybrid) {
    const Ints own = std::is_same_v<From, Half> ? (bounded & Splat<Ints>(kHalfway)) | Splat<Ints>(kHalfway / 2)
                                                : bounded & Splat<Ints>(2 * kHalfway - 1);
    threshold =
        hn::IfThenElse(distance > Splat<Ints>(3), own * hn::ShiftRight<hifloat8::kThresholdBits>(step), threshold);
  }
  const Ints leadingOne = Splat<Ints>(float_bits::kLeadingOne);
  const Ints dropped = (bounded | leadingOne) & (step - Splat<Ints>(1));
  const Ints next = (bounded | (hn::Min(step, leadingOne) - Splat<Ints>(1))) + Splat<Ints>(1);
  const Ints rounded = hn::IfThenElse(dropped < threshold, bounded, next);
  const Ints index =
      hn::Clamp(rounded, Splat<Ints>(kFirstHiFloat), Splat<Ints>(kLastHiFloat)) - Splat<Ints>(kFirstHiFloat);
  Ints patterns = hn::GatherIndex(kInts, kHiFloatPatterns.data(), hn::ShiftRight<kHiFloatIndexShift>(index));
  if constexpr (kOverflow != Overflow::Natural)
    patterns = hn::IfThenElse(patterns == Splat<Ints>(hifloat8::kInfinity), Splat<Ints>(hifloat8::kLargest), patterns);
  const Ints sign = hn::BroadcastSignBit(AsInts(value)) & Splat<Ints>(hifloat8::kSignBit);
  patterns = hn::IfThenZeroElse(patterns == Splat<Ints>(0), sign | patterns);
  return hn::IfThenElse(IsNan(magnitude), Splat<Ints>(kOverflow == Overflow::Saturate ? 0 : hifloat8::kNan), patterns);
}

HWY_INLINE Ints ExponentsOf(Floats value) {
  const Ints magnitude = MagnitudeOf(value);
  return hn::IfThenElse(magnitude == Splat<Ints>(float_bits::kInfinity), Splat<Ints>(e8m0::kLargest),
                        hn::ShiftRight<23>(magnitude));
}

template <class To, class From, Rounding kMode, Overflow kOverflow>
HWY_INLINE void NarrowVector(To* to, const From* from) {
  const Floats value = LoadLanes(kFloats, from);
  Ints patterns;
  if constexpr (std::is_same_v<To, HiFloat8>)
    patterns = HiFloatPatternsOf<From, kMode, kOverflow>(value);
  else if constexpr (std::is_same_v<To, Float8E8M0>)
    patterns = ExponentsOf(value);
  else
    patterns = PatternsOf<To, kMode, kOverflow>(value);
  hn::StoreU(hn::DemoteTo(kBytes, patterns), kBytes, reinterpret_cast<uint8_t*>(to));
}

template <class From, class... Results>
ConvertLoop Widening(ElementType to) {
  return TypeList<Results...>::Choose(
      to, []<class To>(To*) -> ConvertLoop { return Convert<To, From, WidenVector<To, From>>; });
}

template <class To, class From, Rounding kMode, Overflow kOverflow>
constexpr ConvertLoop kNarrowing = Convert<To, From, NarrowVector<To, From, kMode, kOverflow>>;

template <class To, class Modes, class... Sources>
ConvertLoop Narrowing(ElementType from, Rounding rounding, Overflow overflow) {
  return TypeList<Sources...>::Choose(from, [=]<class From>(From*) {
    return Modes::Choose(rounding, [=]<class Mode>(Mode) {
      if constexpr (kBitsOf<To> == 8) {
        if (overflow == Overflow::Natural) return kNarrowing<To, From, Mode::value, Overflow::Natural>;
        if (overflow == Overflow::SaturateKeepingNan)
          return kNarrowing<To, From, Mode::value, Overflow::SaturateKeepingNan>;
      }
      return kNarrowing<To, From, Mode::value, Overflow::Saturate>;
    });
  });
}

}  // namespace

ConvertLoop SmallFloatTable(ElementType to, ElementType from, Rounding rounding, Overflow overflow) {
  using E = ElementType;
  switch (from) {
    case E::HiFloat8: return Widening<HiFloat8, float, Half>(to);
    case E::Float8E5M2: return Widening<Float8E5M2, float>(to);
    case E::Float8E4M3: return Widening<Float8E4M3, float>(to);
    case E::Float8E8M0: return Widening<Float8E8M0, BFloat16>(to);
    case E::Float4E2M1: return Widening<Float4E2M1Pair, BFloat16>(to);
    case E::Float4E1M2: return Widening<Float4E1M2Pair, BFloat16>(to);
    default: break;
  }
  switch (to) {
    case E::HiFloat8: return Narrowing<HiFloat8, ModeList<NearestAway, Hybrid>, float, Half>(from, rounding, overflow);
    case E::Float8E5M2: return Narrowing<Float8E5M2, ModeList<NearestEven>, float>(from, rounding, overflow);
    case E::Float8E4M3: return Narrowing<Float8E4M3, ModeList<NearestEven>, float>(from, rounding, overflow);
    case E::Float8E8M0:
      return from == E::BFloat16 ? kNarrowing<Float8E8M0, BFloat16, None, Overflow::Natural> : nullptr;
    case E::Float4E2M1: return Narrowing<Float4E2M1Pair, FiveModesAnd<>, BFloat16>(from, rounding, overflow);
    case E::Float4E1M2: return Narrowing<Float4E1M2Pair, FiveModesAnd<>, BFloat16>(from, rounding, overflow);
    default: return nullptr;
  }
}

}  // namespace asctwin::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
