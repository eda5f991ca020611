// The short vectors of SIMT code: float2, int4, half2 and their kin.
#pragma once

#include "asctwin/kernel/simt/short_vector.h"
#include "asctwin/numerics/small_numbers.h"

// The makers are templates only so that a source pays for no vector type that it does not use.
#define ASCTWIN_SHORT_VECTORS(name, T)                  \
  using name##2 = asctwin::ShortVector<T, 2>;           \
  using name##3 = asctwin::ShortVector<T, 3>;           \
  using name##4 = asctwin::ShortVector<T, 4>;           \
  template <class Vector = name##2>                     \
  constexpr Vector make_##name##2(T x, T y) {           \
    return {x, y};                                      \
  }                                                     \
  template <class Vector = name##3>                     \
  constexpr Vector make_##name##3(T x, T y, T z) {      \
    return {x, y, z};                                   \
  }                                                     \
  template <class Vector = name##4>                     \
  constexpr Vector make_##name##4(T x, T y, T z, T w) { \
    return {x, y, z, w};                                \
  }
ASCTWIN_SHORT_VECTORS(char, signed char)
ASCTWIN_SHORT_VECTORS(uchar, unsigned char)
ASCTWIN_SHORT_VECTORS(short, short)
ASCTWIN_SHORT_VECTORS(ushort, unsigned short)
ASCTWIN_SHORT_VECTORS(int, int)
ASCTWIN_SHORT_VECTORS(uint, unsigned)
ASCTWIN_SHORT_VECTORS(long, long)
ASCTWIN_SHORT_VECTORS(ulong, unsigned long)
ASCTWIN_SHORT_VECTORS(longlong, long long)
ASCTWIN_SHORT_VECTORS(ulonglong, unsigned long long)
ASCTWIN_SHORT_VECTORS(float, float)
#undef ASCTWIN_SHORT_VECTORS

using half2 = asctwin::ShortVector<asctwin::Half, 2>;
using bfloat16x2_t = asctwin::ShortVector<asctwin::BFloat16, 2>;
using hifloat8x2_t = asctwin::ShortVector<asctwin::HiFloat8, 2>;
using float8_e4m3x2_t = asctwin::ShortVector<asctwin::Float8E4M3, 2>;
using float8_e5m2x2_t = asctwin::ShortVector<asctwin::Float8E5M2, 2>;
constexpr half2 make_half2(asctwin::Half x, asctwin::Half y) { return {x, y}; }
constexpr bfloat16x2_t make_bfloat162(asctwin::BFloat16 x, asctwin::BFloat16 y) { return {x, y}; }
