// The SIMT functions of half and bfloat16, and of their pairs. Each is computed in float or double, then rounded.
#pragma once

#include "asctwin/kernel/simt/float_math.h"
#include "asctwin/kernel/simt/rounding.h"

namespace asctwin::simt_math {

// Sums and products of bfloat16 ignore the saturation mode.
template <class T>
inline T Arithmetic(T x) {
  return std::is_same_v<T, Half> ? InCoreMode(x) : x;
}

template <class T>
inline T FusedMulAdd(T x, T y, T z) {
  const double product = static_cast<double>(x) * static_cast<double>(y);
  const double addend = z;
  const double sum = product + addend;
  if constexpr (std::is_same_v<T, BFloat16>) {
    // Over this type's range a double can lose a whole term, which then still has to break a tie.
    const double lost = fabs(product) > fabs(addend) ? product - sum + addend : addend - sum + product;
    if (islessgreater(lost, 0.0) && __builtin_bit_cast(uint64_t, sum) % 2 == 0) return nextafter(sum, lost * INFINITY);
  }
  return sum;
}

template <class T>
inline T Relu(T x) {
  return x <= 0 ? T(0) : x;
}

// A NaN loses, and -0 is below +0.
template <class T>
inline T Larger(T x, T y) {
  if (x == y) return __builtin_signbit(static_cast<float>(x)) ? y : x;
  return x > y || y != y ? x : y;
}
template <class T>
inline T Smaller(T x, T y) {
  return -Larger<T>(-x, -y);
}

}  // namespace asctwin::simt_math

// Each row below defines its functions for both formats.
#define ASCTWIN_BOTH_FORMATS(ROW, ...) ROW(half, half2, __VA_ARGS__) ROW(bfloat16_t, bfloat16x2_t, __VA_ARGS__)

#define ASCTWIN_HALF_LIBRARY(T, Pair, name, meaning)   \
  inline T h##name(T value) {                          \
    const float x = value;                             \
    return asctwin::simt_math::InCoreMode<T>(meaning); \
  }                                                    \
  inline Pair h2##name(Pair x) { return {h##name(x.x), h##name(x.y)}; }
ASCTWIN_BOTH_FORMATS(ASCTWIN_HALF_LIBRARY, exp, asctwin::simt_math::expf(x))
ASCTWIN_BOTH_FORMATS(ASCTWIN_HALF_LIBRARY, exp2, asctwin::simt_math::exp2f(x))
ASCTWIN_BOTH_FORMATS(ASCTWIN_HALF_LIBRARY, exp10, asctwin::simt_math::exp10f(x))
ASCTWIN_BOTH_FORMATS(ASCTWIN_HALF_LIBRARY, log, logf(x))
ASCTWIN_BOTH_FORMATS(ASCTWIN_HALF_LIBRARY, log2, log2f(x))
ASCTWIN_BOTH_FORMATS(ASCTWIN_HALF_LIBRARY, log10, log10f(x))
ASCTWIN_BOTH_FORMATS(ASCTWIN_HALF_LIBRARY, sin, sinf(x))
ASCTWIN_BOTH_FORMATS(ASCTWIN_HALF_LIBRARY, cos, cosf(x))
ASCTWIN_BOTH_FORMATS(ASCTWIN_HALF_LIBRARY, tanh, tanhf(x))
ASCTWIN_BOTH_FORMATS(ASCTWIN_HALF_LIBRARY, sqrt, asctwin::simt_math::sqrtf(x))
ASCTWIN_BOTH_FORMATS(ASCTWIN_HALF_LIBRARY, rsqrt, 1 / asctwin::simt_math::sqrtf(x))
ASCTWIN_BOTH_FORMATS(ASCTWIN_HALF_LIBRARY, rcp, fdividef(1, x))
ASCTWIN_BOTH_FORMATS(ASCTWIN_HALF_LIBRARY, rint, rintf(x))
ASCTWIN_BOTH_FORMATS(ASCTWIN_HALF_LIBRARY, floor, floorf(x))
ASCTWIN_BOTH_FORMATS(ASCTWIN_HALF_LIBRARY, ceil, ceilf(x))
ASCTWIN_BOTH_FORMATS(ASCTWIN_HALF_LIBRARY, trunc, truncf(x))

