// Elementwise arithmetic and logic. Each row names an API, its operation, and its types on the 910B and on the 950.
#pragma once

#include "asctwin/kernel/vector/complex.h"
#include "asctwin/kernel/vector/forms.h"

namespace asctwin {

// clang 14 leaves a reference to a class template's static member undefined, so a configuration is only read as a
// constant.
template <auto value>
inline constexpr auto kFolded = value;

// What the count of And and Or counts.
template <class T>
using LogicLane = std::conditional_t<kArchitecture.logicCountsElements, T, uint16_t>;

}  // namespace asctwin

namespace AscendC {

// The 950 flushes subnormals in six operations, unless their configuration names an FTZ_FALSE algorithm.
#define ASCTWIN_PRECISION(Name, NAME, ...)                                                        \
  enum class Name##Algo{INTRINSIC, PRECISION_1ULP_FTZ_TRUE, __VA_ARGS__ PRECISION_1ULP_FTZ_FALSE, \
                        PRECISION_0ULP_FTZ_FALSE};                                                \
  struct Name##Config {                                                                           \
    Name##Algo algo = Name##Algo::INTRINSIC;                                                      \
    constexpr uint8_t Mode() const {                                                              \
      return algo >= Name##Algo::PRECISION_1ULP_FTZ_FALSE ? asctwin::kKeepSubnormals : 0;         \
    }                                                                                             \
  };                                                                                              \
  inline constexpr Name##Config DEFAULT_##NAME##_CONFIG;

ASCTWIN_PRECISION(Exp, EXP, )
ASCTWIN_PRECISION(Ln, LN, )
ASCTWIN_PRECISION(Reciprocal, RECIPROCAL, )
ASCTWIN_PRECISION(Sqrt, SQRT, FAST_INVERSE, )
ASCTWIN_PRECISION(Rsqrt, RSQRT, FAST_INVERSE, )
ASCTWIN_PRECISION(Div, DIV, DIFF_COMPENSATION, PRECISION_0ULP_FTZ_TRUE, )

struct ExactConfig {
  constexpr uint8_t Mode() const { return 0; }
};
inline constexpr ExactConfig kExact;

// Operators pass these functions as template arguments, so the forms with a count and with a number for a mask have
// exactly the documented types. The repeats of the latter are deduced, so that a call keeps all their bits.
#define ASCTWIN_UNARY(Name, op, defaults, on910B, on950)                                                               \
  template <class T, const decltype(defaults)& config = defaults>                                                      \
  ASCTWIN_INLINE void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const int32_t& count) {               \
    ASCTWIN_REQUIRE_TYPE(#Name, T, on910B, on950)                                                                      \
    Issue(asctwin::Contiguous(#Name, asctwin::Op::op, asctwin::kFolded<config.Mode()>, asctwin::Counted(count), dst,   \
                              src));                                                                                   \
  }                                                                                                                    \
  template <class T, bool isSetMask = true, const decltype(defaults)& config = defaults>                               \
  ASCTWIN_INLINE void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, asctwin::Mask mask, uint32_t repeats, \
                           const UnaryRepeatParams& params) {                                                          \
    ASCTWIN_REQUIRE_TYPE(#Name, T, on910B, on950)                                                                      \
    Issue(asctwin::Repeated<isSetMask>(#Name, asctwin::Op::op, asctwin::kFolded<config.Mode()>, dst, src, mask,        \
                                       repeats, params));                                                              \
  }                                                                                                                    \
  template <class T, bool isSetMask = true, const decltype(defaults)& config = defaults, class Repeats = uint8_t>      \
  ASCTWIN_INLINE void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint64_t mask, Repeats repeats,       \
                           const UnaryRepeatParams& params) {                                                          \
    Name<T, isSetMask, config>(dst, src, asctwin::Mask(mask), repeats, params);                                        \
  }

#define ASCTWIN_BINARY(Name, op, defaults, on910B, on950)      \
  ASCTWIN_BINARY_WITH_COUNT(Name, op, defaults, on910B, on950) \
  ASCTWIN_BINARY_WITH_MASK(Name, op, defaults, on910B, on950)

