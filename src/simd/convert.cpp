// Conversions between integers and the floats of 16 bits or more, in every rounding mode.
//
// A value is first converted to the nearest result. The other modes then step to a neighbour, going by the error.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/convert.cpp"
#include <hwy/foreach_target.h>

#include <atomic>
#include <limits>

#include "simd/convert-inl.h"
#include "simd/math-inl.h"
#include "simd/shortcuts-inl.h"

HWY_BEFORE_NAMESPACE();
namespace asctwin::simd::HWY_NAMESPACE {
namespace {

using enum Rounding;

// 1 where `mask` holds, in integer lanes.
template <class Ints, class Mask>
HWY_INLINE Ints Ones(Mask mask) {
  return hn::IfThenElseZero(hn::RebindMask(hn::DFromV<Ints>(), mask), Splat<Ints>(1));
}

// From the bit pattern of the nearest result to that of a directed mode. Patterns count up with the magnitude, so
// neighbours differ by one. `overshot` and `inexact` are 0 or 1, and `negative` is 1 for a negative value.
template <Rounding kMode, class Ints>
HWY_INLINE Ints Directed(Ints nearest, Ints overshot, Ints inexact, Ints negative) {
  const Ints truncated = nearest - overshot;
  if constexpr (kMode == TowardZero) return truncated;
  if constexpr (kMode == ToOdd) return truncated | inexact;
  if constexpr (kMode == Down) return truncated + (inexact & negative);
  if constexpr (kMode == Up) return truncated + hn::AndNot(negative, inexact);
}

// Rounds the exact sum of two floats.
template <Rounding kMode, class V>
HWY_INLINE V RoundedSum(V a, V b) {
  using Ints = decltype(AsInts(a));
  const hn::DFromV<V> tag;
  const V sum = a + b;
  // Positive where the exact value is further from zero than the sum.
  const V excess = hn::Xor(AdditionError(a, b, sum), sum & Splat<V>(-0.0F));
  if constexpr (kMode == NearestEven) {
    return sum;
  } else if constexpr (kMode == NearestAway) {
    const V next = hn::BitCast(tag, AsInts(sum) + Splat<Ints>(1));
    return hn::IfThenElse(hn::Abs(next - sum) == excess + excess, next, sum);
  } else {
    const V zero = Splat<V>(0);
    return hn::BitCast(tag, Directed<kMode>(AsInts(sum), Ones<Ints>(excess < zero), Ones<Ints>(hn::Abs(excess) > zero),
                                            Ones<Ints>(sum < zero)));
  }
}

// Stores floats as a 16-bit float type.
template <Rounding kMode, class V, class To>
HWY_INLINE void StoreNarrowed(V value, To* to) {
  using Ints = decltype(AsInts(value));
  if constexpr (kMode == NearestEven) {
    StoreLanes(value, to);
  } else if constexpr (kMode == NearestAway) {
    // The lowest bit lifts a tie just past halfway, and carries no other value across it.
    StoreLanes(hn::BitCast(hn::DFromV<V>(), AsInts(value) | Ones<Ints>(hn::Abs(value) < Splat<V>(INFINITY))), to);
  } else {
    const Ints nearest = Narrow<To>(value);
    const V exact = hn::Abs(value);
    const V rounded = hn::Abs(Widen<To>(nearest));
    const Ints overshot = Ones<Ints>(rounded > exact);
    StorePatterns(
        Directed<kMode>(nearest, overshot, overshot | Ones<Ints>(rounded < exact), Ones<Ints>(value < Splat<V>(0))),
        to);
  }
}

template <class T>
constexpr bool kIsFloat = std::is_floating_point_v<T> || kIsFloat16<T>;

// Loads integers of up to 32 bits into int32 lanes. uint32 values that do not fit saturate, or else wrap.
template <bool kWraps, class Tag, class From>
HWY_INLINE auto LoadInts(Tag tag, const From* from) {
  using Stored = std::conditional_t<std::is_same_v<From, Int4Pair>, int8_t, From>;
  const hn::Rebind<Stored, Tag> stored;
  const auto value = hn::LoadU(stored, reinterpret_cast<const Stored*>(from));
  if constexpr (sizeof(From) < 4)
    return hn::PromoteTo(tag, value);
  else
    return hn::BitCast(tag, kWraps ? value : hn::Min(value, hn::Set(stored, INT32_MAX)));
}

// Stores int32 lanes as any integer type, saturating.
template <class Ints, class To>
HWY_INLINE void StoreInts(Ints value, To* to) {
  const hn::Rebind<To, hn::DFromV<Ints>> tag;
  // Highway 1.0 loses bit 15 on the way to uint8.
  if constexpr (std::is_same_v<To, uint8_t>) value = hn::Min(value, Splat<Ints>(UINT8_MAX));
  if constexpr (sizeof(To) < 4)
    StoreLanes(hn::DemoteTo(tag, value), to);
  else if constexpr (sizeof(To) == 8)
    StoreLanes(hn::PromoteTo(tag, value), to);
  else
    StoreLanes(hn::BitCast(tag, std::is_signed_v<To> ? value : hn::Max(value, Splat<Ints>(0))), to);
}

template <class Ints>
HWY_INLINE void StoreInts(Ints value, Int4Pair* to) {
  StoreInts(hn::Clamp(value, Splat<Ints>(-8), Splat<Ints>(7)), reinterpret_cast<int8_t*>(to));
}

// The low halves of 64-bit lanes.
template <class Longs>
HWY_INLINE auto LowInts(Longs value) {
  return AsInts(hn::TruncateTo(hn::Rebind<uint32_t, hn::DFromV<Longs>>(), hn::BitCast(UnsignedTag<Longs>(), value)));
}

template <bool kWraps, class Longs, class To>
HWY_INLINE void StoreLongs(Longs value, To* to) {
  if constexpr (sizeof(To) == 8)
    StoreLanes(value, to);
  else
    StoreLanes(LowInts(kWraps ? value : hn::Clamp(value, Splat<Longs>(INT32_MIN), Splat<Longs>(INT32_MAX))), to);
}

// The values of To that have the same low bits as these whole numbers. Infinities stay.
template <class To, class V>
HWY_INLINE V Wrapped(V whole) {
  if constexpr (kHoldsFloats<V>) {
    constexpr auto kHalfRange = static_cast<float>(1ULL << (kBitsOf<To> - 1));
    if (std::is_signed_v<To> && hn::AllTrue(hn::DFromV<V>(), hn::Abs(whole) < Splat<V>(kHalfRange))) return whole;
    const V range = Splat<V>(2 * kHalfRange);
    V rest = whole - RoundedToWhole<NearestEven>(whole * Splat<V>(0.5F / kHalfRange)) * range;
    if constexpr (std::is_unsigned_v<To>)
      rest = rest + hn::IfThenElseZero(rest < Splat<V>(0), range);
    else
      rest = rest - hn::IfThenElseZero(rest == Splat<V>(kHalfRange), range);
    return hn::IfThenElse(rest == rest, rest, whole);
  } else if constexpr (std::is_unsigned_v<To>) {
    return whole & Splat<V>(std::numeric_limits<To>::max());
  } else {
    return hn::ShiftRight<32 - kBitsOf<To>>(hn::ShiftLeft<32 - kBitsOf<To>>(whole));
  }
}

// Whole floats as integers of the same width, saturating.
template <class V>
HWY_INLINE auto WholeAsInts(V whole) {
  const SignedTag<V> ints;
  constexpr auto kLargest = std::numeric_limits<hn::TFromD<SignedTag<V>>>::max();
  const auto inRange = hn::Abs(whole) < Splat<V>(kLargest);
  return hn::IfThenElse(hn::RebindMask(ints, inRange), hn::ConvertTo(ints, hn::IfThenElseZero(inRange, whole)),
                        hn::Set(ints, kLargest) ^ hn::BroadcastSignBit(AsInts(whole)));
}

template <Rounding kMode, class Tag>
HWY_INLINE auto DoublesAsFloats(Tag floats, const double* from) {
  const hn::Rebind<double, Tag> doubles;
  auto value = hn::LoadU(doubles, from);
  using Longs = decltype(AsInts(value));
  using Ints = decltype(LowInts(Longs()));
  const auto exact = hn::Abs(value);
  // The lowest bit lifts a tie just past halfway, and carries no other value across it.
  if constexpr (kMode == NearestAway)
    value = hn::BitCast(doubles, AsInts(value) | Ones<Longs>(exact < hn::Set(doubles, INFINITY)));
  // Highway's portable code gives the largest float in place of infinity.
  const auto overflows = LowInts(Ones<Longs>(exact >= hn::Set(doubles, 0x1.ffffffp127))) == Splat<Ints>(1);
  auto nearest = hn::DemoteTo(floats, value);
  nearest =
      hn::IfThenElse(hn::RebindMask(floats, overflows), hn::CopySign(hn::Set(floats, INFINITY), nearest), nearest);
  if constexpr (kMode == NearestEven || kMode == NearestAway) {
    return nearest;
  } else {
    const auto rounded = hn::Abs(hn::PromoteTo(doubles, nearest));
    const Ints overshot = LowInts(Ones<Longs>(rounded > exact));
    return hn::BitCast(floats,
                       Directed<kMode>(AsInts(nearest), overshot, overshot | LowInts(Ones<Longs>(rounded < exact)),
                                       LowInts(Ones<Longs>(value < hn::Zero(doubles)))));
  }
}

// An int64 is cut down to 48 bits, and then into two parts that floats hold exactly.
template <Rounding kMode, class Tag>
HWY_INLINE auto LongsAsFloats(Tag floats, const int64_t* from) {
  const hn::Rebind<uint64_t, Tag> wide;
  const hn::Rebind<uint32_t, Tag> narrow;
  const auto value = hn::LoadU(hn::Rebind<int64_t, Tag>(), from);
  auto magnitude = hn::BitCast(wide, hn::Abs(value));
  // Beyond 48 bits, the lowest 16 only matter as "not all zero".
  const auto huge = magnitude > hn::Set(wide, (1ULL << 48) - 1);
  const auto sticky = hn::IfThenZeroElse((magnitude & hn::Set(wide, 0xFFFF)) == hn::Zero(wide), hn::Set(wide, 1));
  magnitude = hn::IfThenElse(huge, hn::ShiftRight<16>(magnitude) | sticky, magnitude);
  const auto part = [&](auto bits) HWY_ATTR { return hn::ConvertTo(floats, AsInts(hn::TruncateTo(narrow, bits))); };
  const auto sign = hn::BitCast(floats, hn::TruncateTo(narrow, hn::ShiftRight<32>(hn::BitCast(wide, value)))) &
                    hn::Set(floats, -0.0F);
  const auto scale = hn::Or(part(hn::IfThenElse(huge, hn::Set(wide, 1 << 16), hn::Set(wide, 1))), sign);
  return RoundedSum<kMode>(part(hn::ShiftRight<24>(magnitude)) * hn::Set(floats, 0x1p24F) * scale,
                           part(magnitude & hn::Set(wide, 0xFFFFFF)) * scale);
}

template <class To, class From, Rounding kMode, bool kWraps>
HWY_INLINE void ConvertFromInts(To* to, const From* from) {
  const ConvertTag<To, From> floats;
  const hn::RebindToSigned<decltype(floats)> ints;
  if constexpr (std::is_same_v<From, int64_t>) {
    const hn::Rebind<int64_t, decltype(floats)> longs;
    const hn::Rebind<double, decltype(floats)> doubles;
    if constexpr (std::is_same_v<To, float>) {
      StoreLanes(LongsAsFloats<kMode>(floats, from), to);
    } else if constexpr (std::is_same_v<To, double>) {
      const auto value = hn::LoadU(longs, from);
      const auto low = value & hn::Set(longs, UINT32_MAX);
      StoreLanes(RoundedSum<kMode>(hn::ConvertTo(doubles, value - low), hn::ConvertTo(doubles, low)), to);
    } else {
      StoreLongs<kWraps>(hn::LoadU(longs, from), to);
    }
  } else if constexpr (kWraps) {
    StoreInts(Wrapped<To>(LoadInts<true>(ints, from)), to);
  } else if constexpr (!kIsFloat<To>) {
    StoreInts(LoadInts<false>(ints, from), to);
  } else if constexpr (kIsFloat16<To>) {
    static_assert(sizeof(From) < 4, "the step through float must be exact");
    StoreNarrowed<kMode>(hn::ConvertTo(floats, LoadInts<false>(ints, from)), to);
  } else if constexpr (kMode == NearestEven) {
    StoreLanes(hn::ConvertTo(floats, LoadInts<false>(ints, from)), to);
  } else {
    const auto value = LoadInts<false>(ints, from);
    const auto low = value & hn::Set(ints, 0xFF);
    StoreLanes(RoundedSum<kMode>(hn::ConvertTo(floats, value - low), hn::ConvertTo(floats, low)), to);
  }
}

template <class To, class From, Rounding kMode, bool kWraps>
HWY_INLINE void ConvertVector(To* to, const From* from) {
  const ConvertTag<To, From> floats;
  if constexpr (!kIsFloat<From>) {
    ConvertFromInts<To, From, kMode, kWraps>(to, from);
  } else if constexpr (!kIsFloat<To>) {
    const auto value = LoadLanes(hn::Rebind<LaneOf<From>, decltype(floats)>(), from);
    auto whole = hn::IfThenElseZero(value == value, RoundedToWhole<kMode>(value));
    if constexpr (kWraps) whole = Wrapped<To>(whole);
    if constexpr (sizeof(From) == 8)
      StoreLongs<false>(WholeAsInts(whole), to);
    else if constexpr (sizeof(To) == 8)
      StoreLanes(WholeAsInts(hn::PromoteTo(hn::Rebind<double, decltype(floats)>(), whole)), to);
    else
      StoreInts(WholeAsInts(whole), to);
  } else if constexpr (std::is_same_v<From, double>) {
    // Rounding to odd keeps all that a second rounding needs.
    if constexpr (kIsFloat16<To>)
      StoreNarrowed<kMode>(DoublesAsFloats<ToOdd>(floats, from), to);
    else
      StoreLanes(DoublesAsFloats<kMode>(floats, from), to);
  } else if constexpr (std::is_same_v<To, From>) {
    // Adding zero turns -0 into +0, and changes nothing else.
    StoreLanes(RoundedToWhole<kMode>(LoadLanes(floats, from) + hn::Zero(floats)), to);
  } else if constexpr (kIsFloat16<To>) {
    StoreNarrowed<kMode>(LoadLanes(floats, from), to);
  } else {
    StoreLanes(LoadLanes(floats, from), to);
  }
}

template <class To, class From, Rounding kMode, bool kWraps = false>
constexpr ConvertLoop kLoop = Convert<To, From, ConvertVector<To, From, kMode, kWraps>>;

template <class T>
HWY_INLINE void MakeFinite(T* to, const T* from) {
  const hn::Rebind<int16_t, ConvertTag<T, T>> tag;
  const auto patterns = hn::LoadU(tag, reinterpret_cast<const int16_t*>(from));
  const auto magnitude = patterns & hn::Set(tag, INT16_MAX);
  const auto finite = (patterns ^ magnitude) | hn::Min(magnitude, hn::Set(tag, T::kInfinity - 1));
  hn::StoreU(hn::IfThenZeroElse(magnitude > hn::Set(tag, T::kInfinity), finite), tag, reinterpret_cast<int16_t*>(to));
}

template <class To, ConvertLoop kConvert>
void Saturating(void* dst, const void* src, size_t count) {
  kConvert(dst, src, count);
  Convert<To, To, MakeFinite<To>>(dst, dst, count);
}

template <class To, class From, Rounding kMode>
ConvertLoop Instance(Overflow overflow) {
  if constexpr (!kIsFloat<To> && (kIsFloat<From> || kBitsOf<To> < kBitsOf<From>)) {
    if (overflow == Overflow::Natural) return kLoop<To, From, kMode, true>;
  } else if constexpr (kIsFloat16<To> && kIsFloat<From> && !std::is_same_v<From, To> && !std::is_same_v<From, Half>) {
    if (overflow != Overflow::Natural) return Saturating<To, kLoop<To, From, kMode>>;
    if constexpr (std::is_same_v<To, BFloat16> && std::is_same_v<From, float> && kMode == NearestEven)
      return NearestBFloat16s<kLoop<To, From, kMode>>;
  }
  return kLoop<To, From, kMode>;
}

template <class To, class From>
ConvertLoop InMode(Rounding rounding, Overflow overflow) {
  const auto pick = [overflow]<class Mode>(Mode) { return Instance<To, From, Mode::value>(overflow); };
  if constexpr (kIsFloat<To> ? sizeof(To) > sizeof(From) : !kIsFloat<From>)
    return Instance<To, From, NearestEven>(overflow);
  else if constexpr (std::is_same_v<From, double> && !kIsFloat<To>)
    return ModeList<TowardZero>::Choose(rounding, pick);
  else if constexpr (kIsFloat16<To> && std::is_same_v<From, float>)
    return FiveModesAnd<ToOdd>::Choose(rounding, pick);
  else
    return FiveModesAnd<>::Choose(rounding, pick);
}

struct Request {
  ElementType to;
  Rounding rounding;
  Overflow overflow;
};

template <class From, class... Results>
ConvertLoop Row(Request request) {
  return TypeList<Results...>::Choose(
      request.to, [request]<class To>(To*) { return InMode<To, From>(request.rounding, request.overflow); });
}

ConvertLoop ConvertTable(ElementType to, ElementType from, Rounding rounding, Overflow overflow) {
  using E = ElementType;
  if (((SetOf(to) | SetOf(from)) & (types::kFloats8 | types::kFp4)) != 0)
    return SmallFloatTable(to, from, rounding, overflow);
  const Request request{to, rounding, overflow};
  switch (from) {
    case E::Float64: return Row<double, float, BFloat16, int32_t, int64_t>(request);
    case E::Float32: return Row<float, float, Half, BFloat16, int16_t, int32_t, int64_t>(request);
    case E::Float16: return Row<Half, float, Half, BFloat16, Int4Pair, int8_t, uint8_t, int16_t, int32_t>(request);
    case E::BFloat16: return Row<BFloat16, float, Half, BFloat16, int32_t>(request);
    case E::Int4: return Row<Int4Pair, Half, BFloat16, int16_t>(request);
    case E::Int8: return Row<int8_t, Half, int16_t, int32_t>(request);
    case E::UInt8: return Row<uint8_t, Half, uint16_t, uint32_t>(request);
    case E::Int16: return Row<int16_t, float, Half, Int4Pair, int8_t, uint8_t, int32_t, uint32_t>(request);
    case E::UInt16: return Row<uint16_t, uint8_t, uint32_t>(request);
    case E::Int32: return Row<int32_t, float, int8_t, uint8_t, int16_t, uint16_t, int64_t>(request);
    case E::UInt32: return Row<uint32_t, uint8_t, int16_t, uint16_t>(request);
    case E::Int64: return Row<int64_t, float, double, int32_t>(request);
    default: return nullptr;
  }
}

}  // namespace
}  // namespace asctwin::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace asctwin::simd {

