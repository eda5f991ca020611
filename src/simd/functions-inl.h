// Transcendental functions on vectors of floats, with the special values that C gives them.
#if defined(ASCTWIN_SIMD_FUNCTIONS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef ASCTWIN_SIMD_FUNCTIONS_INL_H_
#undef ASCTWIN_SIMD_FUNCTIONS_INL_H_
#else
#define ASCTWIN_SIMD_FUNCTIONS_INL_H_
#endif

#include <numbers>

#include "simd/math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace asctwin::simd::HWY_NAMESPACE {

// The constant term comes first.
template <class V, class Number, class... Higher>
HWY_INLINE V Polynomial(V x, Number constant, Higher... higher) {
  if constexpr (sizeof...(Higher) == 0)
    return Splat<V>(constant);
  else
    return hn::MulAdd(x, Polynomial(x, higher...), Splat<V>(constant));
}

// The exponential is of -|x|, so that it cannot overflow.
template <class V>
HWY_INLINE V Sigmoid(V x) {
  const V power = Exponential(hn::Neg(hn::Abs(x)));
  return hn::IfThenElse(x < Splat<V>(0), power, Splat<V>(1)) / (power + Splat<V>(1));
}

// Near 0 the formula cancels, so there it is a Chebyshev fit of (tanh(x) / x - 1) / x^2.
template <class V>
HWY_INLINE V HyperbolicTangent(V x) {
  const V size = hn::Abs(x);
  const V square = x * x;
  const V fit = Polynomial(square, -0x1.555552p-2F, 0x1.110e1cp-3F, -0x1.b9258ap-5F, 0x1.58048ep-6F, -0x1.8f8de4p-8F);
  const V far = Splat<V>(1) - Splat<V>(2) / (Exponential(size + size) + Splat<V>(1));
  return hn::CopySign(hn::IfThenElse(size < Splat<V>(0.625F), hn::MulAdd(size * square, fit, size), far), x);
}

// Chebyshev fits: of erf(x) / x - 1 up to 1, and of ln erfc(x) from there to 4, where erf rounds to 1.
template <class V>
HWY_INLINE V ErrorFunction(V x) {
  const V size = LessOrSecond(Splat<V>(4), hn::Abs(x));
  const V near = Polynomial(x * x, 0x1.06eba8p-3F, -0x1.81273ep-2F, 0x1.ce2d1p-4F, -0x1.b7fabap-6F, 0x1.54127p-8F,
                            -0x1.a45088p-11F, 0x1.4a569p-14F);
  const V far = Polynomial(size - Splat<V>(1), -0x1.d97fcp0F, -0x1.51c9b2p1F, -0x1.afab6cp-1F, -0x1.5496a6p-5F,
                           0x1.4a3ac8p-7F, -0x1.0d42e6p-9F, 0x1.4fcba8p-12F, -0x1.147ed8p-15F, 0x1.b7783p-20F);
  return hn::CopySign(hn::IfThenElse(size < Splat<V>(1), hn::MulAdd(size, near, size), Splat<V>(1) - Exponential(far)),
                      x);
}

// The functions below work in double, so they take vectors of half the width.
template <class V>
HWY_INLINE auto AsDoubles(V floats) {
  return hn::PromoteTo(hn::Rebind<double, hn::DFromV<V>>(), floats);
}

// Adding this to a double rounds it to a whole number, and leaves that in the low bits.
constexpr double kRounder = 0x1.8p52;

// x = n pi + r, where n is whole for the sine and half a step further for the cosine. Either is then sin(r) or -sin(r).
template <bool kCosine, class V>
HWY_INLINE V Sinusoid(V angle) {
  const hn::DFromV<V> tag;
  if (!hn::AllFalse(tag, hn::Abs(angle) > Splat<V>(0x1p20F)))
    return LaneByLane([](double x, float) -> float { return kCosine ? std::cos(x) : std::sin(x); }, angle, angle);
  const auto x = AsDoubles(angle);
  using W = std::remove_const_t<decltype(x)>;
  const W phase = Splat<W>(kCosine ? 0.5 : 0);
  const W shifted = hn::MulAdd(x, Splat<W>(std::numbers::inv_pi), phase) + Splat<W>(kRounder);
  const W n = shifted - Splat<W>(kRounder) - phase;
  // The first part of pi is short, so that its product with n is exact.
  const W r = x - n * Splat<W>(0x1.921fb544p1) - n * Splat<W>(0x1.0b4611a626331p-33);
  const W sine =
      r * Polynomial(r * r, 1.0, -1.0 / 6, 1.0 / 120, -1.0 / 5040, 1.0 / 362880, -1.0 / 39916800, 1.0 / 6227020800);
  const W flip = hn::BitCast(hn::DFromV<W>(), hn::ShiftLeft<63>(hn::BitCast(UnsignedTag<W>(), shifted)));
  return hn::DemoteTo(tag, hn::Xor(sine, flip));
}

