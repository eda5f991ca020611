// The 950's registers. Most functions are another name for one of AscendC::Reg.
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

template <class U, class T>
ASCTWIN_INLINE void asc_store(T* dst, const U& src, uint32_t count = asctwin::kRegisterBytes / sizeof(T)) {
  if constexpr (asctwin::kCheckedBuild) asctwin::CheckLimits("asc_store", asctwin::Limit{"count", count, 1});
  AscendC::Reg::Store(dst, src, count);
}

// ---- Those that take more types than AscendC::Reg does

template <class U, class T, class V, asctwin::IfRegister<V> = 0>
ASCTWIN_INLINE void asc_gather(U& dst, T* base, const V& indices, const vector_bool& mask) {
  ASCTWIN_REQUIRE_TYPE("the index of asc_gather", typename V::ActualT, kNone, kU16 | kU32)
  asctwin::lanes::GatherElements(dst, base, indices, mask);
}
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

// clang-format off
ASCTWIN_C_REGISTER(asc_load,              Load)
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
