// Elementwise instructions on the UB. Each takes a count, or repeats and strides under the mask that the core has.
#pragma once

#include "asctwin/abi/pointers.h"
#include "asctwin/abi/rules.h"
#include "asctwin/kernel/c_api/core.h"

namespace asctwin::c_api {

template <class T>
ASCTWIN_INLINE Operand At(const char* api, const T* address, uint16_t blockStride = 1, uint16_t repeatStride = 8) {
  return {LocalPlaceOf(api, address), Operand::Kind::Tensor, ElementTypeOf<T>(), blockStride, repeatStride};
}

ASCTWIN_INLINE void Compute(const char* api, Op op, Lanes lanes, const Operand& dst, const Operand& src0,
                            const Operand& src1 = {}, uint64_t scalar = 0) {
  // It only warns, because a shipped operator that uses them lists the 950.
  if constexpr (kArchitecture.hasVectorRegisters) {
    NoticeRule(FaultKind::NotDeviceCode, Severity::Warning, "on this chip, the C API has no arithmetic on pointers",
               "compute in registers, or on tensors with the C++ API");
  }
  Issue(VectorInstruction{api, op, 0, lanes, dst, {src0, src1}, scalar});
}

ASCTWIN_INLINE Lanes Repeats(uint8_t repeats) { return {Lanes::Form::CoreMask, repeats, {}}; }

}  // namespace asctwin::c_api

