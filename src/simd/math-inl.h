// Arithmetic that Highway lacks, or defines differently from IEEE 754 for special values.
#if defined(ASCTWIN_SIMD_MATH_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef ASCTWIN_SIMD_MATH_INL_H_
#undef ASCTWIN_SIMD_MATH_INL_H_
#else
#define ASCTWIN_SIMD_MATH_INL_H_
#endif

#include <cmath>

#include "simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace asctwin::simd::HWY_NAMESPACE {

constexpr bool kX86Vectors = HWY_ARCH_X86 && HWY_TARGET < HWY_EMU128;

// a > b ? a : b and a < b ? a : b, so b if either is NaN. That is what the x86 instructions do.
template <class V>
HWY_INLINE V GreaterOrSecond(V a, V b) {
  return kX86Vectors ? hn::Max(a, b) : hn::IfThenElse(a > b, a, b);
}
template <class V>
HWY_INLINE V LessOrSecond(V a, V b) {
  return kX86Vectors ? hn::Min(a, b) : hn::IfThenElse(a < b, a, b);
}

// NaN wins, and -0 is below +0. The two orders only disagree in those cases, and OR keeps a NaN.
template <class V>
HWY_INLINE V Minimum(V a, V b) {
  if constexpr (kHoldsFloats<V>)
    return hn::Or(LessOrSecond(a, b), LessOrSecond(b, a));
  else
    return hn::Min(a, b);
}

template <class V>
HWY_INLINE V Maximum(V a, V b) {
  if constexpr (kHoldsFloats<V>) {
    const V first = GreaterOrSecond(a, b);
    const V second = GreaterOrSecond(b, a);
    return hn::Xor(hn::Or(first, second), hn::And(hn::Xor(first, second), Splat<V>(-0.0F)));
  } else {
    return hn::Max(a, b);
  }
}

template <class V>
HWY_INLINE V Product(V a, V b) {
  using T = hn::TFromV<V>;
  if constexpr (kHoldsFloats<V> || sizeof(T) == 2 || sizeof(T) == 4)
    return a * b;
  else
    return LaneByLane([](T x, T y) { return static_cast<T>(static_cast<uint64_t>(x) * static_cast<uint64_t>(y)); }, a,
                      b);
}

// Integer division truncates. Dividing by zero gives all ones, and never traps.
template <class V>
HWY_INLINE V Quotient(V a, V b) {
  using T = hn::TFromV<V>;
  if constexpr (kHoldsFloats<V>) {
    return a / b;
  } else {
    return LaneByLane(
        [](T x, T y) {
          if (y == 0) return static_cast<T>(-1);
          if (std::is_signed_v<T> && y == static_cast<T>(-1)) return static_cast<T>(0 - static_cast<uint64_t>(x));
          return static_cast<T>(x / y);
        },
        a, b);
  }
}

// What rounding dropped from sum = a + b.
template <class V>
HWY_INLINE V AdditionError(V a, V b, V sum) {
  const V fromB = sum - a;
  return (a - (sum - fromB)) + (b - fromB);
}

// a + b rounded to odd. Rounding that again, to a type at least two bits narrower, equals rounding the exact sum.
template <class V>
HWY_INLINE V AddToOdd(V a, V b) {
  const V sum = a + b;
  const V error = AdditionError(a, b, sum);
  const auto overshot = hn::BroadcastSignBit(AsInts(sum) ^ AsInts(error));
  const V odd = hn::BitCast(hn::DFromV<V>(), (AsInts(sum) + overshot) | Splat<decltype(AsInts(sum))>(1));
  return hn::IfThenElse(hn::Abs(error) > Splat<V>(0), odd, sum);
}

// a * b + c, rounded once when it is stored as a T.
template <class T, class V>
HWY_INLINE V Fused(V a, V b, V c) {
  if constexpr (!kHoldsFloats<V>)
    return Product(a, b) + c;
  else if constexpr (std::is_same_v<T, Half>)
    return AddToOdd(a * b, c);                     // The product is exact in float.
  else if constexpr (std::is_same_v<T, BFloat16>)  // So is this one, unless it overflows or vanishes.
    return hn::IfThenElse(hn::Or(hn::Abs(a * b) == Splat<V>(INFINITY), a * b == Splat<V>(0)), Fused<float>(a, b, c),
                          AddToOdd(a * b, c));
  else if constexpr (HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2)
    return hn::MulAdd(a, b, c);
  else
    return LaneByLane([](float x, float y, float z) { return std::fma(x, y, z); }, a, b, c);
}

