// How each element type enters and leaves a vector. Highway includes this once for each instruction set.
#if defined(ASCTWIN_SIMD_LANES_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef ASCTWIN_SIMD_LANES_INL_H_
#undef ASCTWIN_SIMD_LANES_INL_H_
#else
#define ASCTWIN_SIMD_LANES_INL_H_
#endif

#include <hwy/highway.h>

#include <cstring>

#include "simd/simd.h"

HWY_BEFORE_NAMESPACE();
namespace asctwin::simd::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// The type that elements are computed in.
template <class T>
using LaneOf = std::conditional_t<kIsFloat16<T>, float, T>;
template <class T>
using TagOf = hn::ScalableTag<LaneOf<T>>;
template <class T>
constexpr size_t kLanes = hn::MaxLanes(TagOf<T>());

template <class V>
using UnsignedTag = hn::RebindToUnsigned<hn::DFromV<V>>;
template <class V>
using SignedTag = hn::RebindToSigned<hn::DFromV<V>>;
template <class V>
constexpr bool kHoldsFloats = std::is_floating_point_v<hn::TFromV<V>>;

template <class V, class Number>
HWY_INLINE V Splat(Number value) {
  return hn::Set(hn::DFromV<V>(), static_cast<hn::TFromV<V>>(value));
}

template <class V>
HWY_INLINE auto AsInts(V value) {
  return hn::BitCast(SignedTag<V>(), value);
}

// Highway's own half conversions are only right where the processor has them.
constexpr bool kNativeHalf = HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2;

// The float value of 16-bit patterns that sit in 32-bit lanes.
template <class T, class Ints>
HWY_INLINE auto Widen(Ints bits) {
  const hn::RebindToFloat<hn::DFromV<Ints>> floats;
  if constexpr (std::is_same_v<T, BFloat16>) {
    return hn::BitCast(floats, hn::ShiftLeft<16>(bits));
  } else {
    const Ints magnitude = bits & Splat<Ints>(0x7FFF);
    const Ints shifted = hn::ShiftLeft<13>(magnitude);
    const Ints subnormal = AsInts(hn::ConvertTo(floats, magnitude) * hn::Set(floats, 0x1p-24F));
    Ints wide = hn::IfThenElse(magnitude < Splat<Ints>(0x400), subnormal, shifted + Splat<Ints>(112 << 23));
    wide = hn::IfThenElse(magnitude > Splat<Ints>(0x7BFF), shifted | Splat<Ints>(0x7F800000), wide);
    return hn::BitCast(floats, wide | hn::ShiftLeft<16>(bits ^ magnitude));
  }
}

template <int kDropped, class Ints>
HWY_INLINE Ints ShiftRightToEven(Ints bits) {
  const Ints odd = hn::ShiftRight<kDropped>(bits) & Splat<Ints>(1);
  return hn::ShiftRight<kDropped>(bits + Splat<Ints>((1 << (kDropped - 1)) - 1) + odd);
}

// The 16-bit patterns nearest to floats, in 32-bit lanes.
template <class T, class Floats>
HWY_INLINE auto Narrow(Floats value) {
  using Ints = decltype(AsInts(value));
  const Ints magnitude = hn::Min(AsInts(hn::Abs(value)), Splat<Ints>(0x7F800001));
  Ints narrow;
  if constexpr (std::is_same_v<T, BFloat16>) {
    narrow = ShiftRightToEven<16>(magnitude);
  } else {
    // Adding 0.5 lines a small value up so that the addition itself rounds it to a multiple of 2^-24.
    const Ints subnormal = AsInts(hn::Abs(value) + Splat<Floats>(0.5F)) - AsInts(Splat<Floats>(0.5F));
    const Ints normal = hn::Min(ShiftRightToEven<13>(magnitude - Splat<Ints>(112 << 23)), Splat<Ints>(T::kInfinity));
    narrow = hn::IfThenElse(magnitude < Splat<Ints>(113 << 23), subnormal, normal);
  }
  narrow = narrow | hn::IfThenElseZero(magnitude > Splat<Ints>(0x7F800000), Splat<Ints>(T::kQuietBit));
  return narrow | (hn::ShiftRight<16>(AsInts(value)) & Splat<Ints>(T::kSignBit));
}