#define ASCTWIN_HALF_BINARY(T, Pair, name, pairName, meaning)     \
  inline T name(T x, T y) { return asctwin::simt_math::meaning; } \
  inline Pair pairName(Pair x, Pair y) { return {name(x.x, y.x), name(x.y, y.y)}; }
ASCTWIN_BOTH_FORMATS(ASCTWIN_HALF_BINARY, __hadd, __haddx2, Arithmetic(x + y))
ASCTWIN_BOTH_FORMATS(ASCTWIN_HALF_BINARY, __hsub, __hsubx2, Arithmetic(x - y))
ASCTWIN_BOTH_FORMATS(ASCTWIN_HALF_BINARY, __hmul, __hmulx2, Arithmetic(x* y))
ASCTWIN_BOTH_FORMATS(ASCTWIN_HALF_BINARY, __hdiv, __hdivx2, InCoreMode(decltype(x)(fdividef(x, y))))

#define ASCTWIN_HALF_TERNARY(T, Pair, name, pairName, meaning)         \
  inline T name(T x, T y, T z) { return asctwin::simt_math::meaning; } \
  inline Pair pairName(Pair x, Pair y, Pair z) { return {name(x.x, y.x, z.x), name(x.y, y.y, z.y)}; }
ASCTWIN_BOTH_FORMATS(ASCTWIN_HALF_TERNARY, __hfma, __hfmax2, Arithmetic(asctwin::simt_math::FusedMulAdd(x, y, z)))
ASCTWIN_BOTH_FORMATS(ASCTWIN_HALF_TERNARY, __hfma_relu, __hfmax2_relu, Relu(__hfma(x, y, z)))

#define ASCTWIN_HALF_OTHER_FUNCTIONS(T, Pair)                                                          \
  inline bool __hisnan(T x) { return (x.Bits() & ~T::kSignBit) > T::kInfinity; }                       \
  inline bool __hisinf(T x) { return (x.Bits() & ~T::kSignBit) == T::kInfinity; }                      \
  inline Pair __isnanx2(Pair x) { return {__hisnan(x.x), __hisnan(x.y)}; }                             \
  inline T __hneg(T x) { return asctwin::simt_math::Arithmetic(-x); }                                  \
  inline Pair __hnegx2(Pair x) { return {__hneg(x.x), __hneg(x.y)}; }                                  \
  inline T __habs(T x) { return T::FromBits(x.Bits() & ~T::kSignBit); }                                \
  inline Pair __habsx2(Pair x) {                                                                       \
    return {asctwin::simt_math::Arithmetic(__habs(x.x)), asctwin::simt_math::Arithmetic(__habs(x.y))}; \
  }                                                                                                    \
  inline Pair __hcmadd(Pair x, Pair y, Pair z) {                                                       \
    return {__hfma(-x.y, y.y, __hfma(x.x, y.x, z.x)), __hfma(x.y, y.x, __hfma(x.x, y.y, z.y))};        \
  }
ASCTWIN_HALF_OTHER_FUNCTIONS(half, half2)
ASCTWIN_HALF_OTHER_FUNCTIONS(bfloat16_t, bfloat16x2_t)

// Unlike the single form, the pair form is documented to pass a NaN on and to saturate.
#define ASCTWIN_HALF_EXTREME(T, Pair, name, Choose)                                                                \
  inline T __h##name(T x, T y) { return asctwin::simt_math::Choose(x, y); }                                        \
  inline T __h##name##_nan(T x, T y) { return __hisnan(x) ? x : (__hisnan(y) ? y : __h##name(x, y)); }             \
  inline Pair __h##name##x2_nan(Pair x, Pair y) { return {__h##name##_nan(x.x, y.x), __h##name##_nan(x.y, y.y)}; } \
  inline Pair __h##name##x2(Pair x, Pair y) {                                                                      \
    const Pair chosen = __h##name##x2_nan(x, y);                                                                   \
    return {asctwin::simt_math::Arithmetic(chosen.x), asctwin::simt_math::Arithmetic(chosen.y)};                   \
  }
