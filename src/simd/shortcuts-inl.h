// Fast paths for ordinary floats. Each stops at the first special value, and leaves the rest to the plain loop.
#if defined(ASCTWIN_SIMD_SHORTCUTS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef ASCTWIN_SIMD_SHORTCUTS_INL_H_
#undef ASCTWIN_SIMD_SHORTCUTS_INL_H_
#else
#define ASCTWIN_SIMD_SHORTCUTS_INL_H_
#endif

#include "simd/math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace asctwin::simd::HWY_NAMESPACE {

// Beside a scalar that is not negative, floats are in the order of their bits as signed integers.
template <Op kOp, class T, Loop kPlain>
void ExtremesWithScalar(void* destination, Source a, Source b, size_t count) {
  using Int = hwy::SignedFromSize<sizeof(T)>;
  constexpr Int kInfinity = std::is_same_v<T, float> ? 0x7F800000 : std::is_same_v<T, Half> ? 0x7C00 : 0x7F80;
  constexpr size_t kStep = kLanes<Int>;
  const Int scalar = b.repeated && !a.repeated ? *static_cast<const Int*>(b.data) : -1;
  if (scalar < 0 || scalar > kInfinity) return kPlain(destination, a, b, count);

  const TagOf<Int> tag;
  const auto magnitude = hn::Set(tag, hwy::LimitsMax<Int>());
  const auto bound = hn::Set(tag, scalar);
  auto* dst = static_cast<Int*>(destination);
  const auto* src = static_cast<const Int*>(a.data);
  size_t done = 0;
  for (; done + 2 * kStep <= count; done += 2 * kStep) {
    const auto low = hn::LoadU(tag, src + done);
    const auto high = hn::LoadU(tag, src + done + kStep);
    if (!hn::AllFalse(tag, hn::Max(low & magnitude, high & magnitude) > hn::Set(tag, kInfinity))) break;
    hn::StoreU(kOp == Op::Max ? hn::Max(low, bound) : hn::Min(low, bound), tag, dst + done);
    hn::StoreU(kOp == Op::Max ? hn::Max(high, bound) : hn::Min(high, bound), tag, dst + done + kStep);
  }
  if (done != count) kPlain(dst + done, {src + done}, b, count - done);
}

// Positive normal numbers need neither flushing nor special values.
template <Loop kPlain>
void NormalLogarithms(void* destination, Source a, Source b, size_t count) {
  if (a.repeated) return kPlain(destination, a, b, count);
  const TagOf<float> tag;
  const TagOf<int32_t> ints;
  constexpr size_t kStep = kLanes<float>;
  auto* dst = static_cast<float*>(destination);
  const auto* src = static_cast<const float*>(a.data);
  size_t done = 0;
  for (; done + 2 * kStep <= count; done += 2 * kStep) {
    const auto low = hn::LoadU(tag, src + done);
    const auto high = hn::LoadU(tag, src + done + kStep);
    const auto tooSmall = hn::Min(AsInts(low), AsInts(high)) < hn::Set(ints, 0x00800000);
    if (!hn::AllFalse(ints, hn::Or(tooSmall, hn::Max(AsInts(low), AsInts(high)) > hn::Set(ints, 0x7F7FFFFF)))) break;
    hn::StoreU(LogarithmOfNormal(low, hn::Zero(tag)), tag, dst + done);
    hn::StoreU(LogarithmOfNormal(high, hn::Zero(tag)), tag, dst + done + kStep);
  }
  if (done != count) kPlain(dst + done, {src + done}, b, count - done);
}

// To nearest even.
template <ConvertLoop kPlain>
void NearestBFloat16s(void* destination, const void* source, size_t count) {
  auto* dst = static_cast<uint16_t*>(destination);
  const auto* src = static_cast<const float*>(source);
  size_t done = 0;
#if HWY_TARGET != HWY_SCALAR
  const TagOf<float> floats;
  const TagOf<uint16_t> shorts;
  for (; done + kLanes<uint16_t> <= count; done += kLanes<uint16_t>) {
    const auto low = hn::LoadU(floats, src + done);
    const auto high = hn::LoadU(floats, src + done + kLanes<float>);
    // Infinities of both signs also give NaN here, which does no harm.
    if (const auto sum = low + high; !hn::AllTrue(floats, sum == sum)) break;
    const auto rounded = [&](auto value) HWY_ATTR {
      using Ints = decltype(AsInts(value));
      const Ints odd = hn::ShiftRight<16>(AsInts(value)) & Splat<Ints>(1);
      return hn::BitCast(shorts, AsInts(value) + Splat<Ints>(0x7FFF) + odd);
    };
    hn::StoreU(hn::ConcatOdd(shorts, rounded(high), rounded(low)), shorts, dst + done);
  }
#endif
  if (done != count) kPlain(dst + done, src + done, count - done);
}

}  // namespace asctwin::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
