// The 910B's conversions in the UB. A name says the two types, and its suffix how to round.
#pragma once

#include "asctwin/kernel/c_api/operands.h"
#include "asctwin/kernel/vector/dequantize.h"

constexpr uint32_t ASC_VDEQ_SIZE = asctwin::kQuantizersInTable;

namespace asctwin::c_api {

template <class T, class U, class... Shape>
ASCTWIN_INLINE void Convert(const char* api, AscendC::RoundMode mode, T* dst, const U* src, Shape... shape) {
  VectorInstruction cast = Unary(api, Op::Cast, dst, src, shape...);
  cast.mode = static_cast<uint8_t>(mode);
  Issue(cast);
}

// Each block of the source fills half a block, so with a count the destination advances as fast as the source.
template <class T, class... Shape>
ASCTWIN_INLINE void Quantize(const char* api, bool usesTable, bool upperHalf, T* dst, const int16_t* src,
                             Shape... shape) {
  ASCTWIN_REQUIRE_TYPE("a scaled conversion of int16_t", T, kInts8, kNone)
  VectorInstruction cast = Unary(api, Op::Cast, dst, src, shape...);
  if constexpr (sizeof...(Shape) == 1) cast.dst.repeatStride = cast.src[0].repeatStride;
  Issue(ScaledCastInstruction{api, cast.lanes, cast.dst, cast.src[0], usesTable, upperHalf});
}

}  // namespace asctwin::c_api

#define ASCTWIN_C_CAST(name, From, To, mode)                                             \
  template <class... Shape>                                                              \
  ASCTWIN_INLINE void name(To* dst, const From* src, Shape... shape) {                   \
    asctwin::c_api::Convert(#name, AscendC::RoundMode::CAST_##mode, dst, src, shape...); \
  }                                                                                      \
  ASCTWIN_C_WITH_SYNC(name)
#define ASCTWIN_C_PLAIN(name, From, To) ASCTWIN_C_CAST(name, From, To, NONE)
#define ASCTWIN_C_ROUNDED(name, From, To)     \
  ASCTWIN_C_CAST(name##_rn, From, To, RINT)   \
  ASCTWIN_C_CAST(name##_rna, From, To, ROUND) \
  ASCTWIN_C_CAST(name##_rd, From, To, FLOOR)  \
  ASCTWIN_C_CAST(name##_ru, From, To, CEIL)   \
  ASCTWIN_C_CAST(name##_rz, From, To, TRUNC)
#define ASCTWIN_C_PLAIN_OR_ROUNDED(name, From, To) ASCTWIN_C_PLAIN(name, From, To) ASCTWIN_C_ROUNDED(name, From, To)

#define ASCTWIN_C_QUANTIZE(name, usesTable, upperHalf)                         \
  template <class T, class... Shape>                                           \
  ASCTWIN_INLINE void name(T* dst, const int16_t* src, Shape... shape) {       \
    asctwin::c_api::Quantize(#name, usesTable, upperHalf, dst, src, shape...); \
  }                                                                            \
  ASCTWIN_C_WITH_SYNC(name)

// clang-format off
ASCTWIN_C_PLAIN(asc_half2float,     half,       float)
ASCTWIN_C_PLAIN(asc_bfloat162float, bfloat16_t, float)
ASCTWIN_C_PLAIN(asc_int42half,      int4b_t,    half)
ASCTWIN_C_PLAIN(asc_int82half,      int8_t,     half)
ASCTWIN_C_PLAIN(asc_uint82half,     uint8_t,    half)
ASCTWIN_C_PLAIN(asc_int162float,    int16_t,    float)
ASCTWIN_C_PLAIN(asc_int322int16,    int32_t,    int16_t)
ASCTWIN_C_PLAIN(asc_int322int64,    int32_t,    int64_t)
ASCTWIN_C_PLAIN(asc_int642int32,    int64_t,    int32_t)
ASCTWIN_C_PLAIN(asc_deq_int322half, int32_t,    half)

ASCTWIN_C_ROUNDED(asc_float2float,    float,      float)
ASCTWIN_C_ROUNDED(asc_float2bfloat16, float,      bfloat16_t)
ASCTWIN_C_ROUNDED(asc_float2int16,    float,      int16_t)
ASCTWIN_C_ROUNDED(asc_float2int32,    float,      int32_t)
ASCTWIN_C_ROUNDED(asc_float2int64,    float,      int64_t)
ASCTWIN_C_ROUNDED(asc_half2int16,     half,       int16_t)
ASCTWIN_C_ROUNDED(asc_half2int32,     half,       int32_t)
ASCTWIN_C_ROUNDED(asc_bfloat162int32, bfloat16_t, int32_t)
ASCTWIN_C_ROUNDED(asc_int642float,    int64_t,    float)

ASCTWIN_C_PLAIN_OR_ROUNDED(asc_float2half,  float,   half)
ASCTWIN_C_PLAIN_OR_ROUNDED(asc_half2int4,   half,    int4b_t)
ASCTWIN_C_PLAIN_OR_ROUNDED(asc_half2int8,   half,    int8_t)
ASCTWIN_C_PLAIN_OR_ROUNDED(asc_half2uint8,  half,    uint8_t)
ASCTWIN_C_PLAIN_OR_ROUNDED(asc_int162half,  int16_t, half)
ASCTWIN_C_PLAIN_OR_ROUNDED(asc_int322float, int32_t, float)
ASCTWIN_C_CAST(asc_float2half_ro, float, half, ODD)

ASCTWIN_C_QUANTIZE(asc_deq_int162b8_l,  false, false)
ASCTWIN_C_QUANTIZE(asc_deq_int162b8_h,  false, true)
ASCTWIN_C_QUANTIZE(asc_vdeq_int162b8_l, true,  false)
ASCTWIN_C_QUANTIZE(asc_vdeq_int162b8_h, true,  true)
// clang-format on
#undef ASCTWIN_C_CAST
#undef ASCTWIN_C_PLAIN
#undef ASCTWIN_C_ROUNDED
#undef ASCTWIN_C_PLAIN_OR_ROUNDED
#undef ASCTWIN_C_QUANTIZE

// These three set the scale of asc_deq_int322half, of asc_deq_int162b8 and of asc_vdeq_int162b8.
ASCTWIN_INLINE void asc_set_deq_scale(half scale) { AscendC::SetDeqScale(scale); }
ASCTWIN_INLINE void asc_set_deq_scale(float scale, int16_t offset, bool isSigned) {
  AscendC::SetDeqScale(scale, offset, isSigned);
}
template <class T>
ASCTWIN_INLINE void asc_set_deq_scale(T* table, const float* scales, const int16_t* offsets, const bool* areSigned) {
  const asctwin::LocalBuffer buffer{asctwin::LocalPlaceOf("asc_set_deq_scale", table), ASC_VDEQ_SIZE * sizeof(T)};
  AscendC::SetDeqScale(AscendC::LocalTensor<T>(buffer, AscendC::TPosition::VECCALC), {scales, offsets, areSigned});
}
