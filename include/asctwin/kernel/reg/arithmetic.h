// Lane-by-lane arithmetic, logic and comparisons on registers. Each row names an API, its operation and its types.
#pragma once

#include "asctwin/kernel/reg/masks.h"

namespace asctwin::lanes {

constexpr bool Merges(MaskMergeMode mode) { return mode == MaskMergeMode::MERGING; }
template <class SpecificMode>
constexpr bool Merges(const SpecificMode* mode) {
  return Merges(mode->mrgMode);
}

template <class T>
constexpr uint8_t SubnormalsIn(MaskMergeMode) {
  return 0;
}
template <class T, class SpecificMode>
constexpr uint8_t SubnormalsIn(const SpecificMode* mode) {
  bool kept = mode->algo >= decltype(mode->algo)::PRECISION_1ULP_FTZ_FALSE;
  if constexpr (std::is_same_v<SpecificMode, AscendC::Reg::SqrtSpecificMode> && std::is_same_v<T, float>)
    kept |= mode->precisionMode || mode->algo == AscendC::SqrtAlgo::FAST_INVERSE;
  return kept ? kKeepSubnormals : 0;
}

constexpr bool CanMerge(Op op) { return op == Op::Add || op == Op::Max || op == Op::Min; }

// The element types that have this algorithm.
constexpr TypeSet TypesOfMode(const void*) { return types::kAny; }
constexpr TypeSet TypesOfMode(MaskMergeMode) { return types::kAny; }
constexpr TypeSet TypesOfMode(const AscendC::Reg::DivSpecificMode* mode) {
  using Algo = AscendC::DivAlgo;
  if (mode->algo == Algo::INTRINSIC || mode->algo == Algo::PRECISION_1ULP_FTZ_TRUE) return types::kAny;
  return mode->algo == Algo::PRECISION_1ULP_FTZ_FALSE ? types::kFloats : types::kF32;
}
constexpr TypeSet TypesOfMode(const AscendC::Reg::SqrtSpecificMode* mode) {
  using Algo = AscendC::SqrtAlgo;
  return mode->algo == Algo::FAST_INVERSE || mode->algo == Algo::PRECISION_0ULP_FTZ_FALSE ? types::kF32 : types::kAny;
}

template <Op op, class U>
ASCTWIN_INLINE void ShiftBy(const char* api, U& dst, const U& src, int16_t distance, const Predicate& mask) {
  if constexpr (kCheckedBuild) CheckLimits(api, Limit{"the distance", distance});
  // A distance can be too long for an 8-bit element, and must not wrap into a short one.
  Lanewise<op>(dst, src, Scalar{static_cast<uint64_t>(distance) < 64 ? static_cast<uint64_t>(distance) : 64}, mask);
}

template <Comparison mode, class U, class B>
ASCTWIN_INLINE Predicate CompareWhole(const U& a, const B& b, const Predicate& mask) {
  using T = typename U::ActualT;
  if constexpr (U::REG_NUM == 1) {
    return Compare<mode, T>(Whole<0>(a), Whole<0>(b), mask);
  } else {
    return Moved<kUnzip, kLaneBytesOf<U>>(Compare<mode, T>(Whole<0>(a), Whole<0>(b), MaskOfHalf<0, U>(mask)),
                                          Compare<mode, T>(Whole<1>(a), Whole<1>(b), MaskOfHalf<1, U>(mask)));
  }
}

// dst = a + b + carry, or a + ~b + carry, which is how a difference carries.
template <bool kSubtracts, class U>
ASCTWIN_INLINE void AddWithCarry(Predicate& carryOut, U& dst, const U& a, const U& b, const Predicate& carry,
                                 const Predicate& mask) {
  ASCTWIN_REQUIRE_TYPE("arithmetic with a carry", typename U::ActualT, kNone, kInts32)
  Register partial;
  Register sum;
  Compute<Op::Xor, uint32_t>(partial, b.reg[0], Scalar{kSubtracts ? ~0U : 0});
  Compute<Op::Add, uint32_t>(partial, partial, a.reg[0], mask);
  Compute<Op::Copy, uint32_t>(sum, Scalar{1}, Scalar{1}, carry);
  Compute<Op::Add, uint32_t>(sum, sum, partial, mask);
  carryOut = Combine<Op::Or>(Compare<Comparison::Less, uint32_t>(partial, a.reg[0], mask),
                             Compare<Comparison::Less, uint32_t>(sum, partial, mask), kAllLanes);
  dst.reg[0] = sum;
}

}  // namespace asctwin::lanes

