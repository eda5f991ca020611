// Loops that write or read one bit for each element.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/predicates.cpp"
#include <hwy/foreach_target.h>

#include <algorithm>

#include "simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace asctwin::simd::HWY_NAMESPACE {
namespace {

// Bits are handled a word at a time. No vector has more lanes.
constexpr size_t kWordBits = 64;

template <Comparison kComparison, class V>
HWY_INLINE auto Holds(V a, V b) {
  if constexpr (kComparison == Comparison::Less) return a < b;
  if constexpr (kComparison == Comparison::Greater) return b < a;
  if constexpr (kComparison == Comparison::Equal) return a == b;
  if constexpr (kComparison == Comparison::LessEqual) return hn::Or(a < b, a == b);
  if constexpr (kComparison == Comparison::GreaterEqual) return hn::Or(b < a, a == b);
  if constexpr (kComparison == Comparison::NotEqual) return hn::Not(a == b);
  if constexpr (kComparison == Comparison::LessOrGreater) return hn::Or(a < b, b < a);
}

template <Comparison kComparison, class T>
HWY_INLINE uint64_t CompareWord(const T* a, const T* b) {
  const TagOf<T> tag;
  uint64_t word = 0;
  for (size_t i = 0; i < kWordBits; i += kLanes<T>) {
    uint64_t bits = 0;
    hn::StoreMaskBits(tag, Holds<kComparison>(LoadLanes(tag, a + i), LoadLanes(tag, b + i)),
                      reinterpret_cast<uint8_t*>(&bits));
    word |= bits << i;
  }
  return word;
}

template <Comparison kComparison, class T>
void Compare(void* destination, Source a, Source b, size_t count) {
  auto* dst = static_cast<uint8_t*>(destination);
  Reader<T, kWordBits> first(a);
  Reader<T, kWordBits> second(b);
  size_t done = 0;
  for (; done + kWordBits <= count; done += kWordBits) {
    const uint64_t word = CompareWord<kComparison>(first.At(done), second.At(done));
    std::memcpy(dst + done / 8, &word, sizeof word);
  }
  if (const size_t rest = count - done; rest != 0) {
    const uint64_t word = CompareWord<kComparison>(first.Tail(done, rest), second.Tail(done, rest)) & ~(~0ULL << rest);
    std::memcpy(dst + done / 8, &word, (rest + 7) / 8);
  }
}

HWY_INLINE uint64_t ReadBits(const uint8_t* bits, size_t first, size_t count) {
  const size_t shift = first % 8;
  uint64_t word = 0;
  std::memcpy(&word, bits + first / 8, count == kWordBits ? 8 : std::min<size_t>((shift + count + 7) / 8, 8));
  if (shift + count <= kWordBits) return word >> shift;
  return word >> shift | uint64_t{bits[first / 8 + 8]} << (kWordBits - shift);
}

template <class T>
HWY_INLINE void SelectWord(T* dst, uint64_t word, const T* a, const T* b) {
  const TagOf<T> tag;
  for (size_t i = 0; i < kWordBits; i += kLanes<T>) {
    const uint64_t bits = word >> i;
    const auto mask = hn::LoadMaskBits(tag, reinterpret_cast<const uint8_t*>(&bits));
    StoreLanes(hn::IfThenElse(mask, LoadLanes(tag, a + i), LoadLanes(tag, b + i)), dst + i);
  }
}

template <class T>
void Select(void* destination, const void* choices, size_t firstBit, Source a, Source b, size_t count) {
  auto* dst = static_cast<T*>(destination);
  const auto* bits = static_cast<const uint8_t*>(choices);
  Reader<T, kWordBits> first(a);
  Reader<T, kWordBits> second(b);
  size_t done = 0;
  for (; done + kWordBits <= count; done += kWordBits) {
    SelectWord(dst + done, ReadBits(bits, firstBit + done, kWordBits), first.At(done), second.At(done));
  }
  if (const size_t rest = count - done; rest != 0) {
    T result[kWordBits];
    SelectWord(result, ReadBits(bits, firstBit + done, rest), first.Tail(done, rest), second.Tail(done, rest));
    std::memcpy(dst + done, result, rest * sizeof(T));
  }
}

Loop CompareTable(Comparison comparison, ElementType type) {
  return IntsAnd<float, double, Half, BFloat16>::Choose(type, [comparison]<class T>(T*) -> Loop {
    switch (comparison) {
      case Comparison::Less: return Compare<Comparison::Less, T>;
      case Comparison::Greater: return Compare<Comparison::Greater, T>;
      case Comparison::Equal: return Compare<Comparison::Equal, T>;
      case Comparison::LessEqual: return Compare<Comparison::LessEqual, T>;
      case Comparison::GreaterEqual: return Compare<Comparison::GreaterEqual, T>;
      case Comparison::NotEqual: return Compare<Comparison::NotEqual, T>;
      case Comparison::LessOrGreater: return Compare<Comparison::LessOrGreater, T>;
      default: return nullptr;
    }
  });
}

SelectLoop SelectTable(uint32_t elementBits) {
  return ForWidth(elementBits, []<class T>(T*) -> SelectLoop { return Select<T>; });
}

}  // namespace
}  // namespace asctwin::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace asctwin::simd {

HWY_EXPORT(CompareTable);
HWY_EXPORT(SelectTable);

Loop FindCompare(Comparison comparison, ElementType type) {
  return HWY_DYNAMIC_DISPATCH(CompareTable)(comparison, type);
}
SelectLoop FindSelect(uint32_t elementBits) { return HWY_DYNAMIC_DISPATCH(SelectTable)(elementBits); }

}  // namespace asctwin::simd
#endif
