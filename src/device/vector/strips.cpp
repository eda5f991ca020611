#include "device/vector/strips.h"

#include <algorithm>
#include <atomic>
#include <ctime>
#include <span>
#include <utility>

#include "device/core/core.h"
#include "device/launch/watchdog.h"

namespace asctwin {
namespace {

// A multiple of every vector's lanes, and of the bits in a word of Compare's.
constexpr uint64_t kStripLanes = 1024;

ScalarWindow& LocalWindow() { return scalarWindows[static_cast<int>(Space::Local)]; }

// Asking the system takes longer than a small launch, so an answer is kept for less time than attaching takes.
bool DebuggerIsAttached() {
  constexpr int64_t kKeptMilliseconds = 10;
  static std::atomic<int64_t> askAgainAt;
  static std::atomic<bool> isAttached;
  timespec time;
  clock_gettime(CLOCK_MONOTONIC_COARSE, &time);
  if (const int64_t now = time.tv_sec * 1000 + time.tv_nsec / 1'000'000; now >= askAgainAt) {
    isAttached = IsBeingDebugged();
    askAgainAt = now + kKeptMilliseconds;
  }
  return isAttached;
}

std::byte* LaneOf(const Strips::Array& array, uint64_t lane) { return array.start + lane * array.laneBits / 8; }

void RunStrip(const Strips::Step& step, uint64_t first, uint64_t count) {
  const auto source = [&](int i) {
    return step.src[i].laneBits != 0 ? simd::Source{LaneOf(step.src[i], first)} : simd::Source{&step.scalar, true};
  };
  std::byte* const dst = LaneOf(step.dst, first);
  if (const auto* loop = std::get_if<simd::Loop>(&step.loop))
    (*loop)(dst, source(0), source(1), count);
  else if (const auto* convert = std::get_if<simd::ConvertLoop>(&step.loop))
    (*convert)(dst, source(0).data, count);
  else
    std::get<simd::SelectLoop>(step.loop)(dst, LaneOf(step.src[2], first), 0, source(0), source(1), count);
}

}  // namespace

void Strips::Clear() {
  stepCount_ = regionCount_ = mostLanes_ = 0;
  stopped_ = false;
  prefetcher.Clear();
}

void Strips::Stop() {
  Run();
  if (!std::exchange(stopped_, true)) prefetcher.Clear();
}

// Strips are independent if, wherever something is written, a lane is the same bytes to every step.
bool Strips::Claim(const Array& array, uint64_t lanes, bool written) {
  if (array.laneBits == 0) return true;
  const std::byte* end = array.start + (lanes * array.laneBits + 7) / 8;
  Region* same = nullptr;
  const auto regions = std::span(regions_).first(regionCount_);
  for (Region& region : regions) {
    if (region.array.start == array.start && region.array.laneBits == array.laneBits) same = &region;
  }
  if (same != nullptr) {
    if (end <= same->end && (same->written || !written)) return true;
    end = std::max(end, same->end);
    written |= same->written;
  }
  for (const Region& region : regions) {
    if (&region != same && (written || region.written) && array.start < region.end && region.array.start < end)
      return false;
  }
  if (same == nullptr && regionCount_ == regions_.size()) return false;
  (same != nullptr ? *same : regions_[regionCount_++]) = {array, end, written};
  return true;
}

bool Strips::Claim(const Step& step) {
  return stepCount_ < steps_.size() && Claim(step.dst, step.lanes, true) &&
         std::ranges::all_of(step.src, [&](const Array& source) { return Claim(source, step.lanes, false); });
}

bool Strips::Add(const Step& step) {
  if (stopped_ || step.lanes < kStripLanes || DebuggerIsAttached()) return false;
  if (!Claim(step)) {
    Run();
    regionCount_ = 0;
    if (!Claim(step)) {
      regionCount_ = 0;
      return false;
    }
  }
  // GetValue and SetValue then have to ask the device.
  if (stepCount_ == 0) scalarWindowBytes_ = std::exchange(LocalWindow().size, 0);
  steps_[stepCount_++] = step;
  mostLanes_ = std::max(mostLanes_, step.lanes);
  return true;
}

void Strips::RunIfUsing(const std::byte* start, uint64_t bytes) {
  const auto overlaps = [&](const Region& region) { return start < region.end && region.array.start < start + bytes; };
  if (std::ranges::any_of(std::span(regions_).first(regionCount_), overlaps)) Run();
}

bool Strips::RunAndStore(std::byte* dst, const std::byte* src, uint64_t bytes, bool bypassCache) {
  for (const Region& region : std::span(regions_).first(regionCount_)) {
    if (region.array.start != src || !region.written) continue;
    const uint64_t lanes = (8 * bytes + region.array.laneBits - 1) / region.array.laneBits;
    if (!Claim(region.array, lanes, false)) return false;
    mostLanes_ = std::max(mostLanes_, lanes);
    RunWith({dst, region.array, bytes, bypassCache});
    return true;
  }
  return false;
}

void Strips::RunWith(const Store& store) {
  const auto steps = std::span(steps_).first(stepCount_);
  // Memory then works while the processor does.
  const uint64_t linesEach = prefetcher.LinesLeft() / (steps.size() * (mostLanes_ / kStripLanes)) + 1;
  const simd::TransferLoop transfer = simd::FindTransfer(store.bypassCache);
  for (uint64_t first = 0; first < mostLanes_; first += kStripLanes) {
    for (const Step& step : steps) {
      prefetcher.Fetch(linesEach);
      if (first < step.lanes) RunStrip(step, first, std::min(kStripLanes, step.lanes - first));
    }
    if (const uint64_t stored = first * store.src.laneBits / 8; stored < store.bytes) {
      transfer(store.dst + stored, store.src.start + stored,
               std::min(kStripLanes * store.src.laneBits / 8, store.bytes - stored), nullptr);
    }
  }
  if (store.bypassCache) simd::FinishBypassing();
  stepCount_ = regionCount_ = mostLanes_ = 0;
  LocalWindow().size = scalarWindowBytes_;
  currentCore->AnnounceIfDone();
}

void ExposeLocalMemory() {
  if (currentCore != nullptr) currentCore->strips.Stop();
}

}  // namespace asctwin
