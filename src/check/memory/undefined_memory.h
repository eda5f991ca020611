// Which bits of GM hold no defined value, and why. It lasts from launch to launch.
#pragma once

#include <atomic>
#include <mutex>
#include <vector>

#include "check/interval_map.h"
#include "events/fault.h"

namespace asctwin {

struct Undefined {
  enum class Cause : uint8_t {
    UnwrittenLocal,
    UnwrittenGlobal,
    UnwrittenRegister,
    NegativeDistance,
    RepeatedIndex,
    Garbage,
    Filler,
    AllocationPadding,
    SurplusLanes,
    OverRead,
    LocalOverRead,
  };
  Cause cause = Cause::UnwrittenLocal;
  Site source = nullptr;  // Where it came from.
  Site writer = nullptr;  // What stored it in GM, if a kernel did.
  int core = Fault::kHost;
  uint64_t sample = 0;  // The start of an allocation of which only the first bytes were zeroed, or 0.
  bool operator==(const Undefined&) const = default;
};

struct UndefinedPiece {
  Range bits;
  Undefined why;
  bool operator==(const UndefinedPiece&) const = default;
};

// The fault of `use` at `site`, such as "GetValue reads", on undefined data. Data from past a tensor's end puts the
// blame on the copy that read it.
Fault UseOfUndefined(const Undefined& why, Site site, const std::string& use);

inline Range BitsOf(Range bytes) { return {8 * bytes.begin, 8 * bytes.end}; }
// Only the bytes that lie wholly within.
inline Range WholeBytesOf(Range bits) { return {(bits.begin + 7) / 8, bits.end / 8}; }

class UndefinedMemory {
 public:
  // Also zeroes the memory: bytes that are no longer zero must have been written unseen, as by the host through a raw
  // pointer. Where that would cost too much, `onlySample` zeroes the first bytes, which then speak for all.
  void OnAllocated(Range bytes, Site site, bool onlySample);
  // Appends the undefined pieces within `bits`.
  void Collect(Range bits, std::vector<UndefinedPiece>& pieces);
  bool HoldsAny(Range bits);
  Range GapAround(uint64_t bit);
  // Changes whenever bits become undefined, so a gap holds for as long as this stays the same.
  uint64_t Version() const { return version_.load(std::memory_order_acquire); }
  // After this, `pieces` are all that is undefined within `bits`.
  void Store(Range bits, const std::vector<UndefinedPiece>& pieces);
  // For an atomic update, which defines nothing.
  void Combine(Range bits, const std::vector<UndefinedPiece>& pieces, Site writer, int core);

 private:
  bool SampleIsZero(const Undefined& why) const;
  void CollectLocked(Range bits, std::vector<UndefinedPiece>& pieces);

  // The lock changes hands all the time, and must not take this line of the cache with it.
  alignas(64) std::atomic<uint64_t> version_ = 0;
  alignas(64) std::mutex mutex_;
  IntervalMap<Undefined> bits_;
};

}  // namespace asctwin
