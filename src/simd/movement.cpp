// Loops that move elements about without changing them.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/movement.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>

#include <algorithm>

#include "simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace asctwin::simd::HWY_NAMESPACE {
namespace {

template <class T>
void Gather(void* destination, const void* base, const uint32_t* offsets, size_t count) {
  // No instruction set gathers less than 32 bits.
  using Word = std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>;
  const TagOf<Word> words;
  const hn::Rebind<T, decltype(words)> elements;
  auto* dst = static_cast<T*>(destination);
  size_t done = 0;
  for (; done + kLanes<Word> <= count; done += kLanes<Word>) {
    const auto narrow = AsInts(hn::LoadU(hn::Rebind<uint32_t, decltype(words)>(), offsets + done));
    const auto* from = static_cast<const Word*>(base);
    if constexpr (sizeof(T) == 8) {
      StoreLanes(hn::GatherOffset(words, from, hn::PromoteTo(hn::RebindToSigned<decltype(words)>(), narrow)),
                 dst + done);
    } else if constexpr (sizeof(T) == 4) {
      StoreLanes(hn::GatherOffset(words, from, narrow), dst + done);
    } else {
      StoreLanes(hn::TruncateTo(elements, hn::GatherOffset(words, from, narrow)), dst + done);
    }
  }
  for (; done < count; ++done) std::memmove(dst + done, static_cast<const std::byte*>(base) + offsets[done], sizeof(T));
}

template <class T>
void Spread(void* destination, size_t step, const void* source, size_t count) {
  constexpr size_t kCopies = 32 / sizeof(T);
  const hn::CappedTag<T, kCopies> tag;
  for (size_t i = 0; i < count; ++i) {
    const auto value = hn::Set(tag, static_cast<const T*>(source)[i]);
    auto* block = reinterpret_cast<T*>(static_cast<std::byte*>(destination) + i * step);
    for (size_t lane = 0; lane < kCopies; lane += hn::Lanes(tag)) hn::StoreU(value, tag, block + lane);
  }
}

GatherLoop GatherTable(uint32_t elementBits) {
  return ForWidth(elementBits, []<class T>(T*) -> GatherLoop { return Gather<T>; });
}

SpreadLoop SpreadTable(uint32_t elementBits) {
  return ForWidth(elementBits, []<class T>(T*) -> SpreadLoop { return Spread<T>; });
}

void TransferBytes(void* destination, const void* source, size_t bytes, bool bypassCache) {
  constexpr size_t kLine = 64;
  const TagOf<uint8_t> tag;
  auto* dst = static_cast<uint8_t*>(destination);
  const auto* src = static_cast<const uint8_t*>(source);
  size_t done = std::min(bytes, (0 - reinterpret_cast<uintptr_t>(dst)) % kLine);
  std::memcpy(dst, src, done);
  if (bypassCache) {
    for (; done + kLine <= bytes; done += kLine) {
      for (size_t at = 0; at < kLine; at += kLanes<uint8_t>)
        hn::Stream(hn::LoadU(tag, src + done + at), tag, dst + done + at);
    }
    hwy::FlushStream();
  }
  for (; done + kLine <= bytes; done += kLine) {
    // What follows the source is most likely the next tile, which can arrive in L2 while this one is computed.
    __builtin_prefetch(src + bytes + done, 0, 2);
    for (size_t at = 0; at < kLine; at += kLanes<uint8_t>)
      hn::Store(hn::LoadU(tag, src + done + at), tag, dst + done + at);
  }
  std::memcpy(dst + done, src + done, bytes - done);
}

uint32_t LargestOf(const uint32_t* values, size_t count) {
  const TagOf<uint32_t> tag;
  auto lanes = hn::Zero(tag);
  size_t done = 0;
  for (; done + kLanes<uint32_t> <= count; done += kLanes<uint32_t>)
    lanes = hn::Max(lanes, LoadLanes(tag, values + done));
  uint32_t largest = hn::GetLane(hn::MaxOfLanes(tag, lanes));
  for (; done < count; ++done) largest = std::max(largest, values[done]);
  return largest;
}

}  // namespace
}  // namespace asctwin::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace asctwin::simd {

HWY_EXPORT(GatherTable);
HWY_EXPORT(SpreadTable);
HWY_EXPORT(TransferBytes);
HWY_EXPORT(LargestOf);

GatherLoop FindGather(uint32_t elementBits) { return HWY_DYNAMIC_DISPATCH(GatherTable)(elementBits); }
SpreadLoop FindSpread(uint32_t elementBits) { return HWY_DYNAMIC_DISPATCH(SpreadTable)(elementBits); }
void Transfer(void* dst, const void* src, size_t bytes, bool bypassCache) {
  HWY_DYNAMIC_DISPATCH(TransferBytes)(dst, src, bytes, bypassCache);
}
uint32_t Largest(const uint32_t* values, size_t count) { return HWY_DYNAMIC_DISPATCH(LargestOf)(values, count); }

}  // namespace asctwin::simd
#endif
