// Turns masks, repeats and strides into runs of lanes that lie side by side in every operand.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <initializer_list>

#include "device/core/execute.h"
#include "simd/simd.h"

namespace asctwin {

struct LaneRun {
  uint64_t repeat;
  uint32_t lane;
  uint64_t count;
};

// The 910B runs an instruction that takes a count through the core's mask, and then resets that.
inline void ResetMaskAfterCount(Core& core) {
  if (!core.Arch().countUsesMask) return;
  core.registers.maskIsCount = false;
  core.registers.mask[0] = core.registers.mask[1] = ~0ULL;
}

// The count of an instruction that takes one. Fails the launch if that is negative.
uint64_t RequireCount(Core& core, const Lanes& lanes, const char* api);

// How many repeats the chip runs, whose field for them has 8 bits.
uint32_t RepeatsOf(const Core& core, const Lanes& lanes, const char* api);

// The lanes that work, once the core's mask has been taken into account.
class ActiveLanes {
 public:
  // The ways in which a few instructions take more than the others.
  enum class Extra : uint8_t {
    None,
    MasksBytes,   // A repeat of 8-bit elements has more lanes than the mask has bits, so others need a count for them.
    ManyRepeats,  // More than 255.
  };

  // Also leaves the core's mask as the instruction does. `widestBits` sets the lanes of a repeat.
  ActiveLanes(Core& core, const Lanes& lanes, uint32_t widestBits, const char* api, Extra extra = Extra::None);
  static ActiveLanes FirstOf(uint64_t count, uint32_t perRepeat);

  uint32_t PerRepeat() const { return perRepeat_; }
  uint64_t Repeats() const { return repeats_; }
  bool Empty() const { return repeats_ == 0; }
  // Whether they are simply the first Limit() lanes.
  bool HasNoHoles() const { return rangeCount_ == 1 && ranges_[0].begin == 0 && ranges_[0].end == perRepeat_; }
  uint64_t Limit() const { return limit_; }
  // How many lanes work, in all repeats together.
  uint64_t Count() const;
  // One past the highest lane that works in this repeat.
  uint32_t EndOf(uint64_t repeat) const {
    return static_cast<uint32_t>(std::min<uint64_t>(ranges_[rangeCount_ - 1].end, limit_ - repeat * perRepeat_));
  }

  // Runs never cross a multiple of `granule` lanes within a repeat. With 0 they may even span repeats.
  template <class Visit>
  void ForEachRun(uint32_t granule, Visit visit) const {
    if (granule == 0 && HasNoHoles()) return visit(LaneRun{0, 0, limit_});
    for (uint64_t repeat = 0; repeat < repeats_; ++repeat) ForEachRunOf(repeat, granule, visit);
  }

  template <class Visit>
  void ForEachRunOf(uint64_t repeat, uint32_t granule, Visit visit) const {
    const uint32_t last = EndOf(repeat);
    for (int i = 0; i < rangeCount_; ++i) {
      const uint32_t end = std::min<uint32_t>(ranges_[i].end, last);
      for (uint32_t lane = ranges_[i].begin, next = 0; lane < end; lane = next) {
        next = granule == 0 ? end : std::min(end, (lane | (granule - 1)) + 1);
        visit(LaneRun{repeat, lane, next - lane});
      }
    }
  }

 private:
  struct Range {
    uint16_t begin;
    uint16_t end;
  };

  explicit ActiveLanes(uint32_t perRepeat) : perRepeat_(perRepeat) {}
  void SetCoreMask(Core& core, const Lanes& lanes, const char* api) const;
  void TakeCoreMask(Core& core, const Lanes& lanes, const char* api, Extra extra);
  void TakeFirst(uint64_t count);
  void TakeLeading(uint64_t count, uint32_t repeats);
  void TakeBits(const uint64_t (&mask)[2], uint32_t repeats);

  uint32_t perRepeat_;
  uint64_t repeats_ = 0;
  uint64_t limit_ = 0;
  int rangeCount_ = 0;
  std::array<Range, 64> ranges_;
};

// Where each lane of one operand lies.
class Layout {
 public:
  Layout() = default;
  // `scalar` is where the instruction keeps its scalar.
  Layout(Core& core, const Operand& operand, const ActiveLanes& lanes, const void* scalar = nullptr);

  // Fails unless every active lane is inside the UB, and the operand is aligned.
  void Require(Core& core, const ActiveLanes& lanes, const char* api, const char* name, bool written) const;

  uint64_t BitOffset(const LaneRun& run) const {
    constexpr uint32_t kBlockBits = 8 * kBlockBytes;
    const uint64_t inRepeat = uint64_t{run.lane} * laneBits_;
    return run.repeat * repeatBits_ + inRepeat / kBlockBits * blockBits_ + inRepeat % kBlockBits;
  }
  std::byte* At(const LaneRun& run) const { return base_ + BitOffset(run) / 8; }
  simd::Source SourceAt(const LaneRun& run) const { return {At(run), laneBits_ == 0}; }
  Span SpanOf(const LaneRun& run) const {
    return {place_, BitAddress(base_) + BitOffset(run), elementBits_, laneBits_ == 0 ? 1 : run.count};
  }

  uint64_t BytesOf(const LaneRun& run) const { return (BitOffset(run) % 8 + run.count * laneBits_ + 7) / 8; }

  // The bytes from the base up to the last active lane, and up to the last of one repeat.
  uint64_t Extent(const ActiveLanes& lanes) const;
  uint64_t ExtentOfRepeat(const ActiveLanes& lanes, uint64_t repeat) const;
  bool IsTensor() const { return place_ != nullptr && laneBits_ != 0; }
  bool HasSameLanesAs(const Layout& other) const {
    return base_ == other.base_ && laneBits_ == other.laneBits_ && blockBits_ == other.blockBits_;
  }
  std::byte* Base() const { return base_; }
  Strips::Array AsArray() const { return {base_, laneBits_}; }

  // The `granule` for ForEachRun that keeps a run contiguous in all of these.
  static uint32_t GranuleOf(std::initializer_list<const Layout*> layouts, const ActiveLanes& lanes);

 private:
  const Place* place_ = nullptr;
  std::byte* base_ = nullptr;
  uint32_t elementBits_ = 0;
  uint32_t laneBits_ = 0;  // 0 where one element serves every lane.
  uint64_t blockBits_ = 0;
  uint64_t repeatBits_ = 0;
};

}  // namespace asctwin