namespace AscendC::Reg {

#define ASCTWIN_REG_RULES(Name, types, canMerge)                                                        \
  ASCTWIN_REQUIRE_TYPE("Reg::" #Name, typename U::ActualT, kNone, types)                                \
  using namespace asctwin::lanes;                                                                       \
  static_assert(kStatesItsType<T, U>, "Reg::" #Name ": the stated type must be that of the registers"); \
  static_assert((canMerge) || !Merges(mode), "Reg::" #Name " only takes MaskMergeMode::ZEROING");       \
  static_assert(Holds<U>(TypesOfMode(mode)), "Reg::" #Name " does not have this algorithm for this element type");
#define ASCTWIN_LANEWISE(op, a, b) \
  Lanewise<asctwin::Op::op, Merges(mode), SubnormalsIn<typename U::ActualT>(mode)>(dst, a, b, mask);

#define ASCTWIN_REG_UNARY(Name, op, types)                                                                  \
  template <class T = DefaultType, auto mode = MaskMergeMode::ZEROING, class U, asctwin::IfRegister<U> = 0> \
  ASCTWIN_INLINE void Name(U& dst, const U& src, const MaskReg& mask) {                                     \
    ASCTWIN_REG_RULES(Name, types, false)                                                                   \
    ASCTWIN_LANEWISE(op, src, src)                                                                          \
  }
#define ASCTWIN_REG_BINARY(Name, op, types)                                                                 \
  template <class T = DefaultType, auto mode = MaskMergeMode::ZEROING, class U, asctwin::IfRegister<U> = 0> \
  ASCTWIN_INLINE void Name(U& dst, const U& src0, const U& src1, const MaskReg& mask) {                     \
    ASCTWIN_REG_RULES(Name, types, CanMerge(asctwin::Op::op))                                               \
    ASCTWIN_LANEWISE(op, src0, src1)                                                                        \
  }
#define ASCTWIN_REG_WITH_SCALAR(Name, op, types)                                                              \
  template <class T = DefaultType, class = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, class U, \
            class Value, asctwin::IfRegister<U> = 0>                                                          \
  ASCTWIN_INLINE void Name(U& dst, const U& src, Value scalar, const MaskReg& mask) {                         \
    ASCTWIN_REG_RULES(Name, types, false)                                                                     \
    ASCTWIN_LANEWISE(op, src, ScalarAs<typename U::ActualT>(scalar))                                          \
  }
// By a register of distances, and with an s by one distance. That converts to its type if the call states one.
#define ASCTWIN_REG_SHIFTS(Name)                                                                                       \
  template <class T = DefaultType, class = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, class U, class V, \
            asctwin::IfRegister<V> = 0>                                                                                \
  ASCTWIN_INLINE void Name(U& dst, const U& src, const V& distances, const MaskReg& mask) {                            \
    ASCTWIN_REG_RULES(Name, kInts, false)                                                                              \
    static_assert(sizeof(typename U::ActualT) == sizeof(typename V::ActualT) && std::is_signed_v<typename V::ActualT>, \
                  "Reg::" #Name ": the distances must be signed, and as wide as the values");                          \
    ASCTWIN_LANEWISE(Name, src, distances)                                                                             \
  }                                                                                                                    \
  template <class T = DefaultType, class Stated = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, class U,   \
            class Value, asctwin::IfRegister<U> = 0>                                                                   \
  ASCTWIN_INLINE void Name##s(U& dst, const U& src, Value distance, const MaskReg& mask) {                             \
    ASCTWIN_REG_RULES(Name##s, kInts, false)                                                                           \
    static_assert(std::is_same_v<std::conditional_t<std::is_same_v<Stated, DefaultType>, Value, Stated>, int16_t>,     \
                  "Reg::" #Name "s: the distance must be an int16_t");                                                 \
    ShiftBy<asctwin::Op::Name>(#Name "s", dst, src, static_cast<int16_t>(distance), mask);                             \
  }

// clang-format off
ASCTWIN_REG_UNARY(Abs, Abs, kFloats | kI8 | kI16 | kI32 | kI64)
ASCTWIN_REG_UNARY(Neg, Neg, kFloats | kI8 | kI16 | kI32 | kI64)
ASCTWIN_REG_UNARY(Relu, Relu, kFloats | kI32 | kI64)
ASCTWIN_REG_UNARY(Not, Not, kFloats | kInts)
ASCTWIN_REG_UNARY(Exp, Exp, kFloats)
ASCTWIN_REG_UNARY(Ln, Ln, kFloats)
ASCTWIN_REG_UNARY(Log, Ln, kFloats)
ASCTWIN_REG_UNARY(Log2, Log2, kFloats)
ASCTWIN_REG_UNARY(Log10, Log10, kFloats)
ASCTWIN_REG_UNARY(Sqrt, Sqrt, kFloats)

ASCTWIN_REG_BINARY(Add, Add, kNumbers)
ASCTWIN_REG_BINARY(Sub, Sub, kNumbers)
ASCTWIN_REG_BINARY(Mul, Mul, kNumbers & ~kInts8)
ASCTWIN_REG_BINARY(Div, Div, kNumbers & ~kInts8 & ~kBF16)
ASCTWIN_REG_BINARY(Max, Max, kNumbers)
ASCTWIN_REG_BINARY(Min, Min, kNumbers)
ASCTWIN_REG_BINARY(And, And, kInts | kBool)
ASCTWIN_REG_BINARY(Or, Or, kInts | kBool)
ASCTWIN_REG_BINARY(Xor, Xor, kInts | kBool)
ASCTWIN_REG_BINARY(Prelu, LeakyRelu, kFloats)
ASCTWIN_REG_BINARY(AbsSub, AbsSub, kFloats | kI64)
ASCTWIN_REG_BINARY(MulAddDst, MulAddDst, kNumbers & ~kInts8)
ASCTWIN_REG_BINARY(MulDstAdd, FusedMulAdd, kFloats | kBF16)
ASCTWIN_REG_SHIFTS(ShiftLeft)
ASCTWIN_REG_SHIFTS(ShiftRight)

ASCTWIN_REG_WITH_SCALAR(Adds, Add, kNumbers)
ASCTWIN_REG_WITH_SCALAR(Muls, Mul, kNumbers & ~kInts8 & ~kBF16)
ASCTWIN_REG_WITH_SCALAR(Maxs, Max, kNumbers)
ASCTWIN_REG_WITH_SCALAR(Mins, Min, kNumbers)
ASCTWIN_REG_WITH_SCALAR(LeakyRelu, LeakyRelu, kFloats)
ASCTWIN_REG_WITH_SCALAR(Axpy, MulAddDst, kFloats | kInts64)
// clang-format on

#undef ASCTWIN_REG_RULES
#undef ASCTWIN_LANEWISE
#undef ASCTWIN_REG_UNARY
#undef ASCTWIN_REG_BINARY
#undef ASCTWIN_REG_WITH_SCALAR
#undef ASCTWIN_REG_SHIFTS

template <class = DefaultType, class U>
ASCTWIN_INLINE void Mull(U& low, U& high, const U& src0, const U& src1, const MaskReg& mask) {
  ASCTWIN_REQUIRE_TYPE("Reg::Mull", typename U::ActualT, kNone, kInts32)
  U upper;
  asctwin::lanes::Lanewise<asctwin::Op::MulHigh>(upper, src0, src1, mask);
  Mul(low, src0, src1, mask);
  high = upper;
}

template <class = DefaultType, class U>
ASCTWIN_INLINE void AddC(MaskReg& carry, U& dst, const U& src0, const U& src1, const MaskReg& carrySrc,
                         const MaskReg& mask) {
  asctwin::lanes::AddWithCarry<false>(carry, dst, src0, src1, carrySrc, mask);
}
template <class = DefaultType, class U>
ASCTWIN_INLINE void SubC(MaskReg& carry, U& dst, const U& src0, const U& src1, const MaskReg& carrySrc,
                         const MaskReg& mask) {
  asctwin::lanes::AddWithCarry<true>(carry, dst, src0, src1, carrySrc, mask);
}
template <class = DefaultType, class U>
ASCTWIN_INLINE void Add(MaskReg& carry, U& dst, const U& src0, const U& src1, const MaskReg& mask) {
  AddC(carry, dst, src0, src1, asctwin::lanes::kNoLanes, mask);
}
template <class = DefaultType, class U>
ASCTWIN_INLINE void Sub(MaskReg& carry, U& dst, const U& src0, const U& src1, const MaskReg& mask) {
  SubC(carry, dst, src0, src1, asctwin::lanes::kAllLanes, mask);
}

template <class = DefaultType, CMPMODE mode = CMPMODE::EQ, class U>
ASCTWIN_INLINE void Compare(MaskReg& dst, const U& src0, const U& src1, const MaskReg& mask) {
  ASCTWIN_REQUIRE_TYPE("Reg::Compare", typename U::ActualT, kNone, kNumbers)
  dst = asctwin::lanes::CompareWhole<static_cast<asctwin::Comparison>(mode)>(src0, src1, mask);
}
template <class = DefaultType, CMPMODE mode = CMPMODE::EQ, class U, class Value>
ASCTWIN_INLINE void Compares(MaskReg& dst, const U& src, Value scalar, const MaskReg& mask) {
  ASCTWIN_REQUIRE_TYPE("Reg::Compares", typename U::ActualT, kNone, kNumbers)
  using namespace asctwin::lanes;
  dst = CompareWhole<static_cast<asctwin::Comparison>(mode)>(src, ScalarAs<typename U::ActualT>(scalar), mask);
}

template <class = DefaultType, IndexOrder order = IndexOrder::INCREASE_ORDER, class Value, class U>
ASCTWIN_INLINE void Arange(U& dst, Value first) {
  using T = typename U::ActualT;
  ASCTWIN_REQUIRE_TYPE("Reg::Arange", T, kNone, kFloats | kI8 | kI16 | kI32 | kI64)
  using namespace asctwin::lanes;
  constexpr bool kDownwards = order == IndexOrder::DECREASE_ORDER;
  if constexpr (U::REG_NUM == 1)
    Compute<asctwin::Op::Add, T>(dst.reg[0], kLaneNumbers<T, kDownwards>, ScalarAs<T>(first));
  else
    Lanewise<asctwin::Op::Add>(dst, U{kLaneNumbers<uint32_t, kDownwards>, kZeros}, ScalarAs<T>(first));
}

ASCTWIN_FORMER_NAME(Mula, MulAddDst, 1)
ASCTWIN_FORMER_NAME(FusedMulDstAdd, MulDstAdd, 1)
ASCTWIN_FORMER_NAME(FusedAbsSub, AbsSub, 1)
ASCTWIN_FORMER_NAME(AddCarryOuts, AddC, 1)
ASCTWIN_FORMER_NAME(SubCarryOuts, SubC, 1)
ASCTWIN_FORMER_NAME(AddCarryOut, Add, 1)
ASCTWIN_FORMER_NAME(SubCarryOut, Sub, 1)

template <class T = DefaultType, CMPMODE mode = CMPMODE::EQ, class U, class Value>
ASCTWIN_INLINE void CompareScalar(MaskReg& dst, const U& src, Value scalar, const MaskReg& mask) {
  Compares<T, mode>(dst, src, scalar, mask);
}

}  // namespace AscendC::Reg
