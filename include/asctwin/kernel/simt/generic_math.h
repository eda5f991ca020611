// AscendC::Simt's older spelling of the maths functions, as templates on the type of the value.
#pragma once

#include "asctwin/kernel/language/constants.h"
#include "asctwin/kernel/simt/half_math.h"
#include "asctwin/kernel/simt/integer_math.h"

namespace asctwin::simt_math {

// Applies a function of floats to floats, 16-bit floats or pairs of them.
template <class Function, class T, class... Others>
inline T ThroughFloat(Function function, T x, Others... others) {
  if constexpr (kIsPair<T>) {
    return {ThroughFloat(function, x.x, others.x...), ThroughFloat(function, x.y, others.y...)};
  } else if constexpr (kIsFloat16<T>) {
    return InCoreMode<T>(function(x, others...));
  } else {
    static_assert(std::is_same_v<T, float>, "this Simt function takes float, half or bfloat16_t");
    return function(x, others...);
  }
}

}  // namespace asctwin::simt_math

namespace AscendC {

// Prepares Simt::UintDiv. Operators also prepare for axes that they do not have, so a divisor of 0 must not trap.
template <class T>
constexpr void GetUintDivMagicAndShift(T& magic, T& shift, T divisor) {
  using Wide = std::conditional_t<sizeof(T) == 4, uint64_t, __uint128_t>;
  const Wide wide = divisor == 0 ? 1 : divisor;
  shift = wide == 1 ? 0 : 64 - __builtin_clzll(divisor - 1);
  magic = static_cast<T>((((Wide{1} << shift) - wide) << 8 * sizeof(T)) / wide + 1);
}

namespace Simt {

// Exact for a dividend whose top bit is clear.
template <class T>
constexpr T UintDiv(T dividend, T magic, T shift) {
  using Unsigned = std::make_unsigned_t<T>;
  const Unsigned sum = asctwin::simt_math::HighProduct<Unsigned>(dividend, magic) + dividend;
  return static_cast<T>(uint64_t{sum} >> shift);
}

enum class SatMode { NO_SAT, SAT };

template <class To, class From, RoundMode rounding, SatMode saturation = SatMode::NO_SAT>
inline To Cast(From x) {
  return asctwin::simt_math::Convert<To>(x, static_cast<asctwin::Rounding>(rounding), saturation == SatMode::SAT);
}

#define ASCTWIN_GENERIC(signature, ...) \
  template <class T>                    \
  inline signature {                    \
    return __VA_ARGS__;                 \
  }
#define ASCTWIN_GENERIC_UNARY(Name, function) \
  ASCTWIN_GENERIC(T Name(T x), asctwin::simt_math::ThroughFloat<float(float)>(function, x))
#define ASCTWIN_GENERIC_BINARY(Name, function) \
  ASCTWIN_GENERIC(T Name(T x, T y), asctwin::simt_math::ThroughFloat<float(float, float)>(function, x, y))

ASCTWIN_GENERIC_UNARY(Round, roundf)
ASCTWIN_GENERIC_UNARY(Rint, rintf)
ASCTWIN_GENERIC_UNARY(Floor, floorf)
ASCTWIN_GENERIC_UNARY(Ceil, ceilf)
ASCTWIN_GENERIC_UNARY(Trunc, truncf)
ASCTWIN_GENERIC_UNARY(NearbyInt, nearbyintf)
ASCTWIN_GENERIC_UNARY(Sin, sinf)
ASCTWIN_GENERIC_UNARY(Cos, cosf)
ASCTWIN_GENERIC_UNARY(Tan, tanf)
ASCTWIN_GENERIC_UNARY(Sinpi, sinpif)
ASCTWIN_GENERIC_UNARY(Cospi, cospif)
ASCTWIN_GENERIC_UNARY(Tanpi, tanpif)
ASCTWIN_GENERIC_UNARY(Asin, asinf)
ASCTWIN_GENERIC_UNARY(Acos, acosf)
ASCTWIN_GENERIC_UNARY(Atan, atanf)
ASCTWIN_GENERIC_UNARY(Sinh, sinhf)
ASCTWIN_GENERIC_UNARY(Cosh, coshf)
ASCTWIN_GENERIC_UNARY(Tanh, tanhf)
ASCTWIN_GENERIC_UNARY(Asinh, asinhf)
ASCTWIN_GENERIC_UNARY(Acosh, acoshf)
ASCTWIN_GENERIC_UNARY(Atanh, atanhf)
ASCTWIN_GENERIC_UNARY(Exp, asctwin::simt_math::expf)
ASCTWIN_GENERIC_UNARY(Exp2, asctwin::simt_math::exp2f)
ASCTWIN_GENERIC_UNARY(Exp10, asctwin::simt_math::exp10f)
ASCTWIN_GENERIC_UNARY(Expm1, asctwin::simt_math::expm1f)
ASCTWIN_GENERIC_UNARY(Log, logf)
ASCTWIN_GENERIC_UNARY(Log2, log2f)
ASCTWIN_GENERIC_UNARY(Log10, log10f)
ASCTWIN_GENERIC_UNARY(Log1p, log1pf)
ASCTWIN_GENERIC_UNARY(Logb, logbf)
ASCTWIN_GENERIC_UNARY(Sqrt, asctwin::simt_math::sqrtf)
ASCTWIN_GENERIC_UNARY(Rsqrt, rsqrtf)
ASCTWIN_GENERIC_UNARY(Cbrt, cbrtf)
ASCTWIN_GENERIC_UNARY(Rcbrt, rcbrtf)
ASCTWIN_GENERIC_UNARY(Erf, erff)
ASCTWIN_GENERIC_UNARY(Erfc, erfcf)
ASCTWIN_GENERIC_UNARY(Erfinv, erfinvf)
ASCTWIN_GENERIC_UNARY(Erfcinv, erfcinvf)
ASCTWIN_GENERIC_UNARY(Erfcx, erfcxf)
ASCTWIN_GENERIC_UNARY(Normcdf, normcdff)
ASCTWIN_GENERIC_UNARY(Tgamma, tgammaf)
ASCTWIN_GENERIC_UNARY(Lgamma, lgammaf)
ASCTWIN_GENERIC_UNARY(J0, j0f)
ASCTWIN_GENERIC_UNARY(J1, j1f)
ASCTWIN_GENERIC_UNARY(Y0, y0f)
ASCTWIN_GENERIC_UNARY(Y1, y1f)
ASCTWIN_GENERIC_UNARY(CylBesselI0, cyl_bessel_i0f)
ASCTWIN_GENERIC_UNARY(CylBesselI1, cyl_bessel_i1f)

ASCTWIN_GENERIC_BINARY(Pow, asctwin::simt_math::powf)
ASCTWIN_GENERIC_BINARY(Atan2, asctwin::simt_math::atan2f)
ASCTWIN_GENERIC_BINARY(Hypot, asctwin::simt_math::hypotf)
ASCTWIN_GENERIC_BINARY(Rhypot, rhypotf)
ASCTWIN_GENERIC_BINARY(Fdim, fdimf)
ASCTWIN_GENERIC_BINARY(Remainder, remainderf)
ASCTWIN_GENERIC_BINARY(CopySign, copysignf)
ASCTWIN_GENERIC_BINARY(Mod, fmodf)

ASCTWIN_GENERIC(bool IsNan(T x), isnan(static_cast<float>(x)))
ASCTWIN_GENERIC(bool IsInf(T x), isinf(static_cast<float>(x)))
ASCTWIN_GENERIC(bool IsFinite(T x), isfinite(static_cast<float>(x)))

ASCTWIN_GENERIC(T Brev(T x), __brev(x))
ASCTWIN_GENERIC(int32_t Clz(T x), __clz(x))
ASCTWIN_GENERIC(int32_t Popc(T x), __popc(x))
ASCTWIN_GENERIC(int32_t Ffs(T x), __ffs(x))
ASCTWIN_GENERIC(T BytePerm(T x, T y, T selectors), __byte_perm(x, y, selectors))
ASCTWIN_GENERIC(T MulHi(T x, T y), asctwin::simt_math::HighProduct(x, y))

// These are of floats only.
#define ASCTWIN_OF_FLOAT(Result, signature, ...)                                    \
  template <class T, class Integer = int>                                           \
  inline Result signature {                                                         \
    static_assert(std::is_same_v<T, float>, "this Simt function takes only float"); \
    return __VA_ARGS__;                                                             \
  }
ASCTWIN_OF_FLOAT(T, NextAfter(T x, T y), nextafterf(x, y))
ASCTWIN_OF_FLOAT(T, RemQuo(T x, T y, Integer* quotient), remquof(x, y, quotient))
ASCTWIN_OF_FLOAT(T, ScaLbn(T x, Integer exponent), scalblnf(x, exponent))
ASCTWIN_OF_FLOAT(T, Ldexp(T x, Integer exponent), scalblnf(x, exponent))
ASCTWIN_OF_FLOAT(T, Frexp(T x, Integer& exponent), frexpf(x, &exponent))
ASCTWIN_OF_FLOAT(int, Ilogb(T x), ilogbf(x))
ASCTWIN_OF_FLOAT(void, Sincos(T x, T& sine, T& cosine), sincosf(x, &sine, &cosine))
ASCTWIN_OF_FLOAT(void, Sincospi(T x, T& sine, T& cosine), sincospif(x, &sine, &cosine))
ASCTWIN_OF_FLOAT(T, Norm3d(T x, T y, T z), norm3df(x, y, z))
ASCTWIN_OF_FLOAT(T, Rnorm3d(T x, T y, T z), rnorm3df(x, y, z))
ASCTWIN_OF_FLOAT(T, Norm4d(T x, T y, T z, T w), norm4df(x, y, z, w))
ASCTWIN_OF_FLOAT(T, Rnorm4d(T x, T y, T z, T w), rnorm4df(x, y, z, w))

#define ASCTWIN_AFTER_INTEGER(Name, Argument, function) \
  template <class Integer, class T>                     \
  inline T Name(Integer n, Argument x) {                \
    return function(n, x);                              \
  }
ASCTWIN_AFTER_INTEGER(Jn, T, jnf)
ASCTWIN_AFTER_INTEGER(Yn, T, ynf)
ASCTWIN_AFTER_INTEGER(Norm, T*, normf)
ASCTWIN_AFTER_INTEGER(Rnorm, T*, rnormf)

#undef ASCTWIN_GENERIC
#undef ASCTWIN_GENERIC_UNARY
#undef ASCTWIN_GENERIC_BINARY
#undef ASCTWIN_OF_FLOAT
#undef ASCTWIN_AFTER_INTEGER

template <class T>
inline T Abs(T x) {
  if constexpr (std::is_integral_v<T>) {
    return x < 0 ? -x : x;
  } else if constexpr (asctwin::kIsFloat16<T>) {
    return __habs(x);
  } else {
    return asctwin::simt_math::ThroughFloat<float(float)>(fabsf, x);
  }
}

template <class T>
inline T Max(T x, T y) {
  if constexpr (std::is_integral_v<T>) {
    return x < y ? y : x;
  } else {
    return asctwin::simt_math::Larger(x, y);
  }
}

template <class T>
inline T Min(T x, T y) {
  if constexpr (std::is_integral_v<T>) {
    return y < x ? y : x;
  } else {
    return asctwin::simt_math::Smaller(x, y);
  }
}

template <class T>
inline T Fma(T x, T y, T z) {
  if constexpr (asctwin::kIsFloat16<T>) {
    return __hfma(x, y, z);
  } else {
    static_assert(std::is_same_v<T, float>, "Simt::Fma takes float, half or bfloat16_t");
    return fmaf(x, y, z);
  }
}

}  // namespace Simt
}  // namespace AscendC
