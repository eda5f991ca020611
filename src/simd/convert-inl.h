// What all conversions share: rounding to whole numbers, and the loops that apply a conversion of one vector.
#if defined(ASCTWIN_SIMD_CONVERT_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef ASCTWIN_SIMD_CONVERT_INL_H_
#undef ASCTWIN_SIMD_CONVERT_INL_H_
#else
#define ASCTWIN_SIMD_CONVERT_INL_H_
#endif

#include <algorithm>

#include "asctwin/numerics/small_numbers.h"
#include "simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace asctwin::simd::HWY_NAMESPACE {

// The table of convert_small_floats.cpp, for the same instruction set.
ConvertLoop SmallFloatTable(ElementType to, ElementType from, Rounding rounding, Overflow overflow);

template <Rounding kMode, class V>
HWY_INLINE V RoundedToWhole(V value) {
  using enum Rounding;
  const V magnitude = hn::Abs(value);
  const V one = Splat<V>(1);
  const V noFraction = Splat<V>(hwy::MantissaEnd<hn::TFromV<V>>());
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

// 32-bit lanes, as many as the wider of the two types allows.
template <class To, class From>
using ConvertTag =
    hn::Rebind<float, hn::ScalableTag<std::conditional_t<sizeof(To) == 8 || sizeof(From) == 8, double, float>>>;

// To `kConvertVector`, a 4-bit element is the low half of a byte of its own.
template <class To, class From, auto kConvertVector>
void ConvertUnpacked(void* destination, const void* source, size_t count) {
  constexpr size_t kStep = hn::MaxLanes(ConvertTag<To, From>());
  auto* dst = static_cast<To*>(destination);
  Reader<From, kStep> src({source});
  size_t done = 0;
  for (; done + kStep <= count; done += kStep) kConvertVector(dst + done, src.At(done));
  if (const size_t rest = count - done; rest != 0) {
    To result[kStep];
    kConvertVector(result, src.Tail(done, rest));
    std::memcpy(dst + done, result, rest * sizeof(To));
  }
}

// 4-bit elements go through bytes, this many at a time.
constexpr size_t kNibbleChunk = 256;

HWY_NOINLINE inline void ConvertToNibbles(ConvertLoop toBytes, size_t sourceBytes, void* destination,
                                          const void* source, size_t count) {
  const hn::ScalableTag<uint8_t> tag;
  for (size_t done = 0; done < count; done += kNibbleChunk) {
    const size_t now = std::min(kNibbleChunk, count - done);
    auto* dst = static_cast<uint8_t*>(destination) + done / 2;
    uint8_t bytes[kNibbleChunk] = {};
    uint8_t packed[kNibbleChunk / 2];
    toBytes(bytes, static_cast<const uint8_t*>(source) + done * sourceBytes, now);
    if (now % 2 != 0) bytes[now] = dst[now / 2] >> 4;
    for (size_t i = 0; i < kNibbleChunk / 2; i += hn::Lanes(tag)) {
      hn::Vec<decltype(tag)> low;
      hn::Vec<decltype(tag)> high;
      hn::LoadInterleaved2(tag, bytes + 2 * i, low, high);
      StoreLanes((low & hn::Set(tag, 0xF)) | hn::ShiftLeft<4>(high), packed + i);
    }
    std::memcpy(dst, packed, (now + 1) / 2);
  }
}

// Each byte gets copies of its element's top bit, which makes an int4 the int8 of the same value.
HWY_NOINLINE inline void ConvertFromNibbles(ConvertLoop fromBytes, size_t resultBytes, void* destination,
                                            const void* source, size_t count) {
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
    fromBytes(static_cast<uint8_t*>(destination) + done * resultBytes, bytes, now);
  }
}

template <class To, class From, auto kConvertVector>
void Convert(void* dst, const void* src, size_t count) {
  constexpr ConvertLoop kUnpacked = ConvertUnpacked<To, From, kConvertVector>;
  if constexpr (kBitsOf<To> == 4)
    ConvertToNibbles(kUnpacked, sizeof(From), dst, src, count);
  else if constexpr (kBitsOf<From> == 4)
    ConvertFromNibbles(kUnpacked, sizeof(To), dst, src, count);
  else
    kUnpacked(dst, src, count);
}

// Picks among the instances of a loop: `pick` gets the one of kModes that equals `rounding`, as a constant.
template <Rounding... kModes>
struct ModeList {
  template <class Pick>
  static ConvertLoop Choose(Rounding rounding, Pick pick) {
    const Rounding wanted = rounding == Rounding::None ? std::min({kModes...}) : rounding;
    ConvertLoop loop = nullptr;
    (void)((kModes == wanted && (loop = pick(std::integral_constant<Rounding, kModes>()), true)) || ...);
    return loop;
  }
};
template <Rounding... kMore>
using FiveModesAnd = ModeList<Rounding::NearestEven, Rounding::Down, Rounding::Up, Rounding::NearestAway,
                              Rounding::TowardZero, kMore...>;

}  // namespace asctwin::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
