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

template <bool kBypassCache>
void Transfer(void* destination, const void* source, size_t bytes, const void* upcoming) {
  constexpr size_t kLine = 64;
  const TagOf<uint8_t> tag;
  auto* dst = static_cast<uint8_t*>(destination);
  const auto* src = static_cast<const uint8_t*>(source);
  size_t done = std::min(bytes, (0 - reinterpret_cast<uintptr_t>(dst)) % kLine);
  if (done != 0) std::memcpy(dst, src, done);
  for (; done + kLine <= bytes; done += kLine) {
    if (upcoming != nullptr) __builtin_prefetch(static_cast<const uint8_t*>(upcoming) + done, 0, 2);
    for (size_t at = done; at < done + kLine; at += kLanes<uint8_t>) {
      const auto lanes = hn::LoadU(tag, src + at);
      kBypassCache ? hn::Stream(lanes, tag, dst + at) : hn::Store(lanes, tag, dst + at);
    }
  }
  if (done != bytes) std::memcpy(dst + done, src + done, bytes - done);
}

TransferLoop TransferTable(bool bypassCache) { return bypassCache ? Transfer<true> : Transfer<false>; }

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
HWY_EXPORT(TransferTable);
HWY_EXPORT(LargestOf);

GatherLoop FindGather(uint32_t elementBits) { return HWY_DYNAMIC_DISPATCH(GatherTable)(elementBits); }
SpreadLoop FindSpread(uint32_t elementBits) { return HWY_DYNAMIC_DISPATCH(SpreadTable)(elementBits); }
TransferLoop FindTransfer(bool bypassCache) { return HWY_DYNAMIC_DISPATCH(TransferTable)(bypassCache); }
void FinishBypassing() { hwy::FlushStream(); }
uint32_t Largest(const uint32_t* values, size_t count) { return HWY_DYNAMIC_DISPATCH(LargestOf)(values, count); }

}  // namespace asctwin::simd
#endif
