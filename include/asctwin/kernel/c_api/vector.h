// Elementwise instructions on the UB.
#pragma once

#include "asctwin/kernel/c_api/operands.h"

namespace asctwin::c_api {

ASCTWIN_INLINE void Compute(const VectorInstruction& instruction) {
  // It only warns, because a shipped operator that uses them lists the 950.
  if constexpr (kArchitecture.hasVectorRegisters) {
    NoticeRule(FaultKind::NotDeviceCode, Severity::Warning, "on this chip, the C API has no arithmetic on pointers",
               "compute in registers, or on tensors with the C++ API");
  }
  Issue(instruction);
}

template <class T>
ASCTWIN_INLINE void Fill(Lanes lanes, const Operand& dst, T value) {
  ASCTWIN_REQUIRE_TYPE("asc_duplicate", T, kNumbers & ~kInts8 & ~kInts64, kNumbers & ~kInts8 & ~kInts64)
  Compute({"asc_duplicate", Op::Copy, 0, lanes, dst, {asctwin::Scalar<T>()}, BitsOfValue(value)});
}

}  // namespace asctwin::c_api

#define ASCTWIN_C_UNARY(name, op, types)                                                        \
  template <class T, class... Shape>                                                            \
  ASCTWIN_INLINE void name(T* dst, const T* src, Shape... shape) {                              \
    ASCTWIN_REQUIRE_TYPE(#name, T, types, types)                                                \
    asctwin::c_api::Compute(asctwin::c_api::Unary(#name, asctwin::Op::op, dst, src, shape...)); \
  }                                                                                             \
  ASCTWIN_C_WITH_SYNC(name)

#define ASCTWIN_C_BINARY(name, op, types)                                                               \
  template <class T, class... Shape>                                                                    \
  ASCTWIN_INLINE void name(T* dst, const T* src0, const T* src1, Shape... shape) {                      \
    ASCTWIN_REQUIRE_TYPE(#name, T, types, types)                                                        \
    asctwin::c_api::Compute(asctwin::c_api::Binary(#name, asctwin::Op::op, dst, src0, src1, shape...)); \
  }                                                                                                     \
  ASCTWIN_C_WITH_SYNC(name)

#define ASCTWIN_C_WITH_SCALAR(name, op, types)                                                          \
  template <class T, class... Shape>                                                                    \
  ASCTWIN_INLINE void name(T* dst, const T* src, asctwin::ScalarOf<T> value, Shape... shape) {          \
    ASCTWIN_REQUIRE_TYPE(#name, T, types, types)                                                        \
    asctwin::c_api::Compute(                                                                            \
        asctwin::WithScalar(asctwin::c_api::Unary(#name, asctwin::Op::op, dst, src, shape...), value)); \
  }                                                                                                     \
  ASCTWIN_C_WITH_SYNC(name)

#define ASCTWIN_C_ACROSS_TYPES(name, op, To, From)                                                      \
  template <class... Shape>                                                                             \
  ASCTWIN_INLINE void name(To* dst, const From* src0, const From* src1, Shape... shape) {               \
    asctwin::c_api::Compute(asctwin::c_api::Binary(#name, asctwin::Op::op, dst, src0, src1, shape...)); \
  }

// The overloads across types come first, since a _sync twin only sees what is declared before it.
template <class... Shape>
ASCTWIN_INLINE void asc_axpy(float* dst, const half* src, half value, Shape... shape) {
  asctwin::c_api::Compute(
      asctwin::WithScalar(asctwin::c_api::Unary("asc_axpy", asctwin::Op::MulAddDst, dst, src, shape...), value));
}

// clang-format off
ASCTWIN_C_ACROSS_TYPES(asc_fma,                 MulAddDst, float,   half)
ASCTWIN_C_ACROSS_TYPES(asc_add_relu,            AddRelu,   half,    float)
ASCTWIN_C_ACROSS_TYPES(asc_add_relu,            AddRelu,   int8_t,  half)
ASCTWIN_C_ACROSS_TYPES(asc_add_relu,            AddRelu,   int8_t,  int16_t)
ASCTWIN_C_ACROSS_TYPES(asc_sub_relu,            SubRelu,   half,    float)
ASCTWIN_C_ACROSS_TYPES(asc_sub_relu,            SubRelu,   int8_t,  half)
ASCTWIN_C_ACROSS_TYPES(asc_sub_relu,            SubRelu,   int8_t,  int16_t)
ASCTWIN_C_ACROSS_TYPES(asc_mul_cast_half2int8,  Mul,       int8_t,  half)
ASCTWIN_C_ACROSS_TYPES(asc_mul_cast_half2uint8, Mul,       uint8_t, half)
ASCTWIN_C_WITH_SYNC(asc_mul_cast_half2int8)
ASCTWIN_C_WITH_SYNC(asc_mul_cast_half2uint8)

ASCTWIN_C_UNARY(asc_abs,   Abs,        kFloats)
ASCTWIN_C_UNARY(asc_not,   Not,        kInts16)
ASCTWIN_C_UNARY(asc_relu,  Relu,       kFloats | kI32)
ASCTWIN_C_UNARY(asc_exp,   Exp,        kFloats)
ASCTWIN_C_UNARY(asc_log,   Ln,         kFloats)
ASCTWIN_C_UNARY(asc_sqrt,  Sqrt,       kFloats)
ASCTWIN_C_UNARY(asc_rsqrt, Rsqrt,      kFloats)
ASCTWIN_C_UNARY(asc_rcp,   Reciprocal, kFloats)
ASCTWIN_C_UNARY(asc_copy,  Copy,       kFloats | kBF16 | kInts16 | kInts32)

ASCTWIN_C_BINARY(asc_add,          Add,         kFloats | kI16 | kI32)
ASCTWIN_C_BINARY(asc_sub,          Sub,         kFloats | kI16 | kI32)
ASCTWIN_C_BINARY(asc_mul,          Mul,         kFloats | kI16 | kI32)
ASCTWIN_C_BINARY(asc_div,          Div,         kFloats)
ASCTWIN_C_BINARY(asc_max,          Max,         kFloats | kI16 | kI32)
ASCTWIN_C_BINARY(asc_min,          Min,         kFloats | kI16 | kI32)
ASCTWIN_C_BINARY(asc_and,          And,         kInts16)
ASCTWIN_C_BINARY(asc_or,           Or,          kInts16)
ASCTWIN_C_BINARY(asc_add_relu,     AddRelu,     kFloats | kI16)
ASCTWIN_C_BINARY(asc_sub_relu,     SubRelu,     kFloats | kI16)
ASCTWIN_C_BINARY(asc_fma,          MulAddDst,   kFloats)
ASCTWIN_C_BINARY(asc_mul_add,      FusedMulAdd, kFloats)
ASCTWIN_C_BINARY(asc_mul_add_relu, MulAddRelu,  kFloats)

ASCTWIN_C_WITH_SCALAR(asc_add_scalar,       Add,               kFloats | kI16 | kI32)
ASCTWIN_C_WITH_SCALAR(asc_sub_scalar,       Sub,               kFloats | kI16 | kI32)
ASCTWIN_C_WITH_SCALAR(asc_mul_scalar,       Mul,               kFloats | kI16 | kI32)
ASCTWIN_C_WITH_SCALAR(asc_max_scalar,       Max,               kFloats | kI16 | kI32)
ASCTWIN_C_WITH_SCALAR(asc_min_scalar,       Min,               kFloats | kI16 | kI32)
ASCTWIN_C_WITH_SCALAR(asc_leakyrelu,        LeakyRelu,         kFloats)
ASCTWIN_C_WITH_SCALAR(asc_axpy,             MulAddDst,         kFloats)
ASCTWIN_C_WITH_SCALAR(asc_shiftleft,        ShiftLeft,         kInts16 | kInts32)
ASCTWIN_C_WITH_SCALAR(asc_shiftright,       ShiftRight,        kInts16 | kInts32)
ASCTWIN_C_WITH_SCALAR(asc_shiftright_round, ShiftRightRounded, kI16 | kI32)
// clang-format on
#undef ASCTWIN_C_UNARY
#undef ASCTWIN_C_BINARY
#undef ASCTWIN_C_WITH_SCALAR
#undef ASCTWIN_C_ACROSS_TYPES

template <class T>
ASCTWIN_INLINE void asc_duplicate(T* dst, asctwin::ScalarOf<T> value, uint32_t count) {
  asctwin::c_api::Fill(asctwin::Counted(count), asctwin::c_api::At("asc_duplicate", dst), value);
}
template <class T>
ASCTWIN_INLINE void asc_duplicate(T* dst, asctwin::ScalarOf<T> value, uint8_t repeats, uint16_t dstBlock,
                                  uint16_t dstRepeat) {
  asctwin::c_api::Fill(asctwin::c_api::Repeats(repeats), asctwin::c_api::At("asc_duplicate", dst, dstBlock, dstRepeat),
                       value);
}
ASCTWIN_C_WITH_SYNC(asc_duplicate)
