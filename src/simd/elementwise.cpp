// The meaning of each elementwise operation, and the one loop that applies it.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/elementwise.cpp"
#include <hwy/foreach_target.h>

#include <array>
#include <limits>

#include "simd/functions.h"
#include "simd/math-inl.h"
#include "simd/shortcuts-inl.h"

HWY_BEFORE_NAMESPACE();
namespace asctwin::simd::HWY_NAMESPACE {
namespace {

template <class V>
HWY_INLINE V Rectified(V value) {
  return Maximum(value, Splat<V>(0));
}

template <class V>
HWY_INLINE auto HasSignBit(V value) {
  return hn::RebindMask(hn::DFromV<V>(), AsInts(value) < hn::Zero(SignedTag<V>()));
}

// What a T would hold of these lanes.
template <class T, class V>
HWY_INLINE V RoundedTo(V value) {
  T stored[kLanes<T>];
  StoreLanes(value, stored);
  return LoadLanes(hn::DFromV<V>(), stored);
}

// Shifting by the whole width or more leaves only the sign. A negative distance counts as a huge one.
template <bool kLeft, class V>
HWY_INLINE V Shifted(V value, V distance) {
  using T = hn::TFromV<V>;
  using Unsigned = std::make_unsigned_t<T>;
  const UnsignedTag<V> tag;
  // One conditional shift for each bit of the distance, since most instruction sets cannot shift narrow lanes apart.
  const auto bits = hn::BitCast(tag, distance);
  for (int step = 1; step < static_cast<int>(8 * sizeof(T)); step *= 2) {
    const auto wanted = hn::RebindMask(hn::DFromV<V>(), hn::TestBit(bits, hn::Set(tag, static_cast<Unsigned>(step))));
    value = hn::IfThenElse(wanted, kLeft ? hn::ShiftLeftSame(value, step) : hn::ShiftRightSame(value, step), value);
  }
  const auto inRange = hn::RebindMask(hn::DFromV<V>(), bits < hn::Set(tag, Unsigned{8 * sizeof(T)}));
  if constexpr (kLeft || std::is_unsigned_v<T>)
    return hn::IfThenElseZero(inRange, value);
  else
    return hn::IfThenElse(inRange, value, hn::BroadcastSignBit(value));
}

template <class T>
constexpr float LargestFinite() {
  return T::FromBits(T::kInfinity - 1);
}

// `old` is the destination's value before the operation.
template <Op kOp, class T, class V>
HWY_INLINE V Meaning(V a, V b, V old) {
  // clang-format off
  if constexpr (kOp == Op::Copy) return a;
  if constexpr (kOp == Op::Abs) return hn::Abs(a);
  if constexpr (kOp == Op::Neg) return hn::Neg(a);
  if constexpr (kOp == Op::Not) return hn::Not(a);
  if constexpr (kOp == Op::Relu) return Rectified(a);
  if constexpr (kOp == Op::Exp) return Exponential(a);
  if constexpr (kOp == Op::Ln) return Logarithm(a);
  if constexpr (kOp == Op::Log2) return LaneByLane([](float x, float) { return std::log2(x); }, a, a);
  if constexpr (kOp == Op::Log10) return LaneByLane([](double x, float) -> float { return std::log10(x); }, a, a);
  if constexpr (kOp == Op::Sqrt) return hn::Sqrt(a);
  if constexpr (kOp == Op::Rsqrt) return Splat<V>(1) / hn::Sqrt(a);
  if constexpr (kOp == Op::Reciprocal) return Quotient(Splat<V>(1), a);
  if constexpr (kOp == Op::ToFinite)
    return hn::IfThenElseZero(a == a, hn::CopySign(hn::Min(hn::Abs(a), Splat<V>(LargestFinite<T>())), a));
  if constexpr (kOp == Op::Add) return a + b;
  if constexpr (kOp == Op::Sub) return a - b;
  if constexpr (kOp == Op::Mul) return Product(a, b);
  if constexpr (kOp == Op::MulHigh) return LaneByLane([](int64_t x, int64_t y) -> T { return x * y >> 32; }, a, b);
  if constexpr (kOp == Op::Div) return Quotient(a, b);
  if constexpr (kOp == Op::Max) return Maximum(a, b);
  if constexpr (kOp == Op::Min) return Minimum(a, b);
  if constexpr (kOp == Op::And) return a & b;
  if constexpr (kOp == Op::Or) return a | b;
  if constexpr (kOp == Op::Xor) return a ^ b;
  if constexpr (kOp == Op::ShiftLeft) return Shifted<true>(a, b);
  if constexpr (kOp == Op::ShiftRight) return Shifted<false>(a, b);
  if constexpr (kOp == Op::ShiftRightRounded)
    return Shifted<false>(a, b) + hn::IfThenZeroElse(b == Splat<V>(0), Shifted<false>(a, b - Splat<V>(1)) & Splat<V>(1));
  if constexpr (kOp == Op::LeakyRelu) return hn::IfThenElse(HasSignBit(a), a * b, a);
  if constexpr (kOp == Op::AddRelu) return Rectified(a + b);
  if constexpr (kOp == Op::SubRelu) return Rectified(a - b);
  if constexpr (kOp == Op::AbsSub) return hn::Abs(a - b);
  if constexpr (kOp == Op::MulAddDst) return Fused<T>(a, b, old);
  if constexpr (kOp == Op::FusedMulAdd) return Fused<T>(a, old, b);
  if constexpr (kOp == Op::MulAddRelu) return Rectified(Fused<T>(a, old, b));
  if constexpr (kOp == Op::UnfusedMulAddDst) return RoundedTo<T>(a * b) + old;
  if constexpr (kOp == Op::UnfusedMulAdd) return RoundedTo<T>(a * old) + b;
  if constexpr (kOp == Op::UnfusedMulAddRelu) return Rectified(RoundedTo<T>(a * old) + b);
  // clang-format on
}

template <class T, class V>
HWY_INLINE V WithoutSubnormals(V value) {
  constexpr float kSmallestNormal = std::is_same_v<T, Half> ? 0x1p-14F : 0x1p-126F;
  return hn::IfThenElse(hn::Abs(value) < Splat<V>(kSmallestNormal), value & Splat<V>(-0.0F), value);
}

template <Op kOp, class T, bool kFlush>
HWY_INLINE auto ResultOf(const T* dst, const T* a, const T* b) {
  const TagOf<T> tag;
  const auto first = LoadLanes(tag, a);
  const auto second = kOp < Op::Add ? first : LoadLanes(tag, b);
  const auto old = ReadsDestination(kOp) ? LoadLanes(tag, dst) : first;
  // Exp gives 1 for any subnormal.
  if constexpr (kFlush && kOp == Op::Exp)
    return WithoutSubnormals<T>(Exponential(first));
  else if constexpr (kFlush)
    return WithoutSubnormals<T>(Meaning<kOp, T>(WithoutSubnormals<T>(first), WithoutSubnormals<T>(second), old));
  else
    return Meaning<kOp, T>(first, second, old);
}

template <Op kOp, class T, bool kFlush>
HWY_INLINE void ApplyToVector(T* dst, const T* a, const T* b) {
  StoreLanes(ResultOf<kOp, T, kFlush>(dst, a, b), dst);
}

template <Op kOp, class T, bool kFlush>
void Apply(void* destination, Source a, Source b, size_t count) {
  auto* dst = static_cast<T*>(destination);
  Reader<T> first(a);
  Reader<T> second(kOp < Op::Add ? Source{} : b);
  size_t done = 0;
  // With no store between them, the steps of four vectors fill each other's waits.
  if constexpr (kNativeHalf && (std::is_same_v<T, float> || std::is_same_v<T, Half>)) {
    const auto resultAt = [&](size_t at) HWY_ATTR __attribute__((always_inline)) {
      return ResultOf<kOp, T, kFlush>(dst + at, first.At(at), kOp < Op::Add ? nullptr : second.At(at));
    };
    for (constexpr size_t kStep = kLanes<T>; done + 4 * kStep <= count; done += 4 * kStep) {
      const std::array results = {resultAt(done), resultAt(done + kStep), resultAt(done + 2 * kStep),
                                  resultAt(done + 3 * kStep)};
#pragma GCC unroll 4
      for (size_t i = 0; i < 4; ++i) StoreLanes(results[i], dst + done + i * kStep);
    }
  }
  for (; done + kLanes<T> <= count; done += kLanes<T>) {
    ApplyToVector<kOp, T, kFlush>(dst + done, first.At(done), kOp < Op::Add ? nullptr : second.At(done));
  }
  if (const size_t rest = count - done; rest != 0) {
    T result[kLanes<T>] = {};
    if constexpr (ReadsDestination(kOp)) std::memcpy(result, dst + done, rest * sizeof(T));
    ApplyToVector<kOp, T, kFlush>(result, first.Tail(done, rest), kOp < Op::Add ? nullptr : second.Tail(done, rest));
    std::memcpy(dst + done, result, rest * sizeof(T));
  }
}

template <Op kOp, class T>
HWY_INLINE void CombineVector(T* dst, const T* src) {
  using Bits = hwy::UnsignedFromSize<sizeof(T)>;
  const hn::Rebind<Bits, TagOf<T>> tag;
  hn::Vec<decltype(tag)> even;
  hn::Vec<decltype(tag)> odd;
  hn::LoadInterleaved2(tag, reinterpret_cast<const Bits*>(src), even, odd);
  T halves[2][kLanes<T>];
  hn::StoreU(even, tag, reinterpret_cast<Bits*>(halves[0]));
  hn::StoreU(odd, tag, reinterpret_cast<Bits*>(halves[1]));
  ApplyToVector<kOp, T, false>(dst, halves[0], halves[1]);
}

template <Op kOp, class T>
void CombinePairs(void* destination, const void* source, size_t pairs) {
  auto* dst = static_cast<T*>(destination);
  Reader<T, 2 * kLanes<T>> src({source});
  size_t done = 0;
  for (; done + kLanes<T> <= pairs; done += kLanes<T>) CombineVector<kOp>(dst + done, src.At(2 * done));
  if (const size_t rest = pairs - done; rest != 0) {
    T result[kLanes<T>];
    CombineVector<kOp>(result, src.Tail(2 * done, 2 * rest));
    std::memcpy(dst + done, result, rest * sizeof(T));
  }
}

using Floats = TypeList<float, Half>;
using Signed = TypeList<int8_t, int16_t, int32_t, int64_t, float, Half>;
using Ints = IntsAnd<>;
using Accumulating = TypeList<float, Half, BFloat16, int64_t, uint64_t>;

template <Op kOp, class Types, bool kFlush = false>
Loop Row(ElementType type) {
  return Types::Choose(type, []<class T>(T*) -> Loop { return Apply<kOp, T, kFlush>; });
}

template <Op kOp>
Loop FlushableRow(ElementType type, bool flush) {
  return flush ? Row<kOp, Floats, true>(type) : Row<kOp, Floats>(type);
}

template <Op kOp>
Loop ExtremeRow(ElementType type) {
  return Numbers::Choose(type, []<class T>(T*) -> Loop {
    if constexpr (!std::is_integral_v<T>) return ExtremesWithScalar<kOp, T, Apply<kOp, T, false>>;
    return Apply<kOp, T, false>;
  });
}

template <Op kOp>
Loop BitwiseRow(ElementType type) {
  return ForWidth(BitsOf(type), []<class T>(T*) -> Loop { return Apply<kOp, T, false>; });
}

Loop ElementwiseTable(Op op, ElementType type, bool flush) {
  switch (op) {
    case Op::Copy: return BitwiseRow<Op::Copy>(type);
    case Op::Abs: return Row<Op::Abs, Signed>(type);
    case Op::Neg: return Row<Op::Neg, Signed>(type);
    case Op::Not: return BitwiseRow<Op::Not>(type);
    case Op::Relu: return Row<Op::Relu, Signed>(type);
    case Op::Exp: return FlushableRow<Op::Exp>(type, flush);
    case Op::Ln:
      if (type != ElementType::Float32) return FlushableRow<Op::Ln>(type, flush);
      return flush ? NormalLogarithms<Apply<Op::Ln, float, true>> : NormalLogarithms<Apply<Op::Ln, float, false>>;
    case Op::Log2: return FlushableRow<Op::Log2>(type, flush);
    case Op::Log10: return FlushableRow<Op::Log10>(type, flush);
    case Op::Sqrt: return FlushableRow<Op::Sqrt>(type, flush);
    case Op::Rsqrt: return FlushableRow<Op::Rsqrt>(type, flush);
    case Op::Reciprocal:
      return BitsOf(type) == 64 ? Row<Op::Reciprocal, TypeList<int64_t, uint64_t>>(type)
                                : FlushableRow<Op::Reciprocal>(type, flush);
    case Op::ToFinite: return Row<Op::ToFinite, TypeList<Half, BFloat16>>(type);
    case Op::Add: return Row<Op::Add, Numbers>(type);
    case Op::Sub: return Row<Op::Sub, Numbers>(type);
    case Op::Mul: return Row<Op::Mul, Numbers>(type);
    case Op::MulHigh: return Row<Op::MulHigh, TypeList<int32_t, uint32_t>>(type);
    case Op::Div:
      return (SetOf(type) & types::kInts) != 0 ? Row<Op::Div, Ints>(type) : FlushableRow<Op::Div>(type, flush);
    case Op::Max: return ExtremeRow<Op::Max>(type);
    case Op::Min: return ExtremeRow<Op::Min>(type);
    case Op::And: return BitwiseRow<Op::And>(type);
    case Op::Or: return BitwiseRow<Op::Or>(type);
    case Op::Xor: return BitwiseRow<Op::Xor>(type);
    case Op::ShiftLeft: return BitwiseRow<Op::ShiftLeft>(type);
    case Op::ShiftRight: return Row<Op::ShiftRight, Ints>(type);
    case Op::ShiftRightRounded: return Row<Op::ShiftRightRounded, TypeList<int16_t, int32_t>>(type);
    case Op::LeakyRelu: return Row<Op::LeakyRelu, Floats>(type);
    case Op::AddRelu: return Row<Op::AddRelu, IntsAnd<float, Half>>(type);
    case Op::SubRelu: return Row<Op::SubRelu, IntsAnd<float, Half>>(type);
    case Op::AbsSub: return Row<Op::AbsSub, TypeList<float, Half, int64_t>>(type);
    case Op::MulAddDst: return Row<Op::MulAddDst, Numbers>(type);
    case Op::FusedMulAdd: return Row<Op::FusedMulAdd, Accumulating>(type);
    case Op::MulAddRelu: return Row<Op::MulAddRelu, Accumulating>(type);
    case Op::UnfusedMulAddDst: return Row<Op::UnfusedMulAddDst, Floats>(type);
    case Op::UnfusedMulAdd: return Row<Op::UnfusedMulAdd, Floats>(type);
    case Op::UnfusedMulAddRelu: return Row<Op::UnfusedMulAddRelu, Floats>(type);
    default: return nullptr;
  }
}

PairLoop PairwiseTable(Op op, ElementType type) {
  using Reducible = TypeList<float, Half, int16_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t>;
  return Reducible::Choose(type, [op]<class T>(T*) -> PairLoop {
    switch (op) {
      case Op::Add: return CombinePairs<Op::Add, T>;
      case Op::Max: return CombinePairs<Op::Max, T>;
      case Op::Min: return CombinePairs<Op::Min, T>;
      default: return nullptr;
    }
  });
}

}  // namespace
}  // namespace asctwin::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace asctwin::simd {

HWY_EXPORT(ElementwiseTable);
HWY_EXPORT(PairwiseTable);

Loop FindElementwise(Op op, ElementType type, bool flush) {
  return IsHighLevel(op) ? FindFunction(op, type) : HWY_DYNAMIC_DISPATCH(ElementwiseTable)(op, type, flush);
}
PairLoop FindPairwise(Op op, ElementType type) { return HWY_DYNAMIC_DISPATCH(PairwiseTable)(op, type); }

}  // namespace asctwin::simd
#endif
