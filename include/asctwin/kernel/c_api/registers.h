// Computing in the 950's registers. Most functions are another name for one of AscendC::Reg.
#pragma once

#include "asctwin/kernel/reg/api.h"

using vector_float = AscendC::Reg::RegTensor<float>;
using vector_half = AscendC::Reg::RegTensor<half>;
using vector_bfloat16_t = AscendC::Reg::RegTensor<bfloat16_t>;
using vector_int8_t = AscendC::Reg::RegTensor<int8_t>;
using vector_int16_t = AscendC::Reg::RegTensor<int16_t>;
using vector_int32_t = AscendC::Reg::RegTensor<int32_t>;
using vector_int64_t = AscendC::Reg::RegTensor<int64_t>;
using vector_uint8_t = AscendC::Reg::RegTensor<uint8_t>;
using vector_uint16_t = AscendC::Reg::RegTensor<uint16_t>;
using vector_uint32_t = AscendC::Reg::RegTensor<uint32_t>;
using vector_uint64_t = AscendC::Reg::RegTensor<uint64_t>;
using vector_int4x2_t = AscendC::Reg::RegTensor<int4x2_t>;
using vector_hifloat8_t = AscendC::Reg::RegTensor<hifloat8_t>;
using vector_fp8_e4m3fn_t = AscendC::Reg::RegTensor<fp8_e4m3fn_t>;
using vector_fp8_e5m2_t = AscendC::Reg::RegTensor<fp8_e5m2_t>;
using vector_fp8_e8m0_t = AscendC::Reg::RegTensor<fp8_e8m0_t>;
using vector_fp4x2_e2m1_t = AscendC::Reg::RegTensor<fp4x2_e2m1_t>;
using vector_fp4x2_e1m2_t = AscendC::Reg::RegTensor<fp4x2_e1m2_t>;

// ---- Masks

#define ASCTWIN_C_MASKS(bits)                                                                                         \
  ASCTWIN_INLINE vector_bool asc_create_mask_b##bits(Pat pattern) { return pset_b##bits(pattern); }                   \
  ASCTWIN_INLINE vector_bool asc_update_mask_b##bits(uint32_t& remaining) {                                           \
    return AscendC::Reg::UpdateMask<uint##bits##_t>(remaining);                                                       \
  }                                                                                                                   \
  template <class Mask>                                                                                               \
  ASCTWIN_INLINE void asc_intlv_b##bits(Mask& dst0, Mask& dst1, const vector_bool& src0, const vector_bool& src1) {   \
    AscendC::Reg::Interleave<uint##bits##_t>(dst0, dst1, src0, src1);                                                 \
  }                                                                                                                   \
  template <class Mask>                                                                                               \
  ASCTWIN_INLINE void asc_deintlv_b##bits(Mask& dst0, Mask& dst1, const vector_bool& src0, const vector_bool& src1) { \
    AscendC::Reg::DeInterleave<uint##bits##_t>(dst0, dst1, src0, src1);                                               \
  }
ASCTWIN_C_MASKS(8)
ASCTWIN_C_MASKS(16)
ASCTWIN_C_MASKS(32)
#undef ASCTWIN_C_MASKS

template <class T = uint16_t>
ASCTWIN_INLINE vector_bool asc_get_mask_spr_b16() {
  return AscendC::Reg::MoveMask<T>();
}
template <class T = uint32_t>
ASCTWIN_INLINE vector_bool asc_get_mask_spr_b32() {
  return AscendC::Reg::MoveMask<T>();
}

