// Every row of vector_math.h, in every form and type, against its formula.
#include "formulas.h"

namespace kernel_test {
namespace {

enum class Operands { Tensors, ScalarSecond, ScalarCounted, ScalarFirst, Distance, FirstOfSrc1, InPlace };

void Check(const Meaning& meaning, Operands operands, Type dst, Type src, const Issuer& issue) {
  // Bitwise operations see floats as their bits.
  if (meaning.real == nullptr && IsFloat(src)) dst = src = src == Type::Float16 ? Type::UInt16 : Type::UInt32;
  Type wider = BitsOf(dst) > BitsOf(src) ? dst : src;
  // The 910B's sum of two int16 does not wrap on its way to int8.
  if (!kIs950 && src == Type::Int16 && dst == Type::Int8) wider = Type::Int32;
  Ub before;
  before.Fill(kDst, dst);
  before.Fill(kSrc0, src);
  before.Fill(kSrc1, src);
  ForEachCall(dst, src, [&](Call& call) {
    if (operands == Operands::Distance) call.scalar = RandomIn(0, BitsOf(src) + 1);
    if (operands == Operands::ScalarCounted) call.form = Form::Count;
    Ub expected = before;
    for (const Lane& lane : call.Active()) {
      const size_t at = call.Index(kDst, dst, lane);
      const Number old = before.Value(kDst, dst, at);
      Number a = operands == Operands::InPlace ? old : before.Value(kSrc0, src, call.Index(kSrc0, src, lane));
      Number b = Decode(src, call.scalar);
      if (operands == Operands::Tensors) b = before.Value(kSrc1, src, call.Index(kSrc1, src, lane));
      if (operands == Operands::FirstOfSrc1) b = before.Value(kSrc1, src, 0);
      if (operands == Operands::ScalarFirst) std::swap(a, b);
      const Number result = Evaluate(meaning, wider, a, b, old);
      expected.Set(kDst, dst, at, Encode(dst, wider == dst ? result : RoundTo(dst, result)));
    }
    ExpectUb(before, expected, call.Running(issue), dst, meaning.ulps);
  });
}

#define DST In<T>(kDst)
#define SRC0 In<U>(kSrc0)
#define SRC1 In<U>(kSrc1)
#define BOTH_FORMS(Api, params, ...) \
  [](const Call& c) { c.Counted() ? Api(__VA_ARGS__, c.count) : Api(__VA_ARGS__, c.Mask(), c.repeats, c.params()); }
#define ROW(Test, meaning, operands, on910B, on950, ...)                       \
  TEST(Elementwise, Test) {                                                    \
    ForTypes<on910B, on950>([]<class T>(T) {                                   \
      using U [[maybe_unused]] = T;                                            \
      Check(meaning, Operands::operands, kTypeOf<T>, kTypeOf<T>, __VA_ARGS__); \
    });                                                                        \
  }
#define UNARY(Api, meaning, on910B, on950) ROW(Api, meaning, Tensors, on910B, on950, BOTH_FORMS(Api, Unary, DST, SRC0))
#define BINARY(Api, meaning, on910B, on950) \
  ROW(Api, meaning, Tensors, on910B, on950, BOTH_FORMS(Api, Binary, DST, SRC0, SRC1))
#define SCALAR(Api, meaning, on910B, on950) \
  ROW(Api, meaning, ScalarSecond, on910B, on950, BOTH_FORMS(Api, Unary, DST, SRC0, c.Scalar<U>()))
#define SHIFT(Api, meaning) \
  ROW(Api, meaning, Distance, kInts16 | kInts32, kInts, BOTH_FORMS(Api, Unary, DST, SRC0, c.Scalar<U>()))

constexpr TypeSet kSigned = kFloats | kI8 | kI16 | kI32 | kI64;
constexpr TypeSet kBasic = kFloats | kI16 | kI32;

UNARY(Abs, kAbs, kFloats, kSigned)
UNARY(Not, kNot, kInts16, kFloats | kInts)
UNARY(Relu, kRelu, kFloats | kI32, kFloats | kI32 | kI64)
UNARY(Exp, kExp, kFloats, kFloats)
UNARY(Ln, kLn, kFloats, kFloats)
UNARY(Sqrt, kSqrt, kFloats, kFloats)
UNARY(Rsqrt, kRsqrt, kFloats, kFloats)
UNARY(Reciprocal, kReciprocal, kFloats, kFloats | kInts64)
BINARY(Add, kAdd, kBasic, kNumbers)
BINARY(Sub, kSub, kBasic, kNumbers)
BINARY(Mul, kMul, kBasic, kNumbers & ~kInts8)
BINARY(Div, kDiv, kFloats, kNumbers & ~kInts8 & ~kBF16)
BINARY(Max, kMax, kBasic, kNumbers)
BINARY(Min, kMin, kBasic, kNumbers)
BINARY(And, kAnd, kInts16, kInts)
BINARY(Or, kOr, kInts16, kInts)
BINARY(AddRelu, Rectified(kAdd), kFloats | kI16, kFloats | kI16 | kInts64)
BINARY(SubRelu, Rectified(kSub), kFloats | kI16, kFloats | kI16 | kInts64)
BINARY(FusedMulAdd, kScaleDst, kFloats, kFloats | kBF16 | kInts64)
BINARY(MulAddRelu, Rectified(kScaleDst), kFloats, kFloats | kInts64)
BINARY(FusedMulAddRelu, Rectified(kScaleDst), kFloats, kFloats | kInts64)
BINARY(MulAddDst, kAddToDst, kFloats, kFloats | kInts64)
SCALAR(Adds, kAdd, kBasic, kNumbers)
SCALAR(Muls, kMul, kBasic, kNumbers & ~kInts8)
SCALAR(Maxs, kMax, kBasic, kNumbers)
SCALAR(Mins, kMin, kBasic, kNumbers)
SCALAR(LeakyRelu, kLeaky, kFloats, kFloats)
SCALAR(Axpy, kAddToDst, kFloats, kFloats | kBF16)
SHIFT(ShiftLeft, kLeft)
SHIFT(ShiftRight, kRight)

ROW(ShiftRightRounds, kRightRounded, Distance, kI16 | kI32, kI16 | kI32, [](const Call& c) {
  if (!c.Counted()) return ShiftRight(DST, SRC0, c.Scalar<T>(), c.Mask(), c.repeats, c.Unary(), true);
  SetMaskCount();
  ShiftRight(DST, SRC0, c.Scalar<T>(), c.count, 1, {}, true);
})

ROW(DestinationMayBeTheSource, kMul, InPlace, kBasic, kBasic, [](const Call& c) {
  const UnaryRepeatParams same(c.blockStride[0], c.blockStride[0], c.repeatStride[0], c.repeatStride[0]);
  c.Counted() ? Muls(DST, DST, c.Scalar<T>(), c.count) : Muls(DST, DST, c.Scalar<T>(), c.Mask(), c.repeats, same);
})

ROW(TakesTheMaskThatTheCoreHolds, kAdd, Tensors, kBasic, kBasic, [](const Call& c) {
  if (c.Counted()) return Add(DST, SRC0, SRC1, c.count);
  if (c.form == Form::Leading) SetVectorMask<T>(c.count);
  if (c.form == Form::Bits) SetVectorMask<T>(c.bits[1], c.bits[0]);
  if (c.form == Form::Counter) SetVectorMask<T, MaskMode::COUNTER>(c.count);
  Add<T, false>(DST, SRC0, SRC1, MASK_PLACEHOLDER, c.repeats, c.Binary());
})

#define ACROSS(Api, meaning, To, From)                                                                   \
  TEST(Elementwise, Api##_##From##_to_##To) {                                                            \
    using T = To;                                                                                        \
    using U = From;                                                                                      \
    Check(meaning, Operands::Tensors, kTypeOf<T>, kTypeOf<U>, BOTH_FORMS(Api, Binary, DST, SRC0, SRC1)); \
  }

ACROSS(MulAddDst, kAddToDst, float, half)
ACROSS(AddReluCast, Rectified(kAdd), half, float)
ACROSS(AddReluCast, Rectified(kAdd), int8_t, half)
ACROSS(AddReluCast, Rectified(kAdd), int8_t, int16_t)
ACROSS(SubReluCast, Rectified(kSub), half, float)
ACROSS(SubReluCast, Rectified(kSub), int8_t, half)
ACROSS(SubReluCast, Rectified(kSub), int8_t, int16_t)
ACROSS(MulCast, kMul, int8_t, half)
ACROSS(MulCast, kMul, uint8_t, half)

TEST(Elementwise, AxpyWidens) {
  using T = float;
  using U = half;
  Check(kAddToDst, Operands::ScalarSecond, kTypeOf<T>, kTypeOf<U>, BOTH_FORMS(Axpy, Unary, DST, SRC0, c.Scalar<U>()));
}

#if __NPU_ARCH__ == 3510
UNARY(Neg, kNeg, kNone, kSigned)
BINARY(AbsSub, kAbsSub, kNone, kFloats)
BINARY(Prelu, kLeaky, kNone, kFloats)
SCALAR(Subs, kSub, kNone, kNumbers & ~kInts8)
SCALAR(Divs, kDiv, kNone, kFloats | kInts64)
SCALAR(Ands, kAnd, kNone, kInts16 | kInts64)
SCALAR(Ors, kOr, kNone, kInts16 | kInts64)
ACROSS(AddReluCast, Rectified(kAdd), int32_t, int64_t)
ACROSS(SubReluCast, Rectified(kSub), float, int64_t)
ACROSS(MulCast, kMul, int32_t, int64_t)
ROW(SubsWithScalarFirst, kSub, ScalarFirst, kNone, kBasic, BOTH_FORMS(Subs, Unary, DST, c.Scalar<T>(), SRC0))
ROW(DivsWithScalarFirst, kDiv, ScalarFirst, kNone, kFloats, BOTH_FORMS(Divs, Unary, DST, c.Scalar<T>(), SRC0))
ROW(AxpyOf64Bits, kAddToDst, ScalarCounted, kNone, kInts64,
    [](const Call& c) { Axpy(DST, SRC0, c.Scalar<T>(), c.count); })
ROW(SubsWithScalarInTensor, kSub, FirstOfSrc1, kNone, kBasic, BOTH_FORMS(Subs, Unary, DST, SRC0, SRC1))

TEST(Elementwise, ShiftsByATensor) {
  ForTypes<kNone, kInts>([]<class T>(T) {
    constexpr Type kType = kTypeOf<T>;
    constexpr int kCount = 300;
    Ub before;
    for (int i = 0; i < kCount; ++i) before.Set(kSrc1, kType, i, RandomIn(0, BitsOf(kType) + 1));
    Ub expected = before;
    for (int i = 0; i < kCount; ++i) {
      for (const auto& [region, meaning] : {std::pair(kDst, kLeft), {kExtra, kRight}}) {
        const Number result = Evaluate(meaning, kType, before.Value(kSrc0, kType, i), before.Value(kSrc1, kType, i), 0);
        expected.Set(region, kType, i, Encode(kType, result));
      }
    }
    ExpectUb(before, expected, [] {
      ShiftLeft(DST, In<T>(kSrc0), In<std::make_signed_t<T>>(kSrc1), kCount);
      ShiftRight(In<T>(kExtra), In<T>(kSrc0), In<std::make_signed_t<T>>(kSrc1), kCount);
    });
  });
}

TEST(Elementwise, FusedBFloat16ProductMayLeaveTheRangeOfFloat) {
  constexpr Type kType = Type::BFloat16;
  constexpr Number kCases[][4] = {{0x1p64, 0x1p64, -0x1p127, 0x1p127}, {-0x1p-100, 0x1p-100, 0, -0.0}};
  Ub before;
  Ub expected = before;
  for (int i = 0; i < 2; ++i) {
    for (Ub* ub : {&before, &expected}) {
      ub->Set(kSrc0, kType, i, Encode(kType, kCases[i][0]));
      ub->Set(kSrc1, kType, i, Encode(kType, kCases[i][2]));
      ub->Set(kDst, kType, i, Encode(kType, kCases[i][ub == &before ? 1 : 3]));
    }
  }
  ExpectUb(before, expected,
           [] { FusedMulAdd(In<bfloat16_t>(kDst), In<bfloat16_t>(kSrc0), In<bfloat16_t>(kSrc1), 2); });
}

constexpr DivConfig kExactDiv{DivAlgo::PRECISION_0ULP_FTZ_FALSE};
constexpr SqrtConfig kExactSqrt{SqrtAlgo::PRECISION_1ULP_FTZ_FALSE};
ROW(DivCanKeepSubnormals, Unflushed(kDiv), Tensors, kNone, kFloats, [](const Call& c) {
  c.Counted() ? Div<T, kExactDiv>(DST, SRC0, SRC1, c.count)
              : Div<T, true, kExactDiv>(DST, SRC0, SRC1, c.Mask(), c.repeats, c.Binary());
})
ROW(SqrtCanKeepSubnormals, Unflushed(kSqrt), Tensors, kNone, kFloats, [](const Call& c) {
  c.Counted() ? Sqrt<T, kExactSqrt>(DST, SRC0, c.count)
              : Sqrt<T, true, kExactSqrt>(DST, SRC0, c.Mask(), c.repeats, c.Unary());
})
#endif

TEST(Elementwise, NoLanesChangeNothing) {
  const Ub before;
  ExpectUb(before, before, [] {
    const uint64_t none[2] = {};
    Abs(In<float>(kDst), In<float>(kSrc0), 0);
    Abs(In<float>(kDst), In<float>(kSrc0), 64, 0, {});
    Abs(In<float>(kDst), In<float>(kSrc0), none, 2, {});
  });
}

TEST(Elementwise, CountRestoresTheFullMaskExceptOnThe950) {
  const Ub before;
  Ub expected = before;
  expected.Set(kSrc1, Type::Int16, 0, ~before.Get(kSrc0, Type::Int16, 0));
  for (int i = 0; i < (kIs950 ? 5 : 128); ++i) expected.Set(kDst, Type::Int16, i, ~before.Get(kSrc0, Type::Int16, i));
  ExpectUb(before, expected, [] {
    SetMaskCount();
    SetVectorMask<int16_t, MaskMode::COUNTER>(5);
    Not(In<int16_t>(kSrc1), In<int16_t>(kSrc0), 1);
    Not<int16_t, false>(In<int16_t>(kDst), In<int16_t>(kSrc0), MASK_PLACEHOLDER, 1, {});
  });
}

TEST(Elementwise, RepeatIsReadBeforeItIsWritten) {
  const Ub before;
  Ub expected = before;
  for (int i = 0; i < 128; ++i) expected.Set(kDst, Type::Int16, 16 + i, ~before.Get(kDst, Type::Int16, i));
  ExpectUb(before, expected, [] { Not(In<int16_t>(kDst)[16], In<int16_t>(kDst), 128); });
}

TEST(Elementwise, OperatorCoversItsDestination) {
  const Ub before;
  Ub expected = before;
  for (uint32_t i = 0; i < kRegionBytes / 4; ++i)
    expected.Set(kDst, Type::Int32, i, before.Get(kSrc0, Type::Int32, i) - before.Get(kSrc1, Type::Int32, i));
  ExpectUb(before, expected, [] { In<int32_t>(kDst) = In<int32_t>(kSrc0) - In<int32_t>(kSrc1); });
}

}  // namespace
}  // namespace kernel_test

#undef DST
#undef SRC0
#undef SRC1
