// The 950's conversions in registers. A name says the two types, and then has up to three suffixes: how to round,
// `_sat` to saturate, and `_v2` to `_v4` for the part of each wide lane that the narrow element has.
#pragma once

#include "asctwin/kernel/reg/convert.h"

namespace asctwin::c_api {

using AscendC::RoundMode, AscendC::Reg::RegLayout, AscendC::Reg::RegTensor, AscendC::Reg::SatMode;

template <class From, class To, RegLayout layout>
ASCTWIN_INLINE void ConvertRegister(RegTensor<To>& dst, const RegTensor<From>& src, const Predicate& mask,
                                    RoundMode mode, SatMode saturation) {
  lanes::Convert<layout, false>(lanes::Conversion<To, From>{mode, saturation}, dst.reg[0], src.reg[0], mask);
}

}  // namespace asctwin::c_api

// There are hundreds of these. Their registers' types are left open, so that only a call instantiates anything.
#define ASCTWIN_C_CAST(name, layout, saturation, mode, From, To)                      \
  template <class U, class V>                                                         \
  ASCTWIN_INLINE void name(U& dst, const V& src, const vector_bool& mask) {           \
    asctwin::c_api::ConvertRegister<From, To, AscendC::Reg::RegLayout::layout>(       \
        dst, src, mask, AscendC::RoundMode::mode, AscendC::Reg::SatMode::saturation); \
  }