ASCTWIN_INLINE void asc_copy(vector_bool& dst, const vector_bool& src,
                             const vector_bool& mask = asctwin::lanes::kAllLanes) {
  AscendC::Reg::Move(dst, src, mask);
}
// This is MaskGenWithRegTensor, with its offset as an argument.
template <class U, asctwin::IfRegister<U> = 0>
ASCTWIN_INLINE void asc_copy(vector_bool& dst, const U& src, int16_t part) {
  ASCTWIN_REQUIRE_TYPE("asc_copy into a mask", typename U::ActualT, kNone, kU16 | kU32)
  constexpr int kLaneBytes = sizeof(typename U::ActualT);
  if (part < 0 || part >= 8 * kLaneBytes)
    asctwin::Refuse("asc_copy: part must be 0 to 15 for b16, and 0 to 31 for b32");
  asctwin::MaskFromBits(kLaneBytes, dst, src.reg[0], part * asctwin::kBlockBytes / kLaneBytes);
}

// ---- Those that differ from AscendC::Reg, mostly by taking more types

// Reg::Move keeps the inactive lanes, but this function's page says that they become 0.
template <class U, asctwin::IfRegister<U> = 0>
ASCTWIN_INLINE void asc_copy(U& dst, const U& src, const vector_bool& mask) {
  ASCTWIN_REQUIRE_TYPE("asc_copy", typename U::ActualT, kNone, kNumbers & ~kInts64)
  asctwin::lanes::CopyActive<false>(dst, src, mask);
}

#define ASCTWIN_C_SQUEEZE(name, mode)                                                            \
  template <class U>                                                                             \
  ASCTWIN_INLINE void name(U& dst, const U& src, const vector_bool& mask) {                      \
    using Bits = AscendC::Reg::RegTensor<asctwin::lanes::Unsigned<sizeof(typename U::ActualT)>>; \
    AscendC::Reg::Squeeze<AscendC::Reg::DefaultType, AscendC::Reg::GatherMaskMode::mode>(        \
        reinterpret_cast<Bits&>(dst), reinterpret_cast<const Bits&>(src), mask);                 \
  }
ASCTWIN_C_SQUEEZE(asc_squeeze, NO_STORE_REG)
ASCTWIN_C_SQUEEZE(asc_squeeze_with_status, STORE_REG)
ASCTWIN_C_SQUEEZE(asc_squeeze_v2, STORE_REG)
#undef ASCTWIN_C_SQUEEZE

// The AR register counts the bytes that asc_squeeze_with_status has kept.
ASCTWIN_INLINE void asc_clear_ar_spr() { AscendC::ClearSpr<AscendC::SpecialPurposeReg::AR>(); }
ASCTWIN_INLINE int64_t asc_get_squeeze_status() { return AscendC::GetSpr<AscendC::SpecialPurposeReg::AR>(); }
ASCTWIN_INLINE int64_t asc_get_ar_spr() { return asc_get_squeeze_status(); }

template <class U, class V>
ASCTWIN_INLINE void asc_gather(U& dst, const U& src, const V& indices) {
  AscendC::Reg::Gather(dst, src, indices);
}

