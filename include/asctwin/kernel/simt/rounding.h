// How SIMT code rounds and saturates when a value changes its type.
#pragma once

#include <limits>

#include "asctwin/kernel/language/builtins.h"
#include "asctwin/kernel/simt/vector_types.h"

namespace asctwin::simt_math {

template <class T>
constexpr bool kIsPair = false;
template <class T>
constexpr bool kIsPair<ShortVector<T, 2>> = true;

inline bool SaturatesGlobally() { return (ControlBits() >> SpecialRegisters::kKeepInfinityBit & 1) == 0; }
inline bool NarrowingSaturates(bool asked) {
  return (ControlBits() >> SpecialRegisters::kGlobalSaturationBit & 1) != 0 ? SaturatesGlobally() : asked;
}

template <class T>
constexpr bool IsFinite(T x) {
  return (x.Bits() & T::kInfinity) != T::kInfinity;
}

// What saturation makes of an infinity or NaN.
template <class T>
constexpr T Saturated(T x) {
  return T::FromBits((x.Bits() & ~T::kSignBit) == T::kInfinity ? x.Bits() - 1 : 0);
}

// A 16-bit result as the core's saturation mode leaves it. Finite ones never have to look the mode up.
template <class T>
inline T InCoreMode(T x) {
  return likely(IsFinite(x)) || !SaturatesGlobally() ? x : Saturated(x);
}

inline float RoundToWhole(float x, Rounding rounding) {
  switch (rounding) {
    case Rounding::Down: return __builtin_floorf(x);
    case Rounding::Up: return __builtin_ceilf(x);
    case Rounding::NearestAway: return __builtin_roundf(x);
    case Rounding::TowardZero: return __builtin_truncf(x);
    default: return __builtin_rintf(x);
  }
}

template <class Integer>
inline Integer RoundToInteger(float x, Rounding rounding) {
  using Limits = std::numeric_limits<Integer>;
  if (x >= static_cast<float>(Limits::max())) return Limits::max();
  if (x > static_cast<float>(Limits::min())) return static_cast<Integer>(RoundToWhole(x, rounding));
  return __builtin_isnan(x) ? 0 : Limits::min();
}

// The nearest value is one of the two that enclose `x`, and their bit patterns are consecutive.
template <class Float, class From>
inline Float RoundToFloat(From x, Rounding rounding) {
  using Bits = std::conditional_t<sizeof(Float) == 2, uint16_t, uint32_t>;
  using Exact = std::conditional_t<sizeof(From) == 8, long double, double>;
  const auto nearest = static_cast<Float>(x);
  if (rounding == Rounding::NearestEven || rounding == Rounding::None) return nearest;
  const auto exact = static_cast<Exact>(x);
  if (!__builtin_islessgreater(exact, static_cast<Exact>(nearest))) return nearest;
  // Unlike IEEE 754, the documentation has every mode overflow to infinity once the exponent does not fit.
  if (std::is_same_v<Float, Half> && (exact >= 0x1p16 || exact <= -0x1p16)) return nearest;

  const bool negative = exact < 0;
  const bool nearestIsOuter = (static_cast<Exact>(nearest) < exact) == negative;
  const Bits innerBits = __builtin_bit_cast(Bits, nearest) - nearestIsOuter;
  const auto inner = __builtin_bit_cast(Float, innerBits);
  const auto outer = __builtin_bit_cast(Float, static_cast<Bits>(innerBits + 1));
  switch (rounding) {
    case Rounding::Down: return negative ? outer : inner;
    case Rounding::Up: return negative ? inner : outer;
    case Rounding::TowardZero: return inner;
    case Rounding::ToOdd: return innerBits % 2 == 0 ? outer : inner;
    default: return static_cast<Exact>(inner) + static_cast<Exact>(outer) == 2 * exact ? outer : nearest;
  }
}

// A conversion from a type to itself rounds to a whole number.
template <class To, class From>
inline To Convert(From x, Rounding rounding, bool saturate = false) {
  if constexpr (kIsPair<From>) {
    using Lane = decltype(To::x);
    return {Convert<Lane>(x.x, rounding, saturate), Convert<Lane>(x.y, rounding, saturate)};
  } else if constexpr (std::is_integral_v<To>) {
    static_assert(!std::is_integral_v<From>, "a SIMT conversion has a floating-point type on one side");
    return RoundToInteger<To>(x, rounding);
  } else if constexpr (kIsSmallFloat<To>) {
    return NarrowFloat<To>(x, rounding, NarrowingSaturates(saturate) ? Overflow::Saturate : Overflow::Natural);
  } else if constexpr (std::is_same_v<To, float>) {
    return std::is_same_v<From, float> ? RoundToWhole(x, rounding) : RoundToFloat<float>(x, rounding);
  } else if constexpr (std::is_same_v<To, From>) {
    return InCoreMode<To>(RoundToWhole(x, rounding));
  } else if constexpr (std::is_same_v<From, Half> || kIsSmallFloat<From>) {
    return InCoreMode(RoundToFloat<To>(x, rounding));
  } else {
    const To result = RoundToFloat<To>(x, rounding);
    return likely(IsFinite(result)) || !NarrowingSaturates(saturate) ? result : Saturated(result);
  }
}

}  // namespace asctwin::simt_math