// Each of the next three groups spells out one suffix, and leaves the later ones to the macros that it is given.
#define ASCTWIN_C_PARTS_1(name, ...) ASCTWIN_C_CAST(name, ZERO, __VA_ARGS__)
#define ASCTWIN_C_PARTS_2(name, ...) ASCTWIN_C_PARTS_1(name, __VA_ARGS__) ASCTWIN_C_CAST(name##_v2, ONE, __VA_ARGS__)
#define ASCTWIN_C_PARTS_4(name, ...)          \
  ASCTWIN_C_PARTS_2(name, __VA_ARGS__)        \
  ASCTWIN_C_CAST(name##_v3, TWO, __VA_ARGS__) \
  ASCTWIN_C_CAST(name##_v4, THREE, __VA_ARGS__)

#define ASCTWIN_C_Fixed(name, parts, ...) ASCTWIN_C_PARTS_##parts(name, UNKNOWN, __VA_ARGS__)
#define ASCTWIN_C_MaySaturate(name, parts, ...) \
  ASCTWIN_C_PARTS_##parts(name, NO_SAT, __VA_ARGS__) ASCTWIN_C_PARTS_##parts(name##_sat, SAT, __VA_ARGS__)

#define ASCTWIN_C_MODE(name, mode, From, To, parts, overflow) ASCTWIN_C_##overflow(name, parts, mode, From, To)
#define ASCTWIN_C_EXACT(name, ...) ASCTWIN_C_MODE(name, UNKNOWN, __VA_ARGS__)
#define ASCTWIN_C_ROUNDED(name, ...)                  \
  ASCTWIN_C_MODE(name##_rn, CAST_RINT, __VA_ARGS__)   \
  ASCTWIN_C_MODE(name##_rna, CAST_ROUND, __VA_ARGS__) \
  ASCTWIN_C_MODE(name##_rd, CAST_FLOOR, __VA_ARGS__)  \
  ASCTWIN_C_MODE(name##_ru, CAST_CEIL, __VA_ARGS__)   \
  ASCTWIN_C_MODE(name##_rz, CAST_TRUNC, __VA_ARGS__)

// A row ends with how many narrow elements fit a wide lane, and whether there are `_sat` forms.
// clang-format off
ASCTWIN_C_EXACT(asc_half2float,      half,         float,      2, Fixed)
ASCTWIN_C_EXACT(asc_bfloat162float,  bfloat16_t,   float,      2, Fixed)
ASCTWIN_C_EXACT(asc_hif82float,      hifloat8_t,   float,      4, Fixed)
ASCTWIN_C_EXACT(asc_hif82half,       hifloat8_t,   half,       2, Fixed)
ASCTWIN_C_EXACT(asc_e4m32float,      fp8_e4m3fn_t, float,      4, Fixed)
ASCTWIN_C_EXACT(asc_e5m22float,      fp8_e5m2_t,   float,      4, Fixed)
ASCTWIN_C_EXACT(asc_e2m1x22bfloat16, fp4x2_e2m1_t, bfloat16_t, 4, Fixed)
ASCTWIN_C_EXACT(asc_e1m2x22bfloat16, fp4x2_e1m2_t, bfloat16_t, 4, Fixed)
ASCTWIN_C_EXACT(asc_int4x22half,     int4x2_t,     half,       4, Fixed)
ASCTWIN_C_EXACT(asc_int4x22bfloat16, int4x2_t,     bfloat16_t, 4, Fixed)
ASCTWIN_C_EXACT(asc_int4x22int16,    int4x2_t,     int16_t,    4, Fixed)
ASCTWIN_C_EXACT(asc_int82half,       int8_t,       half,       2, Fixed)
ASCTWIN_C_EXACT(asc_int82int16,      int8_t,       int16_t,    2, Fixed)
ASCTWIN_C_EXACT(asc_int82int32,      int8_t,       int32_t,    4, Fixed)
ASCTWIN_C_EXACT(asc_uint82half,      uint8_t,      half,       2, Fixed)
ASCTWIN_C_EXACT(asc_uint82uint16,    uint8_t,      uint16_t,   2, Fixed)
ASCTWIN_C_EXACT(asc_uint82uint32,    uint8_t,      uint32_t,   4, Fixed)
ASCTWIN_C_EXACT(asc_int162float,     int16_t,      float,      2, Fixed)
ASCTWIN_C_EXACT(asc_int162uint8,     int16_t,      uint8_t,    2, MaySaturate)
ASCTWIN_C_EXACT(asc_int162int32,     int16_t,      int32_t,    2, Fixed)
ASCTWIN_C_EXACT(asc_int162uint32,    int16_t,      uint32_t,   2, Fixed)
ASCTWIN_C_EXACT(asc_uint162uint8,    uint16_t,     uint8_t,    2, MaySaturate)
ASCTWIN_C_EXACT(asc_uint162uint32,   uint16_t,     uint32_t,   2, Fixed)
ASCTWIN_C_EXACT(asc_int322uint8,     int32_t,      uint8_t,    4, MaySaturate)
ASCTWIN_C_EXACT(asc_int322int16,     int32_t,      int16_t,    2, MaySaturate)
ASCTWIN_C_EXACT(asc_int322uint16,    int32_t,      uint16_t,   2, MaySaturate)
ASCTWIN_C_EXACT(asc_int322int64,     int32_t,      int64_t,    2, Fixed)
ASCTWIN_C_EXACT(asc_uint322uint8,    uint32_t,     uint8_t,    4, MaySaturate)
ASCTWIN_C_EXACT(asc_uint322int16,    uint32_t,     int16_t,    2, MaySaturate)
ASCTWIN_C_EXACT(asc_uint322uint16,   uint32_t,     uint16_t,   2, MaySaturate)
ASCTWIN_C_EXACT(asc_int642int32,     int64_t,      int32_t,    2, MaySaturate)

ASCTWIN_C_ROUNDED(asc_float2half,      float,      half,         2, MaySaturate)
ASCTWIN_C_ROUNDED(asc_float2bfloat16,  float,      bfloat16_t,   2, MaySaturate)
ASCTWIN_C_ROUNDED(asc_float2int16,     float,      int16_t,      2, MaySaturate)
ASCTWIN_C_ROUNDED(asc_float2int32,     float,      int32_t,      1, MaySaturate)
ASCTWIN_C_ROUNDED(asc_float2int64,     float,      int64_t,      2, MaySaturate)
ASCTWIN_C_ROUNDED(asc_half2bfloat16,   half,       bfloat16_t,   1, Fixed)
ASCTWIN_C_ROUNDED(asc_half2int4x2,     half,       int4x2_t,     4, MaySaturate)
ASCTWIN_C_ROUNDED(asc_half2int8,       half,       int8_t,       2, MaySaturate)
ASCTWIN_C_ROUNDED(asc_half2uint8,      half,       uint8_t,      2, MaySaturate)
ASCTWIN_C_ROUNDED(asc_half2int16,      half,       int16_t,      1, MaySaturate)
ASCTWIN_C_ROUNDED(asc_half2int32,      half,       int32_t,      2, Fixed)
ASCTWIN_C_ROUNDED(asc_bfloat162half,   bfloat16_t, half,         1, MaySaturate)
ASCTWIN_C_ROUNDED(asc_bfloat162e2m1x2, bfloat16_t, fp4x2_e2m1_t, 4, Fixed)
ASCTWIN_C_ROUNDED(asc_bfloat162e1m2x2, bfloat16_t, fp4x2_e1m2_t, 4, Fixed)
ASCTWIN_C_ROUNDED(asc_bfloat162int32,  bfloat16_t, int32_t,      2, MaySaturate)
ASCTWIN_C_ROUNDED(asc_int162half,      int16_t,    half,         1, Fixed)
ASCTWIN_C_ROUNDED(asc_int322float,     int32_t,    float,        1, Fixed)
ASCTWIN_C_ROUNDED(asc_int642float,     int64_t,    float,        2, Fixed)

ASCTWIN_C_MODE(asc_float2half_ro,  CAST_ODD,    float, half,         2, MaySaturate)
ASCTWIN_C_MODE(asc_float2hif8_rna, CAST_ROUND,  float, hifloat8_t,   4, MaySaturate)
ASCTWIN_C_MODE(asc_float2hif8_rh,  CAST_HYBRID, float, hifloat8_t,   4, MaySaturate)
ASCTWIN_C_MODE(asc_float2e4m3_rn,  CAST_RINT,   float, fp8_e4m3fn_t, 4, MaySaturate)
ASCTWIN_C_MODE(asc_float2e5m2_rn,  CAST_RINT,   float, fp8_e5m2_t,   4, MaySaturate)
ASCTWIN_C_MODE(asc_half2hif8_rna,  CAST_ROUND,  half,  hifloat8_t,   2, MaySaturate)
ASCTWIN_C_MODE(asc_half2hif8_rh,   CAST_HYBRID, half,  hifloat8_t,   2, MaySaturate)
// clang-format on
#undef ASCTWIN_C_CAST
#undef ASCTWIN_C_PARTS_1
#undef ASCTWIN_C_PARTS_2
#undef ASCTWIN_C_PARTS_4
#undef ASCTWIN_C_Fixed
#undef ASCTWIN_C_MaySaturate
#undef ASCTWIN_C_MODE
#undef ASCTWIN_C_EXACT
#undef ASCTWIN_C_ROUNDED
