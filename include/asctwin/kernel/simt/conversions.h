// The conversion intrinsics of SIMT code, such as __float2half_rz, and those that move the lanes of a pair.
#pragma once

#include "asctwin/abi/vector_functions.h"
#include "asctwin/kernel/simt/rounding.h"

namespace asctwin::simt_math {

// A kernel that is launched with threads has no conversions of 8-bit floats.
ASCTWIN_INLINE void CheckFloat8Conversion(const char* api) {
  if constexpr (kCheckedBuild) CheckSimtKernel(api, SimtKernel::Mixed);
}

}  // namespace asctwin::simt_math

// Templates only so that a source does not pay to compile the hundreds that it never calls.
#define ASCTWIN_CONVERSION(name, From, To, rounding, saturate)                            \
  template <class Result = To>                                                            \
  inline Result name(From x) {                                                            \
    return asctwin::simt_math::Convert<Result>(x, asctwin::Rounding::rounding, saturate); \
  }
#define ASCTWIN_PLAIN(name, From, To, rounding) ASCTWIN_CONVERSION(name, From, To, rounding, false)
#define ASCTWIN_PLAIN_AND_SAT(name, From, To, rounding) \
  ASCTWIN_PLAIN(name, From, To, rounding) ASCTWIN_CONVERSION(name##_sat, From, To, rounding, true)
#define ASCTWIN_ROUNDINGS(FORMS, name, From, To) \
  FORMS(name##_rn, From, To, NearestEven)        \
  FORMS(name##_rz, From, To, TowardZero)         \
  FORMS(name##_rd, From, To, Down)               \
  FORMS(name##_ru, From, To, Up)                 \
  FORMS(name##_rna, From, To, NearestAway)

#define ASCTWIN_TO_AND_FROM_INTEGER(name, Integer, TO_HALF_FORMS)          \
  ASCTWIN_ROUNDINGS(ASCTWIN_PLAIN, __float2##name, float, Integer)         \
  ASCTWIN_ROUNDINGS(ASCTWIN_PLAIN, __half2##name, half, Integer)           \
  ASCTWIN_ROUNDINGS(ASCTWIN_PLAIN, __bfloat162##name, bfloat16_t, Integer) \
  ASCTWIN_ROUNDINGS(ASCTWIN_PLAIN, __##name##2float, Integer, float)       \
  ASCTWIN_ROUNDINGS(TO_HALF_FORMS, __##name##2half, Integer, half)         \
  ASCTWIN_ROUNDINGS(ASCTWIN_PLAIN, __##name##2bfloat16, Integer, bfloat16_t)
ASCTWIN_TO_AND_FROM_INTEGER(int, int, ASCTWIN_PLAIN_AND_SAT)
ASCTWIN_TO_AND_FROM_INTEGER(uint, unsigned, ASCTWIN_PLAIN_AND_SAT)
ASCTWIN_TO_AND_FROM_INTEGER(ll, long long, ASCTWIN_PLAIN)
ASCTWIN_TO_AND_FROM_INTEGER(ull, unsigned long long, ASCTWIN_PLAIN)

ASCTWIN_ROUNDINGS(ASCTWIN_PLAIN, __float2float, float, float)
ASCTWIN_ROUNDINGS(ASCTWIN_PLAIN, __half2half, half, half)
ASCTWIN_ROUNDINGS(ASCTWIN_PLAIN, __bfloat162bfloat16, bfloat16_t, bfloat16_t)
ASCTWIN_ROUNDINGS(ASCTWIN_PLAIN, __half2bfloat16, half, bfloat16_t)
ASCTWIN_ROUNDINGS(ASCTWIN_PLAIN_AND_SAT, __bfloat162half, bfloat16_t, half)
ASCTWIN_ROUNDINGS(ASCTWIN_PLAIN_AND_SAT, __float2half, float, half)
ASCTWIN_ROUNDINGS(ASCTWIN_PLAIN_AND_SAT, __float2bfloat16, float, bfloat16_t)
ASCTWIN_ROUNDINGS(ASCTWIN_PLAIN_AND_SAT, __float22half2, float2, half2)
ASCTWIN_ROUNDINGS(ASCTWIN_PLAIN_AND_SAT, __float22bfloat162, float2, bfloat16x2_t)
ASCTWIN_PLAIN_AND_SAT(__float2half_ro, float, half, ToOdd)
ASCTWIN_PLAIN_AND_SAT(__float22half2_ro, float2, half2, ToOdd)

#define ASCTWIN_FLOAT8(name, From, To, rounding, saturate)                                \
  template <class Result = To>                                                            \
  ASCTWIN_INLINE Result name(From x) {                                                    \
    asctwin::simt_math::CheckFloat8Conversion(#name);                                     \
    return asctwin::simt_math::Convert<Result>(x, asctwin::Rounding::rounding, saturate); \
  }
#define ASCTWIN_TO_HIFLOAT8(name, From, rounding)           \
  ASCTWIN_FLOAT8(name, From, hifloat8x2_t, rounding, false) \
  ASCTWIN_FLOAT8(name##_sat, From, hifloat8x2_t, rounding, true)
ASCTWIN_TO_HIFLOAT8(__float22hif82_rna, float2, NearestAway)
ASCTWIN_TO_HIFLOAT8(__float22hif82_rh, float2, Hybrid)
ASCTWIN_TO_HIFLOAT8(__half22hif82_rna, half2, NearestAway)
ASCTWIN_TO_HIFLOAT8(__half22hif82_rh, half2, Hybrid)
ASCTWIN_FLOAT8(__hif822half2, hifloat8x2_t, half2, None, false)
ASCTWIN_FLOAT8(__hif822float2, hifloat8x2_t, float2, None, false)
ASCTWIN_FLOAT8(__e4m3x22float2, float8_e4m3x2_t, float2, None, false)
ASCTWIN_FLOAT8(__e5m2x22float2, float8_e5m2x2_t, float2, None, false)
#undef ASCTWIN_FLOAT8
#undef ASCTWIN_TO_HIFLOAT8

enum __asc_fp8_interpretation_t { __ASC_E4M3, __ASC_E5M2 };
enum __asc_saturation_t { __ASC_NOSAT, __ASC_SATFINITE };
using __asc_fp8x2_storage_t = unsigned short;

ASCTWIN_INLINE __asc_fp8x2_storage_t __asc_cvt_float2_to_fp8x2(float2 x, __asc_saturation_t saturation,
                                                               __asc_fp8_interpretation_t format) {
  using asctwin::simt_math::Convert;
  asctwin::simt_math::CheckFloat8Conversion("__asc_cvt_float2_to_fp8x2");
  constexpr auto kRounding = asctwin::Rounding::NearestEven;
  const bool saturate = saturation == __ASC_SATFINITE;
  if (format == __ASC_E4M3) return __builtin_bit_cast(uint16_t, Convert<float8_e4m3x2_t>(x, kRounding, saturate));
  return __builtin_bit_cast(uint16_t, Convert<float8_e5m2x2_t>(x, kRounding, saturate));
}

// `one` and `two` are how the names spell the type and its pair.
#define ASCTWIN_PAIR_FUNCTIONS(one, two, T, Pair)                                                    \
  inline T __float2##one(float x) { return __float2##one##_rn(x); }                                  \
  inline Pair __floats2##two##_rn(float x, float y) { return {__float2##one(x), __float2##one(y)}; } \
  inline float __##one##2float(T x) { return x; }                                                    \
  inline float2 __##two##2float2(Pair x) { return {x.x, x.y}; }                                      \
  inline T __ushort_as_##one(unsigned short bits) { return T::FromBits(bits); }                      \
  inline T __low2##one(Pair x) { return x.x; }                                                       \
  inline T __high2##one(Pair x) { return x.y; }                                                      \
  inline float __low2float(Pair x) { return x.x; }                                                   \
  inline float __high2float(Pair x) { return x.y; }                                                  \
  inline Pair __halves2##two(T x, T y) { return {x, y}; }                                            \
  inline Pair __low2##two(Pair x) { return {x.x, x.x}; }                                             \
  inline Pair __high2##two(Pair x) { return {x.y, x.y}; }                                            \
  inline Pair __lows2##two(Pair x, Pair y) { return {x.x, y.x}; }                                    \
  inline Pair __highs2##two(Pair x, Pair y) { return {x.y, y.y}; }                                   \
  inline Pair __lowhigh2highlow(Pair x) { return {x.y, x.x}; }
ASCTWIN_PAIR_FUNCTIONS(half, half2, half, half2)
ASCTWIN_PAIR_FUNCTIONS(bfloat16, bfloat162, bfloat16_t, bfloat16x2_t)
inline bfloat16x2_t __bfloat162bfloat162(bfloat16_t x) { return {x, x}; }
inline bfloat16x2_t __float2bfloat162_rn(float x) { return __floats2bfloat162_rn(x, x); }

constexpr float __int_as_float(int bits) { return __builtin_bit_cast(float, bits); }
constexpr float __uint_as_float(unsigned bits) { return __builtin_bit_cast(float, bits); }
constexpr int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
constexpr unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }

#undef ASCTWIN_CONVERSION
#undef ASCTWIN_PLAIN
#undef ASCTWIN_PLAIN_AND_SAT
#undef ASCTWIN_ROUNDINGS
#undef ASCTWIN_TO_AND_FROM_INTEGER
#undef ASCTWIN_PAIR_FUNCTIONS