// Not called Load and Store, since argument-dependent lookup would prefer Highway's, which need alignment.
template <class T, class Tag>
HWY_INLINE auto LoadLanes(Tag tag, const T* from) {
  if constexpr (!kIsFloat16<T>) {
    return hn::LoadU(tag, from);
  } else {
    const auto bits = hn::LoadU(hn::Rebind<uint16_t, Tag>(), reinterpret_cast<const uint16_t*>(from));
    if constexpr (kNativeHalf && std::is_same_v<T, Half>) {
      return hn::PromoteTo(tag, hn::BitCast(hn::Rebind<hwy::float16_t, Tag>(), bits));
    } else {
      return Widen<T>(hn::PromoteTo(hn::RebindToSigned<Tag>(), bits));
    }
  }
}

template <class Ints, class T>
HWY_INLINE void StorePatterns(Ints bits, T* to) {
  const hn::Rebind<uint16_t, hn::DFromV<Ints>> narrow;
  hn::StoreU(hn::DemoteTo(narrow, bits), narrow, reinterpret_cast<uint16_t*>(to));
}

template <class V, class T>
HWY_INLINE void StoreLanes(V value, T* to) {
  using Tag = hn::DFromV<V>;
  if constexpr (!kIsFloat16<T>) {
    hn::StoreU(value, Tag(), to);
  } else if constexpr (kNativeHalf && std::is_same_v<T, Half>) {
    const hn::Rebind<uint16_t, Tag> narrow;
    hn::StoreU(hn::BitCast(narrow, hn::DemoteTo(hn::Rebind<hwy::float16_t, Tag>(), value)), narrow,
               reinterpret_cast<uint16_t*>(to));
  } else {
    StorePatterns(Narrow<T>(value), to);
  }
}

// Reads a Source vector by vector. A repeated element is an array that never advances, so one loop serves both.
template <class T, size_t kCount = kLanes<T>>
class Reader {
 public:
  HWY_INLINE explicit Reader(Source source)
      : data_(static_cast<const T*>(source.data)), step_(source.repeated ? 0 : 1) {
    if (source.repeated) {
      T element;
      std::memcpy(&element, source.data, sizeof element);
      for (T& copy : spare_) copy = element;
      data_ = spare_;
    }
  }

  HWY_INLINE const T* At(size_t index) const { return data_ + index * step_; }

  // The last `count` elements, which do not fill a vector, followed by zeros.
  HWY_INLINE const T* Tail(size_t index, size_t count) {
    if (step_ != 0) {
      std::memset(static_cast<void*>(spare_), 0, sizeof spare_);
      std::memcpy(spare_, data_ + index, count * sizeof(T));
    }
    return spare_;
  }

 private:
  const T* data_;
  size_t step_;
  T spare_[kCount];
};

// For the few operations that an instruction set has no vector form of.
template <class Function, class V, class... More>
HWY_INLINE V LaneByLane(Function function, V first, More... more) {
  const hn::DFromV<V> tag;
  constexpr size_t kCount = hn::MaxLanes(tag);
  struct Spilled {
    hn::TFromV<V> lanes[kCount];
  };
  Spilled inputs[1 + sizeof...(More)];
  size_t next = 0;
  hn::StoreU(first, tag, inputs[next++].lanes);
  (hn::StoreU(more, tag, inputs[next++].lanes), ...);
  for (size_t i = 0; i < kCount; ++i) {
    auto& result = inputs[0].lanes[i];
    if constexpr (sizeof...(More) == 1) {
      result = function(result, inputs[1].lanes[i]);
    } else {
      result = function(result, inputs[1].lanes[i], inputs[2].lanes[i]);
    }
  }
  return hn::LoadU(tag, inputs[0].lanes);
}

// Picks among the instances of a loop: `pick` gets a null pointer to each of Types that equals `type`.
template <class... Types>
struct TypeList {
  template <class Pick>
  static auto Choose(ElementType type, Pick pick) {
    std::common_type_t<decltype(pick(static_cast<Types*>(nullptr)))...> loop = nullptr;
    (void)((ElementTypeOf<Types>() == type && (loop = pick(static_cast<Types*>(nullptr)), true)) || ...);
    return loop;
  }
};
template <class... Floats>
using IntsAnd = TypeList<int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t, Floats...>;
using Numbers = IntsAnd<float, Half, BFloat16>;

// The same for loops that only move bits, and so only care about the width.
template <class Pick>
auto ForWidth(uint32_t bits, Pick pick) -> decltype(pick(static_cast<uint8_t*>(nullptr))) {
  switch (bits) {
    case 8: return pick(static_cast<uint8_t*>(nullptr));
    case 16: return pick(static_cast<uint16_t*>(nullptr));
    case 32: return pick(static_cast<uint32_t*>(nullptr));
    case 64: return pick(static_cast<uint64_t*>(nullptr));
    default: return nullptr;
  }
}

}  // namespace asctwin::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