ASCTWIN_BOTH_FORMATS(ASCTWIN_HALF_EXTREME, max, Larger)
ASCTWIN_BOTH_FORMATS(ASCTWIN_HALF_EXTREME, min, Smaller)

#define ASCTWIN_HALF_PREDICATE(T, name, holds) \
  inline bool name(T first, T second) {        \
    const float x = first, y = second;         \
    return holds;                              \
  }
// Of pairs: whether both lanes pass, 1 or 0 in each lane, and all or no bits in each lane.
#define ASCTWIN_PAIR_COMPARISON(Pair, name, holds)                                          \
  inline bool __hb##name##x2(Pair x, Pair y) { return holds(x.x, y.x) && holds(x.y, y.y); } \
  inline Pair __h##name##x2(Pair x, Pair y) { return {holds(x.x, y.x), holds(x.y, y.y)}; }  \
  inline unsigned __h##name##x2_mask(Pair x, Pair y) {                                      \
    return (holds(x.x, y.x) ? 0xFFFFU : 0) | (holds(x.y, y.y) ? 0xFFFF0000U : 0);           \
  }
// The names that end in u also hold when either value is NaN.
#define ASCTWIN_HALF_COMPARISON(T, Pair, name, holds, holdsOrUnordered) \
  ASCTWIN_HALF_PREDICATE(T, __h##name, holds)                           \
  ASCTWIN_HALF_PREDICATE(T, __h##name##u, holdsOrUnordered)             \
  ASCTWIN_PAIR_COMPARISON(Pair, name, __h##name) ASCTWIN_PAIR_COMPARISON(Pair, name##u, __h##name##u)
ASCTWIN_BOTH_FORMATS(ASCTWIN_HALF_COMPARISON, eq, x == y, !(x < y || x > y))
ASCTWIN_BOTH_FORMATS(ASCTWIN_HALF_COMPARISON, lt, x < y, !(x >= y))
ASCTWIN_BOTH_FORMATS(ASCTWIN_HALF_COMPARISON, le, x <= y, !(x > y))
ASCTWIN_BOTH_FORMATS(ASCTWIN_HALF_COMPARISON, gt, x > y, !(x <= y))
ASCTWIN_BOTH_FORMATS(ASCTWIN_HALF_COMPARISON, ge, x >= y, !(x < y))

// Of the forms without u, only that of single halves is documented to hold for a NaN.
#define ASCTWIN_HALF_INEQUALITY(T, Pair, holds) \
  ASCTWIN_HALF_PREDICATE(T, __hne, holds)       \
  ASCTWIN_HALF_PREDICATE(T, __hneu, x != y)     \
  ASCTWIN_PAIR_COMPARISON(Pair, ne, !__hequ) ASCTWIN_PAIR_COMPARISON(Pair, neu, __hneu)
ASCTWIN_HALF_INEQUALITY(half, half2, x != y)
ASCTWIN_HALF_INEQUALITY(bfloat16_t, bfloat16x2_t, x<y || x> y)

#undef ASCTWIN_BOTH_FORMATS
#undef ASCTWIN_HALF_LIBRARY
#undef ASCTWIN_HALF_BINARY
#undef ASCTWIN_HALF_TERNARY
#undef ASCTWIN_HALF_EXTREME
#undef ASCTWIN_HALF_PREDICATE
#undef ASCTWIN_PAIR_COMPARISON
#undef ASCTWIN_HALF_COMPARISON
#undef ASCTWIN_HALF_INEQUALITY
#undef ASCTWIN_HALF_OTHER_FUNCTIONS