// ln x = n ln 2 + 2 atanh(s), for positive, normal doubles, to about 13 digits.
template <class W>
HWY_INLINE W WideLogarithm(W x) {
  const hn::DFromV<W> tag;
  const auto bitsOf = [](W value) HWY_ATTR { return hn::BitCast(UnsignedTag<W>(), value); };
  const auto one = bitsOf(Splat<W>(1));
  const auto exponent = hn::ShiftRight<52>(bitsOf(x) + one - bitsOf(Splat<W>(std::numbers::sqrt2 / 2)));
  const W n = hn::BitCast(tag, exponent + bitsOf(Splat<W>(kRounder))) - Splat<W>(kRounder + 1023);
  const W mantissa = hn::BitCast(tag, bitsOf(x) + one - hn::ShiftLeft<52>(exponent));
  const W s = (mantissa - Splat<W>(1)) / (mantissa + Splat<W>(1));
  return hn::MulAdd(s, Polynomial(s * s, 2.0, 2.0 / 3, 2.0 / 5, 2.0 / 7, 2.0 / 9, 2.0 / 11, 2.0 / 13, 2.0 / 15),
                    n * Splat<W>(std::numbers::ln2));
}

// To about 11 digits, where a float can hold the result.
template <class W>
HWY_INLINE W WideExponential(W x) {
  x = LessOrSecond(Splat<W>(110), GreaterOrSecond(Splat<W>(-110), x));
  const W rounder = Splat<W>(kRounder + 1023);
  const W shifted = hn::MulAdd(x, Splat<W>(std::numbers::log2e), rounder);
  const W r = hn::NegMulAdd(shifted - rounder, Splat<W>(std::numbers::ln2), x);
  const W scale = hn::BitCast(hn::DFromV<W>(), hn::ShiftLeft<52>(hn::BitCast(UnsignedTag<W>(), shifted)));
  return scale * Polynomial(r, 1.0, 1.0, 1.0 / 2, 1.0 / 6, 1.0 / 24, 1.0 / 120, 1.0 / 720, 1.0 / 5040, 1.0 / 40320,
                            1.0 / 362880);
}

template <class V>
HWY_INLINE V Power(V base, V exponent) {
  const hn::DFromV<V> tag;
  const V infinity = Splat<V>(INFINITY);
  const V one = Splat<V>(1);
  const auto size = AsDoubles(hn::Abs(base));
  using W = std::remove_const_t<decltype(size)>;
  W logarithm = hn::IfThenElse(size < Splat<W>(INFINITY), WideLogarithm(size), size);
  logarithm = hn::IfThenElse(size == Splat<W>(0), Splat<W>(-INFINITY), logarithm);
  const W wide = WideExponential(logarithm * AsDoubles(exponent));
  // Not every target's DemoteTo overflows to infinity.
  V result =
      hn::IfThenElse(hn::DemoteTo(tag, wide * Splat<W>(0.5)) >= Splat<V>(0x1p127F), infinity, hn::DemoteTo(tag, wide));
  result = hn::IfThenElse(hn::And(hn::Abs(base) == one, exponent == exponent), one, result);

  const auto isWhole = [](V value) HWY_ATTR { return hn::Trunc(value) == value; };
  const auto odd = hn::AndNot(isWhole(exponent * Splat<V>(0.5F)), isWhole(exponent));
  result = hn::IfThenElse(odd, hn::CopySign(result, base), result);
  const auto complex = hn::AndNot(isWhole(exponent), hn::And(base<Splat<V>(0), base> hn::Neg(infinity)));
  result = hn::IfThenElse(complex, Splat<V>(NAN), result);
  return hn::IfThenElse(hn::Or(base == one, exponent == Splat<V>(0)), one, result);
}

}  // namespace asctwin::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