// ln 2 in two parts. The first is short, so that its product with an exponent is exact.
constexpr float kLn2High = 0x1.62e4p-1F;
constexpr float kLn2Low = 0x1.7f7d1cp-20F;

// e^x = 2^n e^r with |r| <= ln(2) / 2.
template <class V>
HWY_INLINE V Exponential(V x) {
  const hn::DFromV<V> tag;
  x = LessOrSecond(Splat<V>(89.0F), GreaterOrSecond(Splat<V>(-104.0F), x));
  // Adding this rounds to a whole number and leaves n + 254 in the low bits.
  const V rounder = Splat<V>(0x1.8p23F + 254.0F);
  const V shifted = hn::MulAdd(x, Splat<V>(0x1.715476p0F), rounder);
  const V n = shifted - rounder;
  const V high = hn::NegMulAdd(n, Splat<V>(kLn2High), x);
  const V low = n * Splat<V>(kLn2Low);
  const V r = high - low;

  // A minimax fit of (e^r - 1 - r) / r^2.
  V fit = hn::MulAdd(r, Splat<V>(0x1.6a2352p-10F), Splat<V>(0x1.123a6cp-7F));
  fit = hn::MulAdd(r, fit, Splat<V>(0x1.5558f4p-5F));
  fit = hn::MulAdd(r, fit, Splat<V>(0x1.55549p-3F));
  fit = hn::MulAdd(r, fit, Splat<V>(0x1.fffffcp-2F));
  const V power = Splat<V>(1.0F) + (high + hn::MulSub(r * r, fit, low));

  // 2^n is applied in two halves, since it may itself be out of range.
  const auto biased = hn::BitCast(UnsignedTag<V>(), shifted);
  const auto half = hn::ShiftRight<1>(biased);
  return power * hn::BitCast(tag, hn::ShiftLeft<23>(half)) * hn::BitCast(tag, hn::ShiftLeft<23>(biased - half));
}

// ln(x / 2^scale) for a normal x, as n ln 2 + ln(1 + f) with 1 + f between sqrt(1/2) and sqrt(2).
template <class V>
HWY_INLINE V LogarithmOfNormal(V x, V scale) {
  const hn::DFromV<V> tag;
  const auto bits = AsInts(x);
  const auto exponent = hn::ShiftRight<23>(bits - AsInts(Splat<V>(0x1.6a09e6p-1F)));
  const V n = hn::ConvertTo(tag, exponent) - scale;
  const V f = hn::BitCast(tag, bits - hn::ShiftLeft<23>(exponent)) - Splat<V>(1.0F);

  // ln(1 + f) = 2 atanh(s). Its series is regrouped around f - f^2 / 2, whose terms carry almost no error.
  const V s = f / (f + Splat<V>(2.0F));
  const V z = s * s;
  V series = hn::MulAdd(z, Splat<V>(2.0F / 11), Splat<V>(2.0F / 9));
  series = hn::MulAdd(z, series, Splat<V>(2.0F / 7));
  series = hn::MulAdd(z, series, Splat<V>(2.0F / 5));
  series = hn::MulAdd(z, series, Splat<V>(2.0F / 3));
  const V halfSquare = Splat<V>(0.5F) * f * f;
  const V small = hn::MulAdd(s, hn::MulAdd(z, series, halfSquare), n * Splat<V>(kLn2Low));
  return hn::MulAdd(n, Splat<V>(kLn2High), f - (halfSquare - small));
}

template <class V>
HWY_INLINE V Logarithm(V x) {
  const auto subnormal = x < Splat<V>(0x1p-126F);
  V result = LogarithmOfNormal(hn::Abs(hn::IfThenElse(subnormal, x * Splat<V>(0x1p23F), x)),
                               hn::IfThenElseZero(subnormal, Splat<V>(23.0F)));
  result = hn::IfThenElse(x < Splat<V>(INFINITY), result, x);
  result = hn::IfThenElse(x == Splat<V>(0), Splat<V>(-INFINITY), result);
  return hn::IfThenElse(x < Splat<V>(0), Splat<V>(NAN), result);
}

}  // namespace asctwin::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