#define ASCTWIN_C_UNARY(name, op, types)                                                                \
  template <class T>                                                                                    \
  ASCTWIN_INLINE void name(T* dst, const T* src, uint32_t count) {                                      \
    using namespace asctwin::c_api;                                                                     \
    ASCTWIN_REQUIRE_TYPE(#name, T, types, types)                                                        \
    Compute(#name, asctwin::Op::op, asctwin::Counted(count), At(#name, dst), At(#name, src));           \
  }                                                                                                     \
  template <class T>                                                                                    \
  ASCTWIN_INLINE void name(T* dst, const T* src, uint8_t repeats, uint16_t dstBlock, uint16_t srcBlock, \
                           uint16_t dstRepeat, uint16_t srcRepeat) {                                    \
    using namespace asctwin::c_api;                                                                     \
    ASCTWIN_REQUIRE_TYPE(#name, T, types, types)                                                        \
    Compute(#name, asctwin::Op::op, Repeats(repeats), At(#name, dst, dstBlock, dstRepeat),              \
            At(#name, src, srcBlock, srcRepeat));                                                       \
  }                                                                                                     \
  ASCTWIN_C_WITH_SYNC(name)

#define ASCTWIN_C_BINARY(name, op, types)                                                                              \
  template <class T>                                                                                                   \
  ASCTWIN_INLINE void name(T* dst, const T* src0, const T* src1, uint32_t count) {                                     \
    using namespace asctwin::c_api;                                                                                    \
    ASCTWIN_REQUIRE_TYPE(#name, T, types, types)                                                                       \
    Compute(#name, asctwin::Op::op, asctwin::Counted(count), At(#name, dst), At(#name, src0), At(#name, src1));        \
  }                                                                                                                    \
  template <class T>                                                                                                   \
  ASCTWIN_INLINE void name(T* dst, const T* src0, const T* src1, uint8_t repeats, uint8_t dstBlock, uint8_t src0Block, \
                           uint8_t src1Block, uint8_t dstRepeat, uint8_t src0Repeat, uint8_t src1Repeat) {             \
    using namespace asctwin::c_api;                                                                                    \
    ASCTWIN_REQUIRE_TYPE(#name, T, types, types)                                                                       \
    Compute(#name, asctwin::Op::op, Repeats(repeats), At(#name, dst, dstBlock, dstRepeat),                             \
            At(#name, src0, src0Block, src0Repeat), At(#name, src1, src1Block, src1Repeat));                           \
  }                                                                                                                    \
  ASCTWIN_C_WITH_SYNC(name)

#define ASCTWIN_C_WITH_SCALAR(name, op, types)                                                                     \
  template <class T>                                                                                               \
  ASCTWIN_INLINE void name(T* dst, const T* src, asctwin::ScalarOf<T> value, uint32_t count) {                     \
    using namespace asctwin::c_api;                                                                                \
    ASCTWIN_REQUIRE_TYPE(#name, T, types, types)                                                                   \
    Compute(#name, asctwin::Op::op, asctwin::Counted(count), At(#name, dst), At(#name, src), asctwin::Scalar<T>(), \
            asctwin::BitsOfValue(value));                                                                          \
  }                                                                                                                \
  template <class T>                                                                                               \
  ASCTWIN_INLINE void name(T* dst, const T* src, asctwin::ScalarOf<T> value, uint8_t repeats, uint16_t dstBlock,   \
                           uint16_t srcBlock, uint16_t dstRepeat, uint16_t srcRepeat) {                            \
    using namespace asctwin::c_api;                                                                                \
    ASCTWIN_REQUIRE_TYPE(#name, T, types, types)                                                                   \
    Compute(#name, asctwin::Op::op, Repeats(repeats), At(#name, dst, dstBlock, dstRepeat),                         \
            At(#name, src, srcBlock, srcRepeat), asctwin::Scalar<T>(), asctwin::BitsOfValue(value));               \
  }                                                                                                                \
  ASCTWIN_C_WITH_SYNC(name)

// clang-format off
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

ASCTWIN_C_WITH_SCALAR(asc_add_scalar, Add,        kFloats | kI16 | kI32)
ASCTWIN_C_WITH_SCALAR(asc_sub_scalar, Sub,        kFloats | kI16 | kI32)
ASCTWIN_C_WITH_SCALAR(asc_mul_scalar, Mul,        kFloats | kI16 | kI32)
ASCTWIN_C_WITH_SCALAR(asc_max_scalar, Max,        kFloats | kI16 | kI32)
ASCTWIN_C_WITH_SCALAR(asc_min_scalar, Min,        kFloats | kI16 | kI32)
ASCTWIN_C_WITH_SCALAR(asc_leakyrelu,  LeakyRelu,  kFloats)
ASCTWIN_C_WITH_SCALAR(asc_axpy,       MulAddDst,  kFloats)
ASCTWIN_C_WITH_SCALAR(asc_shiftleft,  ShiftLeft,  kInts16 | kInts32)
ASCTWIN_C_WITH_SCALAR(asc_shiftright, ShiftRight, kInts16 | kInts32)
// clang-format on
#undef ASCTWIN_C_UNARY
#undef ASCTWIN_C_BINARY
#undef ASCTWIN_C_WITH_SCALAR

template <class T>
ASCTWIN_INLINE void asc_duplicate(T* dst, asctwin::ScalarOf<T> value, uint32_t count) {
  using namespace asctwin::c_api;
  ASCTWIN_REQUIRE_TYPE("asc_duplicate", T, kNumbers & ~kInts8 & ~kInts64, kNumbers & ~kInts8 & ~kInts64)
  Compute("asc_duplicate", asctwin::Op::Copy, asctwin::Counted(count), At("asc_duplicate", dst), asctwin::Scalar<T>(),
          {}, asctwin::BitsOfValue(value));
}
template <class T>
ASCTWIN_INLINE void asc_duplicate(T* dst, asctwin::ScalarOf<T> value, uint8_t repeats, uint16_t dstBlock,
                                  uint16_t dstRepeat) {
  using namespace asctwin::c_api;
  ASCTWIN_REQUIRE_TYPE("asc_duplicate", T, kNumbers & ~kInts8 & ~kInts64, kNumbers & ~kInts8 & ~kInts64)
  Compute("asc_duplicate", asctwin::Op::Copy, Repeats(repeats), At("asc_duplicate", dst, dstBlock, dstRepeat),
          asctwin::Scalar<T>(), {}, asctwin::BitsOfValue(value));
}
ASCTWIN_C_WITH_SYNC(asc_duplicate)
