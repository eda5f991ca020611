// Lane-by-lane arithmetic, logic, shifts and comparisons.
#include "machine.h"

namespace kernel_test::arithmetic {
namespace {

constexpr Meaning kXor{nullptr, WHOLE(a ^ b)};
constexpr Meaning kLog2{.real = REAL(log2l(a)), .flushes = true, .ulps = 1};
constexpr Meaning kLog10{.real = REAL(log10l(a)), .flushes = true, .ulps = 1};
// Unlike on tensors, zero is scaled too.
// The difference of integers wraps first.
constexpr Meaning kGap{kAbsSub.real, WHOLE(kAbs.whole(static_cast<int64_t>(a - b), 0, 0))};

enum class Second { Register, Scalar, Distances, Distance };
constexpr auto kMerging = MaskMergeMode::MERGING;

Property Lanewise(Lanes lanes, Meaning meaning, Second second, bool merges = false) {
  // Bitwise operations see their operands as bits.
  if (meaning.real == nullptr && IsFloat(lanes.type)) lanes = UnsignedLanes(lanes.Size());
  const auto loop = [=](const Machine& before, Machine& after) {
    after.Fill(kDst, lanes, [&](uint32_t i) {
      if (!before.Active(lanes, i)) return merges ? before.Get(kDst, lanes, i) : 0;
      const Number b = second == Second::Scalar     ? Decode(lanes.type, before.scalar)
                       : second == Second::Distance ? before.stride
                                                    : before.Value(kSrc1, lanes, i);
      return Encode(lanes.type,
                    Evaluate(meaning, lanes.type, before.Value(kSrc0, lanes, i), b, before.Value(kDst, lanes, i)));
    });
  };
  const auto prepare = [=](Machine& machine) {
    // A scalar distance has 16 bits, whatever the elements have.
    machine.stride = RandomIn(0, BitsOf(lanes.type) + 1) + (RandomIn(0, 3) == 0 ? 256 : 0);
    if (second == Second::Distances)
      machine.Fill(kSrc1, lanes, [&](uint32_t i) { return RandomIn(0, i % 8 == 0 ? 127 : BitsOf(lanes.type) + 1); });
  };
  return {lanes, loop, prepare, lanes, meaning.ulps};
}

template <class R>
using Distances =
    std::conditional_t<R::REG_NUM == 2, Pair<int64_t>, RegTensor<std::make_signed_t<typename R::ActualT>>>;

#define ROW(Name, meaning, second, set, ...) \
  PROPERTY(Arithmetic, Name, set, Lanewise(lanes, meaning, Second::second), __VA_ARGS__)
#define UNARY(Api, meaning, set) ROW(Api, meaning, Register, set, Reg::Api(DST, SRC0, MASK))
#define BINARY(Api, meaning, set) ROW(Api, meaning, Register, set, Reg::Api(DST, SRC0, SRC1, MASK))
#define WITH_SCALAR(Api, meaning, set) ROW(Api, meaning, Scalar, set, Reg::Api(DST, SRC0, SCALAR, MASK))
#define SHIFTS(Api, meaning)                                                                                 \
  ROW(Api, meaning, Distances, kInts | kI64Pair, Reg::Api(DST, SRC0, m.Register<Distances<R>>(kSrc1), MASK)) \
  ROW(Api##s, meaning, Distance, kInts | kU64Pair, Reg::Api##s(DST, SRC0, static_cast<int16_t>(m.stride), MASK))

constexpr TypeSet kSigned = kFloats | kI8 | kI16 | kI32 | kI64;
constexpr TypeSet kMultiplied = kNumbers & ~kInts8;

UNARY(Abs, kAbs, kSigned | kI64Pair)
UNARY(Neg, kNeg, kSigned)
UNARY(Relu, kRelu, kFloats | kI32 | kI64)
UNARY(Not, kNot, kFloats | kInts)
UNARY(Exp, kExp, kFloats)
UNARY(Ln, kLn, kFloats)
UNARY(Log, kLn, kFloats)
UNARY(Log2, kLog2, kFloats)
UNARY(Log10, kLog10, kFloats)
UNARY(Sqrt, kSqrt, kFloats)
BINARY(Add, kAdd, kNumbers | kI64Pair)
BINARY(Sub, kSub, kNumbers)
BINARY(Mul, kMul, kMultiplied)
BINARY(Div, kDiv, (kMultiplied & ~kBF16) | kU64Pair)
BINARY(Max, kMax, kNumbers)
BINARY(Min, kMin, kNumbers)
BINARY(And, kAnd, kInts | kBool)
BINARY(Or, kOr, kInts)
BINARY(Xor, kXor, kInts | kU64Pair)
BINARY(Prelu, kLeaky, kFloats)
BINARY(AbsSub, kGap, kFloats | kI64)
BINARY(MulAddDst, kAddToDst, kMultiplied | kI64Pair)
BINARY(MulDstAdd, kScaleDst, kFloats | kBF16)
WITH_SCALAR(Adds, kAdd, kNumbers | kU64Pair)
WITH_SCALAR(Muls, kMul, kMultiplied & ~kBF16)
WITH_SCALAR(Maxs, kMax, kNumbers)
WITH_SCALAR(Mins, kMin, kNumbers)
WITH_SCALAR(LeakyRelu, kLeaky, kFloats)
WITH_SCALAR(Axpy, kAddToDst, kFloats | kInts64)
SHIFTS(ShiftLeft, kLeft)
SHIFTS(ShiftRight, kRight)

BINARY(Mula, kAddToDst, kF32)
BINARY(FusedMulDstAdd, kScaleDst, kF32)
BINARY(FusedAbsSub, kAbsSub, kF16)

PROPERTY(Arithmetic, AddMerges, kEachWidth | kI64Pair, Lanewise(lanes, kAdd, Second::Register, true),
         Reg::Add<T, kMerging>(DST, SRC0, SRC1, MASK))
PROPERTY(Arithmetic, MaxMerges, kF32, Lanewise(lanes, kMax, Second::Register, true),
         Reg::Max<T, kMerging>(DST, SRC0, SRC1, MASK))

#define ALGORITHM(Api, algorithm, meaning, set, ...)                                \
  constexpr Reg::Api##SpecificMode k##Api##algorithm{.algo = Api##Algo::algorithm}; \
  ROW(Api##_##algorithm, meaning, Register, set, Reg::Api<T, &k##Api##algorithm>(DST, __VA_ARGS__, MASK))
#define BOTH_PRECISIONS(Api, meaning, ...)                               \
  ALGORITHM(Api, PRECISION_1ULP_FTZ_TRUE, meaning, kFloats, __VA_ARGS__) \
  ALGORITHM(Api, PRECISION_1ULP_FTZ_FALSE, Unflushed(meaning), kFloats, __VA_ARGS__)

BOTH_PRECISIONS(Exp, kExp, SRC0)
BOTH_PRECISIONS(Ln, kLn, SRC0)
BOTH_PRECISIONS(Log, kLn, SRC0)
BOTH_PRECISIONS(Log2, kLog2, SRC0)
BOTH_PRECISIONS(Log10, kLog10, SRC0)
BOTH_PRECISIONS(Sqrt, kSqrt, SRC0)
BOTH_PRECISIONS(Div, kDiv, SRC0, SRC1)
ALGORITHM(Sqrt, FAST_INVERSE, Unflushed(kSqrt), kF32, SRC0)
ALGORITHM(Sqrt, PRECISION_0ULP_FTZ_FALSE, Unflushed(kSqrt), kF32, SRC0)
ALGORITHM(Div, DIFF_COMPENSATION, kDiv, kF32, SRC0, SRC1)
ALGORITHM(Div, PRECISION_0ULP_FTZ_TRUE, kDiv, kF32, SRC0, SRC1)
ALGORITHM(Div, PRECISION_0ULP_FTZ_FALSE, Unflushed(kDiv), kF32, SRC0, SRC1)

constexpr Reg::DivSpecificMode kPreciseDiv{.precisionMode = true};
PROPERTY(Arithmetic, DivInPrecisionMode, kF32, Lanewise(lanes, kDiv, Second::Register),
         Reg::Div<T, &kPreciseDiv>(DST, SRC0, SRC1, MASK))
// This stands for FAST_INVERSE, which only float has.
constexpr Reg::SqrtSpecificMode kPreciseSqrt{.precisionMode = true};
ROW(SqrtInPrecisionMode, lanes.type == Type::Float32 ? Unflushed(kSqrt) : kSqrt, Register, kFloats,
    Reg::Sqrt<T, &kPreciseSqrt>(DST, SRC0, MASK))

Property WideProduct(Lanes lanes) {
  return {lanes, [=](const Machine& before, Machine& after) {
            for (uint32_t i = 0; i < lanes.Count(); ++i) {
              const Wide product = Wide(before.Value(kSrc0, lanes, i)) * Wide(before.Value(kSrc1, lanes, i));
              after.Set(kDst, lanes, i, before.Active(lanes, i) ? product : 0);
              after.Set(kExtra, lanes, i, before.Active(lanes, i) ? product >> 32 : 0);
            }
          }};
}
PROPERTY(Arithmetic, Mull, kInts32, WideProduct(lanes), Reg::Mull(DST, EXTRA, SRC0, SRC1, MASK))

// In a difference, a set carry means that nothing is borrowed.
Property Carrying(int sign, bool takesCarry) {
  const Lanes lanes{Type::UInt32};
  return {lanes, [=](const Machine& before, Machine& after) {
            const auto exact = [&](uint32_t i) {
              const int carried = takesCarry && before.Bit(kSrc0, 4 * i) == (sign > 0) ? 1 : 0;
              return int64_t(before.Get(kSrc0, lanes, i)) + sign * int64_t(before.Get(kSrc1, lanes, i) + carried);
            };
            after.Fill(kDst, lanes, [&](uint32_t i) { return before.Active(lanes, i) ? exact(i) : 0; });
            after.FillMask(kDst, lanes, [&](uint32_t i) {
              return before.Active(lanes, i) && (sign > 0 ? exact(i) > UINT32_MAX : exact(i) >= 0);
            });
          }};
}
#define CARRY_OUT(Api, sign, set) \
  PROPERTY(Carry, Api, set, Carrying(sign, false), Reg::Api(m.Mask(kDst), DST, SRC0, SRC1, MASK))
#define CARRY_THROUGH(Api, sign, set) \
  PROPERTY(Carry, Api, set, Carrying(sign, true), Reg::Api(m.Mask(kDst), DST, SRC0, SRC1, m.Mask(kSrc0), MASK))
CARRY_OUT(Add, 1, kInts32)
CARRY_OUT(Sub, -1, kInts32)
CARRY_OUT(AddCarryOut, 1, kU32)
CARRY_OUT(SubCarryOut, -1, kU32)
CARRY_THROUGH(AddC, 1, kInts32)
CARRY_THROUGH(SubC, -1, kInts32)
CARRY_THROUGH(AddCarryOuts, 1, kU32)
CARRY_THROUGH(SubCarryOuts, -1, kU32)

Property Comparing(Lanes lanes, bool (*holds)(Number, Number), Second second) {
  const auto loop = [=](const Machine& before, Machine& after) {
    after.FillMask(kDst, lanes, [&](uint32_t i) {
      const Number b = second == Second::Scalar ? Decode(lanes.type, before.scalar) : before.Value(kSrc1, lanes, i);
      return before.Active(lanes, i) && holds(before.Value(kSrc0, lanes, i), b);
    });
  };
  const auto addTies = [=](Machine& machine) {
    for (uint32_t i = 0; i < lanes.Count(); i += RandomIn(1, 8))
      machine.Set(kSrc0, lanes, i, second == Second::Scalar ? machine.scalar : machine.Get(kSrc1, lanes, i));
  };
  return {lanes, loop, addTies};
}
#define COMPARISON(Api, second, operand, mode, symbol, set)                           \
  PROPERTY(Api, mode, set,                                                            \
           Comparing(                                                                 \
               lanes, [](Number a, Number b) { return a symbol b; }, Second::second), \
           Reg::Api<T, CMPMODE::mode>(m.Mask(kDst), SRC0, operand, MASK))
#define COMPARISONS(mode, symbol, withRegister, withScalar)       \
  COMPARISON(Compare, Register, SRC1, mode, symbol, withRegister) \
  COMPARISON(Compares, Scalar, SCALAR, mode, symbol, withScalar)
COMPARISONS(LT, <, kNumbers | kPairs, kFloats)
COMPARISONS(GT, >, kNumbers, kFloats | kU64Pair)
COMPARISONS(LE, <=, kNumbers, kFloats)
COMPARISONS(GE, >=, kNumbers, kNumbers)
COMPARISONS(EQ, ==, kNumbers, kFloats)
COMPARISONS(NE, !=, kNumbers, kFloats)
COMPARISON(CompareScalar, Scalar, SCALAR, LT, <, kI32)

Property Counting(Lanes lanes, bool downwards) {
  const auto loop = [=](const Machine& before, Machine& after) {
    after.Fill(kDst, lanes, [&](uint32_t i) {
      const Number first = Decode(lanes.type, before.scalar);
      return Encode(lanes.type, Evaluate(kAdd, lanes.type, first, downwards ? lanes.Count() - 1 - i : i, 0));
    });
  };
  return {lanes, loop, nullptr, lanes};
}
PROPERTY(Arange, Increases, kSigned | kI64Pair, Counting(lanes, false), Reg::Arange(DST, SCALAR))
PROPERTY(Arange, Decreases, kSigned | kI64Pair, Counting(lanes, true),
         Reg::Arange<T, Reg::IndexOrder::DECREASE_ORDER>(DST, SCALAR))

}  // namespace
}  // namespace kernel_test::arithmetic