namespace {

HWY_EXPORT(ConvertTable);

// A register's worth of lanes is converted faster than the table is searched, so each answer is kept.
constexpr size_t kRoundings = static_cast<size_t>(Rounding::Hybrid) + 1;
constexpr size_t kOverflows = static_cast<size_t>(Overflow::SaturateKeepingNan) + 1;
constinit std::atomic<ConvertLoop> foundLoops[kElementTypeLimit * kElementTypeLimit * kRoundings * kOverflows];

HWY_NOINLINE ConvertLoop Search(ElementType to, ElementType from, Rounding rounding, Overflow overflow, size_t key) {
  const ConvertLoop loop = HWY_DYNAMIC_DISPATCH(ConvertTable)(to, from, rounding, overflow);
  foundLoops[key].store(loop, std::memory_order_relaxed);
  return loop;
}

}  // namespace

ConvertLoop FindConvert(ElementType to, ElementType from, Rounding rounding, Overflow overflow) {
  if (rounding > Rounding::Hybrid) return nullptr;
  const size_t pair = static_cast<size_t>(to) * kElementTypeLimit + static_cast<size_t>(from);
  const size_t key = (pair * kRoundings + static_cast<size_t>(rounding)) * kOverflows + static_cast<size_t>(overflow);
  const ConvertLoop loop = foundLoops[key].load(std::memory_order_relaxed);
  return loop != nullptr ? loop : Search(to, from, rounding, overflow, key);
}

void ForgetConvertLoops() {
  for (auto& loop : foundLoops) loop.store(nullptr, std::memory_order_relaxed);
}

}  // namespace asctwin::simd
#endif