#define ASCTWIN_BINARY_WITH_COUNT(Name, op, defaults, on910B, on950)                                                   \
  template <class T, const decltype(defaults)& config = defaults>                                                      \
  ASCTWIN_INLINE void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,          \
                           const int32_t& count) {                                                                     \
    if constexpr (asctwin::HasComplexForm<T>(asctwin::Op::op)) {                                                       \
      asctwin::IssueComplex<asctwin::Op::op>(#Name, dst, src0, src1, count);                                           \
    } else {                                                                                                           \
      ASCTWIN_REQUIRE_TYPE(#Name, T, on910B, on950)                                                                    \
      Issue(asctwin::Contiguous(#Name, asctwin::Op::op, asctwin::kFolded<config.Mode()>, asctwin::Counted(count), dst, \
                                src0, src1));                                                                          \
    }                                                                                                                  \
  }

#define ASCTWIN_BINARY_WITH_MASK(Name, op, defaults, on910B, on950)                                                    \
  template <class T, bool isSetMask = true, const decltype(defaults)& config = defaults>                               \
  ASCTWIN_INLINE void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,          \
                           asctwin::Mask mask, uint32_t repeats, const BinaryRepeatParams& params) {                   \
    ASCTWIN_REQUIRE_TYPE(#Name, T, on910B, on950)                                                                      \
    Issue(asctwin::Repeated<isSetMask>(#Name, asctwin::Op::op, asctwin::kFolded<config.Mode()>, dst, src0, src1, mask, \
                                       repeats, params));                                                              \
  }                                                                                                                    \
  template <class T, bool isSetMask = true, const decltype(defaults)& config = defaults, class Repeats = uint8_t>      \
  ASCTWIN_INLINE void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,          \
                           uint64_t mask, Repeats repeats, const BinaryRepeatParams& params) {                         \
    Name<T, isSetMask, config>(dst, src0, src1, asctwin::Mask(mask), repeats, params);                                 \
  }

// With a count, the 910B also takes 32-bit integers. It still counts 16-bit lanes.
#define ASCTWIN_LOGIC(Name)                                                                                   \
  template <class T>                                                                                          \
  ASCTWIN_INLINE void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, \
                           const int32_t& count) {                                                            \
    ASCTWIN_REQUIRE_TYPE(#Name, T, kInts16 | kInts32, kInts)                                                  \
    using Lane = asctwin::LogicLane<T>;                                                                       \
    Issue(asctwin::Contiguous(#Name, asctwin::Op::Name, 0, asctwin::Counted(count),                           \
                              dst.template ReinterpretCast<Lane>(), src0.template ReinterpretCast<Lane>(),    \
                              src1.template ReinterpretCast<Lane>()));                                        \
  }                                                                                                           \
  ASCTWIN_BINARY_WITH_MASK(Name, Name, kExact, kInts16, kInts)

#define ASCTWIN_WITH_SCALAR(Name, op, on910B, on950)                                                                   \
  template <class T, bool isSetMask = true>                                                                            \
  ASCTWIN_INLINE void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const asctwin::ScalarOf<T>& scalar,   \
                           const int32_t& count) {                                                                     \
    if constexpr (asctwin::HasComplexForm<T>(asctwin::Op::op)) {                                                       \
      asctwin::IssueComplex<asctwin::Op::op>(#Name, dst, src, scalar, count);                                          \
    } else {                                                                                                           \
      ASCTWIN_REQUIRE_TYPE(#Name, T, on910B, on950)                                                                    \
      Issue(WithScalar(asctwin::Contiguous(#Name, asctwin::Op::op, 0, asctwin::Counted<isSetMask>(count), dst, src),   \
                       scalar));                                                                                       \
    }                                                                                                                  \
  }                                                                                                                    \
  template <class T, bool isSetMask = true>                                                                            \
  ASCTWIN_INLINE void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const asctwin::ScalarOf<T>& scalar,   \
                           asctwin::Mask mask, uint32_t repeats, const UnaryRepeatParams& params) {                    \
    ASCTWIN_REQUIRE_TYPE(#Name, T, on910B, on950)                                                                      \
    Issue(                                                                                                             \
        WithScalar(asctwin::Repeated<isSetMask>(#Name, asctwin::Op::op, 0, dst, src, mask, repeats, params), scalar)); \
  }                                                                                                                    \
  template <class T, bool isSetMask = true, class Repeats = uint8_t>                                                   \
  ASCTWIN_INLINE void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const asctwin::ScalarOf<T>& scalar,   \
                           uint64_t mask, Repeats repeats, const UnaryRepeatParams& params) {                          \
    Name<T, isSetMask>(dst, src, scalar, asctwin::Mask(mask), repeats, params);                                        \
  }

// On the 950 the scalar may also come first, or be the first element of a tensor.
#define ASCTWIN_WITH_ANY_SCALAR(Name, op, on910B, on950)                                                              \
  ASCTWIN_WITH_SCALAR(Name, op, on910B, on950)                                                                        \
  template <class = BinaryDefaultType, bool isSetMask = true, const BinaryConfig& config = DEFAULT_BINARY_CONFIG,     \
            class T, class First>                                                                                     \
  ASCTWIN_INLINE void Name(const LocalTensor<T>& dst, const First& src0, const LocalTensor<T>& src1, int32_t count) { \
    ASCTWIN_REQUIRE_TYPE(#Name " with the scalar first or in a tensor", T, kNone, on950)                              \
    Issue(asctwin::WithEitherScalar<config.scalarTensorIndex>(                                                        \
        asctwin::Contiguous(#Name, asctwin::Op::op, 0, asctwin::Counted(count), dst, src1), src0, src1));             \
  }                                                                                                                   \
  template <class = BinaryDefaultType, bool isSetMask = true, const BinaryConfig& config = DEFAULT_BINARY_CONFIG,     \
            class T, class First>                                                                                     \
  ASCTWIN_INLINE void Name(const LocalTensor<T>& dst, const First& src0, const LocalTensor<T>& src1,                  \
                           asctwin::Mask mask, uint32_t repeats, const UnaryRepeatParams& params) {                   \
    ASCTWIN_REQUIRE_TYPE(#Name " with the scalar first or in a tensor", T, kNone, on950)                              \
    Issue(asctwin::WithEitherScalar<config.scalarTensorIndex>(                                                        \
        asctwin::Repeated<isSetMask>(#Name, asctwin::Op::op, 0, dst, src1, mask, repeats, params), src0, src1));      \
  }

// The sources have another type than the destination, or may have. `results` are the destination's types.
#define ASCTWIN_BINARY_ACROSS_TYPES(Name, op, results, on910B, on950)                                         \
  template <class T, class U>                                                                                 \
  ASCTWIN_INLINE void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1, \
                           int32_t count) {                                                                   \
    ASCTWIN_REQUIRE_TYPE(#Name, U, on910B, on950)                                                             \
    ASCTWIN_REQUIRE_TYPE(#Name, T, results, results)                                                          \
    Issue(asctwin::Contiguous(#Name, asctwin::Op::op, 0, asctwin::Counted(count), dst, src0, src1));          \
  }                                                                                                           \
  template <class T, class U, bool isSetMask = true>                                                          \
  ASCTWIN_INLINE void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1, \
                           asctwin::Mask mask, uint32_t repeats, const BinaryRepeatParams& params) {          \
    ASCTWIN_REQUIRE_TYPE(#Name, U, on910B, on950)                                                             \
    ASCTWIN_REQUIRE_TYPE(#Name, T, results, results)                                                          \
    Issue(asctwin::Repeated<isSetMask>(#Name, asctwin::Op::op, 0, dst, src0, src1, mask, repeats, params));   \
  }

// clang-format off
ASCTWIN_UNARY(Abs,        Abs,        kExact,                    kFloats,        kFloats | kI8 | kI16 | kI32 | kI64)
ASCTWIN_UNARY(Neg,        Neg,        kExact,                    kNone,          kFloats | kI8 | kI16 | kI32 | kI64)
ASCTWIN_UNARY(Not,        Not,        kExact,                    kInts16,        kFloats | kInts)
ASCTWIN_UNARY(Relu,       Relu,       kExact,                    kFloats | kI32, kFloats | kI32 | kI64)
ASCTWIN_UNARY(Exp,        Exp,        DEFAULT_EXP_CONFIG,        kFloats,        kFloats)
ASCTWIN_UNARY(Ln,         Ln,         DEFAULT_LN_CONFIG,         kFloats,        kFloats)
ASCTWIN_UNARY(Sqrt,       Sqrt,       DEFAULT_SQRT_CONFIG,       kFloats,        kFloats)
ASCTWIN_UNARY(Rsqrt,      Rsqrt,      DEFAULT_RSQRT_CONFIG,      kFloats,        kFloats)
ASCTWIN_UNARY(Reciprocal, Reciprocal, DEFAULT_RECIPROCAL_CONFIG, kFloats,        kFloats | kInts64)

ASCTWIN_BINARY(Add,              Add,         kExact,             kFloats | kI16 | kI32, kNumbers)
ASCTWIN_BINARY(Sub,              Sub,         kExact,             kFloats | kI16 | kI32, kNumbers)
ASCTWIN_BINARY(Mul,              Mul,         kExact,             kFloats | kI16 | kI32, kNumbers & ~kInts8)
ASCTWIN_BINARY(Div,              Div,         DEFAULT_DIV_CONFIG, kFloats,               kNumbers & ~kInts8 & ~kBF16)
ASCTWIN_BINARY(Max,              Max,         kExact,             kFloats | kI16 | kI32, kNumbers)
ASCTWIN_BINARY(Min,              Min,         kExact,             kFloats | kI16 | kI32, kNumbers)
ASCTWIN_BINARY(AddRelu,          AddRelu,     kExact,             kFloats | kI16,        kFloats | kI16 | kInts64)
ASCTWIN_BINARY(SubRelu,          SubRelu,     kExact,             kFloats | kI16,        kFloats | kI16 | kInts64)
ASCTWIN_BINARY(AbsSub,           AbsSub,      kExact,             kNone,                 kFloats)
ASCTWIN_BINARY(Prelu,            LeakyRelu,   kExact,             kNone,                 kFloats)
ASCTWIN_BINARY(FusedMulAdd,      FusedMulAdd, kExact,             kFloats,               kFloats | kBF16 | kInts64)
ASCTWIN_BINARY(MulAddRelu,       MulAddRelu,  kExact,             kFloats,               kFloats | kInts64)
ASCTWIN_BINARY(FusedMulAddRelu,  MulAddRelu,  kExact,             kFloats,               kFloats | kInts64)

ASCTWIN_LOGIC(And)
ASCTWIN_LOGIC(Or)

ASCTWIN_WITH_ANY_SCALAR(Adds,   Add,        kFloats | kI16 | kI32, kNumbers)
ASCTWIN_WITH_ANY_SCALAR(Subs,   Sub,        kNone,                 kNumbers & ~kInts8)
ASCTWIN_WITH_ANY_SCALAR(Muls,   Mul,        kFloats | kI16 | kI32, kNumbers & ~kInts8)
ASCTWIN_WITH_ANY_SCALAR(Divs,   Div,        kNone,                 kFloats | kInts64)
ASCTWIN_WITH_ANY_SCALAR(Maxs,   Max,        kFloats | kI16 | kI32, kNumbers)
ASCTWIN_WITH_ANY_SCALAR(Mins,   Min,        kFloats | kI16 | kI32, kNumbers)
ASCTWIN_WITH_ANY_SCALAR(Ands,   And,        kNone,                 kInts16 | kInts64)
ASCTWIN_WITH_ANY_SCALAR(Ors,    Or,         kNone,                 kInts16 | kInts64)
ASCTWIN_WITH_SCALAR(LeakyRelu,  LeakyRelu,  kFloats,               kFloats)
ASCTWIN_WITH_SCALAR(ShiftLeft,  ShiftLeft,  kInts16 | kInts32,     kInts)
ASCTWIN_WITH_SCALAR(ShiftRight, ShiftRight, kInts16 | kInts32,     kInts)

ASCTWIN_BINARY_ACROSS_TYPES(MulAddDst,   MulAddDst, kFloats | kInts64,    kFloats,        kFloats | kInts64)
ASCTWIN_BINARY_ACROSS_TYPES(AddReluCast, AddRelu,   kFloats | kI8 | kI32, kFloats | kI16, kFloats | kI16 | kI64)
ASCTWIN_BINARY_ACROSS_TYPES(SubReluCast, SubRelu,   kFloats | kI8 | kI32, kFloats | kI16, kFloats | kI16 | kI64)
ASCTWIN_BINARY_ACROSS_TYPES(MulCast,     Mul,       kInts8 | kI32 | kF32, kF16,           kF16 | kI64)
// clang-format on

#define ASCTWIN_SHIFT_BY_TENSOR(Name)                                                                                \
  template <class T, class U>                                                                                        \
  ASCTWIN_INLINE void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<U>& distances,    \
                           int32_t count) {                                                                          \
    ASCTWIN_REQUIRE_TYPE(#Name " by a tensor", T, kNone, kInts)                                                      \
    static_assert(std::is_same_v<U, std::make_signed_t<T>>, #Name " takes signed distances of its elements' width"); \
    Issue(asctwin::Contiguous(#Name, asctwin::Op::Name, 0, asctwin::Counted(count), dst, src, distances));           \
  }

ASCTWIN_SHIFT_BY_TENSOR(ShiftLeft)
ASCTWIN_SHIFT_BY_TENSOR(ShiftRight)
#undef ASCTWIN_SHIFT_BY_TENSOR

template <class T, bool isSetMask = true>
ASCTWIN_INLINE void ShiftRight(const LocalTensor<T>& dst, const LocalTensor<T>& src, asctwin::ScalarOf<T> distance,
                               asctwin::Mask mask, uint32_t repeats, const UnaryRepeatParams& params, bool rounds) {
  ASCTWIN_REQUIRE_TYPE("ShiftRight", T, kInts16 | kInts32, kInts16 | kInts32)
  CheckLimits("ShiftRight", asctwin::Limit{"roundEn", rounds, 0, 0}.If(asctwin::kArchitecture.shiftsAnyDistance));
  const auto op = rounds && std::is_signed_v<T> ? asctwin::Op::ShiftRightRounded : asctwin::Op::ShiftRight;
  Issue(WithScalar(asctwin::Repeated<isSetMask>("ShiftRight", op, 0, dst, src, mask, repeats, params), distance));
}

template <class T, class U>
ASCTWIN_INLINE void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, asctwin::ScalarOf<U> scalar,
                         int32_t count) {
  ASCTWIN_REQUIRE_TYPE("Axpy", U, kFloats, kFloats | kBF16 | kInts64)
  Issue(WithScalar(asctwin::Contiguous("Axpy", asctwin::Op::MulAddDst, 0, asctwin::Counted(count), dst, src), scalar));
}
template <class T, class U, bool isSetMask = true>
ASCTWIN_INLINE void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, asctwin::ScalarOf<U> scalar,
                         asctwin::Mask mask, uint32_t repeats, const UnaryRepeatParams& params) {
  ASCTWIN_REQUIRE_TYPE("Axpy", U, kFloats, kFloats | kBF16)
  Issue(WithScalar(asctwin::Repeated<isSetMask>("Axpy", asctwin::Op::MulAddDst, 0, dst, src, mask, repeats, params),
                   scalar));
}

// Which pairs and modes a chip has is checked at the call, since the mode is not a constant.
template <class T, class U>
ASCTWIN_INLINE void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode mode, uint32_t count) {
  if constexpr (asctwin::kIsComplex<T> && asctwin::kIsComplex<U>)
    Cast(PartsOf(dst), PartsOf(src), mode, 2 * count);
  else
    Issue(
        asctwin::Contiguous("Cast", asctwin::Op::Cast, static_cast<uint8_t>(mode), asctwin::Counted(count), dst, src));
}
template <class T, class U, bool isSetMask = true>
ASCTWIN_INLINE void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode mode, asctwin::Mask mask,
                         uint32_t repeats, const UnaryRepeatParams& params) {
  Issue(asctwin::Repeated<isSetMask>("Cast", asctwin::Op::Cast, static_cast<uint8_t>(mode), dst, src, mask, repeats,
                                     params));
}
template <class T, RoundMode mode = RoundMode::CAST_RINT>
ASCTWIN_INLINE void Truncate(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
  ASCTWIN_REQUIRE_TYPE("Truncate", T, kNone, kFloats | kBF16)
  Cast(dst, src, mode, count);
}

// What a Cast from int32 to half multiplies by.
ASCTWIN_INLINE void SetDeqScale(half scale) { asctwin::SetDequantScale(scale); }

}  // namespace AscendC
