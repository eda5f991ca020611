// The common functions of the high-level API, and the loops of its row operations. All are on floats.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/vector_functions.cpp"
#include <hwy/foreach_target.h>

#include "simd/functions-inl.h"
#include "simd/functions.h"

HWY_BEFORE_NAMESPACE();
namespace asctwin::simd::HWY_NAMESPACE {
namespace {

using Tag = TagOf<float>;
using Floats = hn::Vec<Tag>;

// 2 sqrt(2 / pi), as Gelu is the approximation through tanh.
constexpr double kGeluSlope = 2 * std::numbers::sqrt2 * std::numbers::inv_sqrtpi;

// Adding 2^23 drops the fraction, with ties to even.
HWY_INLINE Floats NearestWhole(Floats x) {
  const Floats large = Splat<Floats>(0x1p23F);
  return hn::IfThenElse(hn::Abs(x) < large, hn::CopySign(hn::Abs(x) + large - large, x), x);
}

// A parabola stands in for the normal distribution.
HWY_INLINE Floats FasterGeluV2(Floats x) {
  const auto number = [](float value) HWY_ATTR { return Splat<Floats>(value); };
  const Floats gap = LessOrSecond(number(1.769F), hn::Abs(x) * number(0.7071F)) - number(1.769F);
  const Floats tail = number(0.1444F) * gap * gap;
  return x * hn::IfThenElse(x < number(-1e-12F), tail, number(1) - tail);
}

template <Op kOp, class V>
HWY_INLINE V Meaning(V a, V b) {
  // clang-format off
  if constexpr (kOp == Op::Ceil) return hn::CopySign(hn::Ceil(a), a);
  if constexpr (kOp == Op::Cos) return Sinusoid<true>(a);
  if constexpr (kOp == Op::Erf) return ErrorFunction(a);
  if constexpr (kOp == Op::FasterGelu) return a * Sigmoid(a * Splat<V>(1.702F));
  if constexpr (kOp == Op::FasterGeluV2) return FasterGeluV2(a);
  if constexpr (kOp == Op::Floor) return hn::CopySign(hn::Floor(a), a);
  if constexpr (kOp == Op::Frac) return a - hn::CopySign(hn::Trunc(a), a);
  if constexpr (kOp == Op::Gelu) return a * Sigmoid(a * Polynomial(a * a, kGeluSlope, kGeluSlope * 0.044715));
  if constexpr (kOp == Op::Round) return NearestWhole(a);
  if constexpr (kOp == Op::Sigmoid) return Sigmoid(a);
  if constexpr (kOp == Op::Sign) return hn::IfThenElseZero(hn::Abs(a) > Splat<V>(0), hn::CopySign(Splat<V>(1), a));
  if constexpr (kOp == Op::Silu) return a * Sigmoid(a);
  if constexpr (kOp == Op::Sin) return Sinusoid<false>(a);
  if constexpr (kOp == Op::Tanh) return HyperbolicTangent(a);
  if constexpr (kOp == Op::Trunc) return hn::CopySign(hn::Trunc(a), a);
  if constexpr (kOp == Op::Power) return Power(a, b);
  if constexpr (kOp == Op::Swish) return a * Sigmoid(a * b);
  // clang-format on
}

// A last, partial vector takes the same turn of the loop as the others, so that each function is compiled once.
template <Op kOp, class Working = float>
void Apply(void* destination, Source a, Source b, size_t count) {
  const hn::Rebind<float, TagOf<Working>> tag;
  constexpr size_t kCount = kLanes<Working>;
  auto* dst = static_cast<float*>(destination);
  Reader<float, kCount> first(a);
  Reader<float, kCount> second(TakesTwo(kOp) ? b : Source{});
  float tail[kCount];
  for (size_t done = 0; done < count; done += kCount) {
    const size_t rest = count - done;
    const bool whole = HWY_LIKELY(rest >= kCount);
    const auto x = hn::LoadU(tag, whole ? first.At(done) : first.Tail(done, rest));
    const auto y = TakesTwo(kOp) ? hn::LoadU(tag, whole ? second.At(done) : second.Tail(done, rest)) : x;
    hn::StoreU(Meaning<kOp>(x, y), tag, whole ? dst + done : tail);
    if (!whole) std::memcpy(dst + done, tail, rest * sizeof(float));
  }
}

Loop FunctionTable(Op op) {
  switch (op) {
    case Op::Ceil: return Apply<Op::Ceil>;
    case Op::Cos: return Apply<Op::Cos, double>;
    case Op::Erf: return Apply<Op::Erf>;
    case Op::FasterGelu: return Apply<Op::FasterGelu>;
    case Op::FasterGeluV2: return Apply<Op::FasterGeluV2>;
    case Op::Floor: return Apply<Op::Floor>;
    case Op::Frac: return Apply<Op::Frac>;
    case Op::Gelu: return Apply<Op::Gelu>;
    case Op::Round: return Apply<Op::Round>;
    case Op::Sigmoid: return Apply<Op::Sigmoid>;
    case Op::Sign: return Apply<Op::Sign>;
    case Op::Silu: return Apply<Op::Silu>;
    case Op::Sin: return Apply<Op::Sin, double>;
    case Op::Tanh: return Apply<Op::Tanh>;
    case Op::Trunc: return Apply<Op::Trunc>;
    case Op::Power: return Apply<Op::Power, double>;
    case Op::Swish: return Apply<Op::Swish>;
    default: return nullptr;
  }
}

// Calls total = step(total, vector) for each vector of the values. The last one is filled up with `neutral`.
template <class Step>
HWY_INLINE Floats Fold(const float* values, size_t count, float neutral, Step step) {
  Floats total = Splat<Floats>(neutral);
  size_t done = 0;
  for (; done + kLanes<float> <= count; done += kLanes<float>) total = step(total, hn::LoadU(Tag(), values + done));
  if (done == count) return total;
  float tail[kLanes<float>];
  hn::StoreU(Splat<Floats>(neutral), Tag(), tail);
  std::memcpy(tail, values + done, (count - done) * sizeof(float));
  return step(total, hn::LoadU(Tag(), tail));
}

// A NaN is passed on, as Max does.
float LargestFloat(const float* values, size_t count) {
  const Floats lanes = Fold(values, count, -INFINITY, [](Floats most, Floats x) HWY_ATTR { return Maximum(most, x); });
  return hn::AllTrue(Tag(), lanes == lanes) ? hn::GetLane(hn::MaxOfLanes(Tag(), lanes)) : NAN;
}

// Long rows are halved, which keeps the rounding errors of a sum from growing with their length.
template <bool kSquares>
float Sum(const float* values, size_t count) {
  if (constexpr size_t kShort = 16 * kLanes<float>; count > kShort) {
    const size_t half = (count / kShort + 1) / 2 * kShort;
    return Sum<kSquares>(values, half) + Sum<kSquares>(values + half, count - half);
  }
  const auto add = [](Floats sum, Floats x) HWY_ATTR { return kSquares ? hn::MulAdd(x, x, sum) : sum + x; };
  return hn::GetLane(hn::SumOfLanes(Tag(), Fold(values, count, 0, add)));
}

SoftMaxTotals SoftMaxRow(float* values, size_t used, size_t count) {
  const auto apply = [&](Op op, const float& operand) {
    FindElementwise(op, ElementType::Float32)(values, {values}, {&operand, true}, count);
  };
  const float max = LargestFloat(values, used);
  apply(Op::Sub, max);
  apply(Op::Exp, 0);
  const float sum = Sum<false>(values, used);
  apply(Op::Mul, 1 / sum);
  return {max, sum};
}

float SumOfSquaresRow(const float* values, size_t count) { return Sum<true>(values, count); }

}  // namespace
}  // namespace asctwin::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace asctwin::simd {

HWY_EXPORT(FunctionTable);
HWY_EXPORT(SoftMaxRow);
HWY_EXPORT(SumOfSquaresRow);

Loop FindVectorFunction(Op op) { return HWY_DYNAMIC_DISPATCH(FunctionTable)(op); }
SoftMaxTotals SoftMax(float* values, size_t used, size_t count) {
  return HWY_DYNAMIC_DISPATCH(SoftMaxRow)(values, used, count);
}
float SumOfSquares(const float* values, size_t count) { return HWY_DYNAMIC_DISPATCH(SumOfSquaresRow)(values, count); }

}  // namespace asctwin::simd
#endif
