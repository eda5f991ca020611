// Conversions between element types, in every rounding mode.
//
// A value is first converted to the nearest result. The other modes then step to a neighbour, going by the error.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/convert.cpp"
#include <hwy/foreach_target.h>

#include <algorithm>
#include <limits>

#include "simd/math-inl.h"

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

template <Rounding kMode, class V>
HWY_INLINE V RoundedToWhole(V value) {
  const V magnitude = hn::Abs(value);
  const V one = Splat<V>(1);
  const V noFraction = Splat<V>(0x1p23F);
  V whole = (magnitude + noFraction) - noFraction;
  if constexpr (kMode == NearestAway) {
    whole = whole + hn::IfThenElseZero(magnitude - whole == Splat<V>(0.5F), one);
  } else if constexpr (kMode != NearestEven) {
    whole = whole - hn::IfThenElseZero(whole > magnitude, one);
    const auto outward = kMode == Down ? value < Splat<V>(0) : value > Splat<V>(0);
    if constexpr (kMode != TowardZero) whole = whole + hn::IfThenElseZero(hn::And(outward, whole < magnitude), one);
  }
  return hn::IfThenElse(magnitude < noFraction, hn::CopySign(whole, value), value);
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

// Loads integers of up to 32 bits into int32 lanes. uint32 values that do not fit saturate.
template <class Tag, class From>
HWY_INLINE auto LoadInts(Tag tag, const From* from) {
  const auto value = hn::LoadU(hn::Rebind<From, Tag>(), from);
  if constexpr (sizeof(From) < 4)
    return hn::PromoteTo(tag, value);
  else
    return hn::BitCast(tag, hn::Min(value, Splat<decltype(hn::Zero(hn::Rebind<From, Tag>()))>(INT32_MAX)));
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

template <class T>
constexpr bool kIsFloat = !std::is_integral_v<T>;

// 32-bit lanes, as many as the wider of the two types allows.
template <class To, class From>
using ConvertTag =
    hn::Rebind<float, hn::ScalableTag<std::conditional_t<sizeof(To) == 8 || sizeof(From) == 8, double, float>>>;

template <class To, class From, Rounding kMode>
HWY_INLINE void ConvertVector(To* to, const From* from) {
  const ConvertTag<To, From> floats;
  const hn::RebindToSigned<decltype(floats)> ints;
  if constexpr (std::is_same_v<From, int64_t> && kIsFloat<To>) {
    StoreLanes(LongsAsFloats<kMode>(floats, from), to);
  } else if constexpr (std::is_same_v<From, int64_t>) {
    const hn::Rebind<int64_t, decltype(floats)> longs;
    const auto clamped = hn::Clamp(hn::LoadU(longs, from), hn::Set(longs, INT32_MIN), hn::Set(longs, INT32_MAX));
    const auto low = hn::TruncateTo(hn::Rebind<uint32_t, decltype(floats)>(),
                                    hn::BitCast(hn::RebindToUnsigned<decltype(longs)>(), clamped));
    StoreInts(AsInts(low), to);
  } else if constexpr (!kIsFloat<From> && !kIsFloat<To>) {
    StoreInts(LoadInts(ints, from), to);
  } else if constexpr (!kIsFloat<From>) {
    const auto value = LoadInts(ints, from);
    const auto low = value & hn::Set(ints, 0xFF);
    if constexpr (kIsFloat16<To>) {
      static_assert(sizeof(From) < 4, "the step through float must be exact");
      StoreNarrowed<kMode>(hn::ConvertTo(floats, value), to);
    } else {
      StoreLanes(RoundedSum<kMode>(hn::ConvertTo(floats, value - low), hn::ConvertTo(floats, low)), to);
    }
  } else if constexpr (!kIsFloat<To>) {
    const auto value = LoadLanes(floats, from);
    const auto whole = hn::IfThenElseZero(value == value, RoundedToWhole<kMode>(value));
    if constexpr (sizeof(To) == 8) {
      const hn::Rebind<int64_t, decltype(floats)> longs;
      const auto wide = hn::PromoteTo(hn::RebindToFloat<decltype(longs)>(), whole);
      const auto limit = hn::Set(hn::RebindToFloat<decltype(longs)>(), 0x1p63);
      const auto inRange = hn::RebindMask(longs, hn::Abs(wide) < limit);
      const auto saturated = hn::Set(longs, INT64_MAX) ^ hn::BroadcastSignBit(AsInts(wide));
      StoreLanes(
          hn::IfThenElse(inRange, hn::ConvertTo(longs, hn::IfThenElseZero(hn::Abs(wide) < limit, wide)), saturated),
          to);
    } else {
      const auto inRange = hn::Abs(whole) < hn::Set(floats, 0x1p31F);
      const auto saturated = hn::Set(ints, INT32_MAX) ^ hn::BroadcastSignBit(AsInts(whole));
      StoreInts(hn::IfThenElse(hn::RebindMask(ints, inRange), hn::ConvertTo(ints, hn::IfThenElseZero(inRange, whole)),
                               saturated),
                to);
    }
  } else if constexpr (std::is_same_v<To, From>) {
    StoreLanes(RoundedToWhole<kMode>(LoadLanes(floats, from)), to);
  } else if constexpr (kIsFloat16<To>) {
    StoreNarrowed<kMode>(LoadLanes(floats, from), to);
  } else {
    StoreLanes(LoadLanes(floats, from), to);
  }
}

template <class To, class From, Rounding kMode>
void Convert(void* destination, const void* source, size_t count) {
  constexpr size_t kStep = hn::MaxLanes(ConvertTag<To, From>());
  auto* dst = static_cast<To*>(destination);
  Reader<From, kStep> src({source});
  size_t done = 0;
  for (; done + kStep <= count; done += kStep) ConvertVector<To, From, kMode>(dst + done, src.At(done));
  if (const size_t rest = count - done; rest != 0) {
    To result[kStep];
    ConvertVector<To, From, kMode>(result, src.Tail(done, rest));
    std::memcpy(dst + done, result, rest * sizeof(To));
  }
}

// 4-bit integers go through bytes, this many at a time.
constexpr size_t kNibbleChunk = 256;

template <class From, Rounding kMode>
void ConvertToNibbles(void* destination, const void* source, size_t count) {
  const hn::ScalableTag<int8_t> tag;
  for (size_t done = 0; done < count; done += kNibbleChunk) {
    const size_t now = std::min(kNibbleChunk, count - done);
    auto* dst = static_cast<int8_t*>(destination) + done / 2;
    int8_t bytes[kNibbleChunk] = {};
    int8_t packed[kNibbleChunk / 2];
    Convert<int8_t, From, kMode>(bytes, static_cast<const From*>(source) + done, now);
    for (size_t i = 0; i < kNibbleChunk / 2; i += hn::Lanes(tag)) {
      hn::Vec<decltype(tag)> low;
      hn::Vec<decltype(tag)> high;
      hn::LoadInterleaved2(tag, bytes + 2 * i, low, high);
      low = hn::Clamp(low, hn::Set(tag, -8), hn::Set(tag, 7)) & hn::Set(tag, 0xF);
      StoreLanes(low | hn::ShiftLeft<4>(hn::Clamp(high, hn::Set(tag, -8), hn::Set(tag, 7))), packed + i);
    }
    if (now % 2 != 0) packed[now / 2] = static_cast<int8_t>(packed[now / 2] | (dst[now / 2] & 0xF0));
    std::memcpy(dst, packed, (now + 1) / 2);
  }
}

template <class To>
void ConvertFromNibbles(void* destination, const void* source, size_t count) {
  const hn::ScalableTag<int8_t> tag;
  for (size_t done = 0; done < count; done += kNibbleChunk) {
    const size_t now = std::min(kNibbleChunk, count - done);
    int8_t packed[kNibbleChunk / 2] = {};
    int8_t bytes[kNibbleChunk];
    std::memcpy(packed, static_cast<const int8_t*>(source) + done / 2, (now + 1) / 2);
    for (size_t i = 0; i < kNibbleChunk / 2; i += hn::Lanes(tag)) {
      const auto pairs = LoadLanes(tag, packed + i);
      hn::StoreInterleaved2(hn::ShiftRight<4>(hn::ShiftLeft<4>(pairs)), hn::ShiftRight<4>(pairs), tag, bytes + 2 * i);
    }
    Convert<To, int8_t, NearestEven>(static_cast<To*>(destination) + done, bytes, now);
  }
}

template <class To, class From, Rounding kMode>
ConvertLoop Instance() {
  if constexpr (std::is_same_v<To, Int4Pair>)
    return ConvertToNibbles<From, kMode>;
  else
    return Convert<To, From, kMode>;
}

template <class To, class From>
ConvertLoop InMode(Rounding rounding) {
  constexpr bool kExact =
      (!kIsFloat<From> && (std::is_same_v<To, Int4Pair> || !kIsFloat<To> || sizeof(To) > sizeof(From))) ||
      (kIsFloat16<From> && std::is_same_v<To, float>);
  if (kExact || rounding == None || rounding == NearestEven) return Instance<To, From, NearestEven>();
  if constexpr (!kExact) {
    if (rounding == Down) return Instance<To, From, Down>();
    if (rounding == Up) return Instance<To, From, Up>();
    if (rounding == NearestAway) return Instance<To, From, NearestAway>();
    if (rounding == TowardZero) return Instance<To, From, TowardZero>();
    if constexpr (kIsFloat16<To> && std::is_same_v<From, float>) {
      if (rounding == ToOdd) return Instance<To, From, ToOdd>();
    }
  }
  return nullptr;
}

template <class From, class... Results>
ConvertLoop Row(ElementType to, Rounding rounding) {
  return TypeList<Results...>::Choose(to, [rounding]<class To>(To*) { return InMode<To, From>(rounding); });
}

ConvertLoop ConvertTable(ElementType to, ElementType from, Rounding rounding) {
  switch (from) {
    case ElementType::Float32: return Row<float, float, Half, BFloat16, int16_t, int32_t, int64_t>(to, rounding);
    case ElementType::Float16:
      return Row<Half, float, Half, BFloat16, Int4Pair, int8_t, uint8_t, int16_t, int32_t>(to, rounding);
    case ElementType::BFloat16: return Row<BFloat16, float, Half, BFloat16, int32_t>(to, rounding);
    case ElementType::Int8: return Row<int8_t, Half, int16_t, int32_t>(to, rounding);
    case ElementType::UInt8: return Row<uint8_t, Half, uint16_t, uint32_t>(to, rounding);
    case ElementType::Int16:
      return Row<int16_t, float, Half, Int4Pair, int8_t, uint8_t, int32_t, uint32_t>(to, rounding);
    case ElementType::UInt16: return Row<uint16_t, uint8_t, uint32_t>(to, rounding);
    case ElementType::Int32: return Row<int32_t, float, int8_t, uint8_t, int16_t, uint16_t, int64_t>(to, rounding);
    case ElementType::UInt32: return Row<uint32_t, uint8_t, int16_t, uint16_t>(to, rounding);
    case ElementType::Int64: return Row<int64_t, float, int32_t>(to, rounding);
    case ElementType::Int4:
      return TypeList<Half, BFloat16, int16_t>::Choose(
          to, []<class To>(To*) -> ConvertLoop { return ConvertFromNibbles<To>; });
    default: return nullptr;
  }
}

}  // namespace
}  // namespace asctwin::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace asctwin::simd {

HWY_EXPORT(ConvertTable);

ConvertLoop FindConvert(ElementType to, ElementType from, Rounding rounding) {
  return HWY_DYNAMIC_DISPATCH(ConvertTable)(to, from, rounding);
}

}  // namespace asctwin::simd
#endif
