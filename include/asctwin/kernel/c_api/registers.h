// The 950's registers. Each function is another name for one of AscendC::Reg.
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

// ---- Masks

#define ASCTWIN_C_MASKS(bits)                                                                       \
  ASCTWIN_INLINE vector_bool asc_create_mask_b##bits(Pat pattern) { return pset_b##bits(pattern); } \
  ASCTWIN_INLINE vector_bool asc_update_mask_b##bits(uint32_t& remaining) {                         \
    return AscendC::Reg::UpdateMask<uint##bits##_t>(remaining);                                     \
  }
ASCTWIN_C_MASKS(8)
ASCTWIN_C_MASKS(16)
ASCTWIN_C_MASKS(32)
#undef ASCTWIN_C_MASKS

// ---- Loads and stores

template <class U, class T>
ASCTWIN_INLINE void asc_loadalign(U& dst, T* src, int32_t offset = 0) {
  AscendC::Reg::LoadAlign(dst, src + offset);
}
template <class U, class T>
ASCTWIN_INLINE void asc_storealign(T* dst, const U& src, int32_t offset, const vector_bool& mask) {
  AscendC::Reg::StoreAlign(dst + offset, src, mask);
}
template <class U, class T>
ASCTWIN_INLINE void asc_storealign(T* dst, const U& src, const vector_bool& mask) {
  asc_storealign(dst, src, 0, mask);
}

template <class U, class T>
ASCTWIN_INLINE void asc_loadalign_postupdate(U& dst, T*& src, int32_t offset) {
  asc_loadalign(dst, src);
  src += offset;
}
template <class U, class T>
ASCTWIN_INLINE void asc_storealign_postupdate(T*& dst, const U& src, int32_t offset, const vector_bool& mask) {
  asc_storealign(dst, src, mask);
  dst += offset;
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

// clang-format off
ASCTWIN_C_REGISTER(asc_load,              Load)
ASCTWIN_C_REGISTER(asc_store,             Store)
ASCTWIN_C_REGISTER(asc_gather,            Gather)
ASCTWIN_C_REGISTER(asc_scatter,           Scatter)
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
ASCTWIN_C_REGISTER(asc_and,               And)
ASCTWIN_C_REGISTER(asc_or,                Or)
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
ASCTWIN_C_REGISTER(asc_shiftleft_scalar,  ShiftLefts)
ASCTWIN_C_REGISTER(asc_shiftright_scalar, ShiftRights)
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

// ---- Barriers within a vector function

ASCTWIN_INLINE void asc_mem_bar(MEM_TYPE type) { mem_bar(type); }