#define ASCTWIN_C_LOGIC(name, Name, types)                                                     \
  template <class U, asctwin::IfRegister<U> = 0>                                               \
  ASCTWIN_INLINE void name(U& dst, const U& src0, const U& src1, const vector_bool& mask) {    \
    ASCTWIN_REQUIRE_TYPE(#name, typename U::ActualT, kNone, types)                             \
    asctwin::lanes::Lanewise<asctwin::Op::Name>(dst, src0, src1, mask);                        \
  }                                                                                            \
  ASCTWIN_INLINE void name(vector_bool& dst, const vector_bool& src0, const vector_bool& src1, \
                           const vector_bool& mask) {                                          \
    AscendC::Reg::Name(dst, src0, src1, mask);                                                 \
  }
ASCTWIN_C_LOGIC(asc_and, And, kNumbers | kFp8)
ASCTWIN_C_LOGIC(asc_or, Or, kInts | kFloats)
#undef ASCTWIN_C_LOGIC

template <class U>
ASCTWIN_INLINE void asc_shiftleft_scalar(U& dst, const U& src, int16_t distance, const vector_bool& mask) {
  AscendC::Reg::ShiftLefts(dst, src, distance, mask);
}
template <class U>
ASCTWIN_INLINE void asc_shiftright_scalar(U& dst, const U& src, int16_t distance, const vector_bool& mask) {
  AscendC::Reg::ShiftRights(dst, src, distance, mask);
}

// ---- Those that take the same arguments

#define ASCTWIN_C_REGISTER(name, ...) \
  template <class... Arguments>       \
  ASCTWIN_FORWARD(name, AscendC::Reg::__VA_ARGS__)
#define ASCTWIN_C_COMPARISON(name, mode)                                               \
  ASCTWIN_C_REGISTER(name, Compare<AscendC::Reg::DefaultType, AscendC::CMPMODE::mode>) \
  ASCTWIN_C_REGISTER(name##_scalar, Compares<AscendC::Reg::DefaultType, AscendC::CMPMODE::mode>)
#define ASCTWIN_C_REDUCTION(name, type)                       \
  ASCTWIN_C_REGISTER(name, Reduce<AscendC::ReduceType::type>) \
  ASCTWIN_C_REGISTER(name##_datablock, ReduceDataBlock<AscendC::ReduceType::type>)
#define ASCTWIN_C_WITH_MODE(name, Name, ...) ASCTWIN_C_REGISTER(name, Name<AscendC::Reg::DefaultType, __VA_ARGS__>)
#define ASCTWIN_C_WHOLE_NUMBER(name, mode) ASCTWIN_C_WITH_MODE(name, Truncate, AscendC::RoundMode::mode)
// The second overload is for masks.
#define ASCTWIN_C_HALF(name, Name, part)                                                      \
  ASCTWIN_C_WITH_MODE(name, Name, AscendC::Reg::DefaultType, AscendC::Reg::HighLowPart::part) \
  ASCTWIN_C_REGISTER(name, Name<AscendC::Reg::HighLowPart::part>)
#define ASCTWIN_C_HISTOGRAM(name, type, bin)                                                             \
  ASCTWIN_C_WITH_MODE(name, Histograms, AscendC::Reg::DefaultType, AscendC::Reg::HistogramsBinType::bin, \
                      AscendC::Reg::HistogramsType::type)

// clang-format off
ASCTWIN_C_REGISTER(asc_duplicate,         Duplicate)
ASCTWIN_C_REGISTER(asc_duplicate_scalar,  Duplicate)
ASCTWIN_C_REGISTER(asc_arange,            Arange)
ASCTWIN_C_REGISTER(asc_select,            Select)
ASCTWIN_C_REGISTER(asc_intlv,             Interleave)
ASCTWIN_C_REGISTER(asc_deintlv,           DeInterleave)
ASCTWIN_C_REGISTER(asc_abs,               Abs)
ASCTWIN_C_REGISTER(asc_neg,               Neg)
ASCTWIN_C_REGISTER(asc_not,               Not)
ASCTWIN_C_REGISTER(asc_relu,              Relu)
ASCTWIN_C_REGISTER(asc_exp,               Exp)
ASCTWIN_C_REGISTER(asc_ln,                Ln)
ASCTWIN_C_REGISTER(asc_sqrt,              Sqrt)
ASCTWIN_C_REGISTER(asc_add,               Add)
ASCTWIN_C_REGISTER(asc_sub,               Sub)
ASCTWIN_C_REGISTER(asc_mul,               Mul)
ASCTWIN_C_REGISTER(asc_div,               Div)
ASCTWIN_C_REGISTER(asc_max,               Max)
ASCTWIN_C_REGISTER(asc_min,               Min)
ASCTWIN_C_REGISTER(asc_xor,               Xor)
ASCTWIN_C_REGISTER(asc_prelu,             Prelu)
ASCTWIN_C_REGISTER(asc_abs_sub,           AbsSub)
ASCTWIN_C_REGISTER(asc_madd,              MulDstAdd)
ASCTWIN_C_REGISTER(asc_shiftleft,         ShiftLeft)
ASCTWIN_C_REGISTER(asc_shiftright,        ShiftRight)
ASCTWIN_C_REGISTER(asc_add_scalar,        Adds)
ASCTWIN_C_REGISTER(asc_mul_scalar,        Muls)
ASCTWIN_C_REGISTER(asc_max_scalar,        Maxs)
ASCTWIN_C_REGISTER(asc_min_scalar,        Mins)
ASCTWIN_C_REGISTER(asc_leakyrelu,         LeakyRelu)
ASCTWIN_C_REGISTER(asc_axpy,              Axpy)
ASCTWIN_C_REGISTER(asc_addc,              AddC)
ASCTWIN_C_REGISTER(asc_subc,              SubC)
ASCTWIN_C_REGISTER(asc_mull,              Mull)
ASCTWIN_C_REGISTER(asc_unsqueeze,         Unsqueeze)
ASCTWIN_C_REGISTER(asc_pair_reduce_sum,   PairReduceElem)
ASCTWIN_C_REGISTER(asc_exp_sub,           ExpSub)
ASCTWIN_C_REGISTER(asc_muls,              MulsCast)

ASCTWIN_C_WITH_MODE(asc_arange_descend, Arange,   AscendC::Reg::IndexOrder::DECREASE_ORDER)
ASCTWIN_C_WITH_MODE(asc_exp_sub_v2,     ExpSub,   half, AscendC::Reg::RegLayout::ONE)
ASCTWIN_C_WITH_MODE(asc_muls_v2,        MulsCast, float, float, AscendC::Reg::RegLayout::ONE)

ASCTWIN_C_WHOLE_NUMBER(asc_rint,  CAST_RINT)
ASCTWIN_C_WHOLE_NUMBER(asc_round, CAST_ROUND)
ASCTWIN_C_WHOLE_NUMBER(asc_floor, CAST_FLOOR)
ASCTWIN_C_WHOLE_NUMBER(asc_ceil,  CAST_CEIL)
ASCTWIN_C_WHOLE_NUMBER(asc_trunc, CAST_TRUNC)

ASCTWIN_C_HALF(asc_pack,         Pack,   LOWEST)
ASCTWIN_C_HALF(asc_pack_v2,      Pack,   HIGHEST)
ASCTWIN_C_HALF(asc_unpack_lower, UnPack, LOWEST)
ASCTWIN_C_HALF(asc_unpack_upper, UnPack, HIGHEST)

ASCTWIN_C_HISTOGRAM(asc_frequency_histogram_bin0,  FREQUENCY,  BIN0)
ASCTWIN_C_HISTOGRAM(asc_frequency_histogram_bin1,  FREQUENCY,  BIN1)
ASCTWIN_C_HISTOGRAM(asc_cumulative_histogram_bin0, ACCUMULATE, BIN0)
ASCTWIN_C_HISTOGRAM(asc_cumulative_histogram_bin1, ACCUMULATE, BIN1)
// clang-format on
ASCTWIN_C_COMPARISON(asc_eq, EQ)
ASCTWIN_C_COMPARISON(asc_ne, NE)
ASCTWIN_C_COMPARISON(asc_lt, LT)
ASCTWIN_C_COMPARISON(asc_le, LE)
ASCTWIN_C_COMPARISON(asc_gt, GT)
ASCTWIN_C_COMPARISON(asc_ge, GE)
ASCTWIN_C_REDUCTION(asc_reduce_sum, SUM)
ASCTWIN_C_REDUCTION(asc_reduce_max, MAX)
ASCTWIN_C_REDUCTION(asc_reduce_min, MIN)
#undef ASCTWIN_C_REGISTER
#undef ASCTWIN_C_COMPARISON
#undef ASCTWIN_C_REDUCTION
#undef ASCTWIN_C_WITH_MODE
#undef ASCTWIN_C_WHOLE_NUMBER
#undef ASCTWIN_C_HALF
#undef ASCTWIN_C_HISTOGRAM

// ---- Barriers within a vector function

ASCTWIN_INLINE void asc_mem_bar(MEM_TYPE type) { mem_bar(type); }
