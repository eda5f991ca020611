// The hazards of the scalar unit's cache, which writes whole lines back late and never hears of other writers.
//
// Hazards within the core are reported here. For those between cores, each cached access is logged as lasting for as
// long as its line is in the cache.
#pragma once

#include <map>

#include "check/context.h"
#include "check/order/core_races.h"

namespace asctwin {

class ScalarCache {
 public:
  ScalarCache(CoreContext& context, CoreLog& log) : context_(context), log_(log) {}

  void OnScalarAccess(const Actor& actor, const Access& access);
  // A copy, or a scalar access that goes around the cache.
  void OnUncachedAccess(const Actor& actor, const Access& access);
  // Flushing one line after a store to it is how a core signals, and dropping it just before a load is how one polls.
  void Flush(const void* lineOrNull);
  // Whether a load of `range` would be such a poll. Its channel is then that of ChannelOf.
  bool IsPoll(Range range) const { return justDropped_ == ChannelOf(range.begin); }
  // The rest of the line came with the signal, and so is as new as that.
  void OnPollAcquired(uint64_t channel);
  bool HoldsAny(Range range) const;
  static uint64_t ChannelOf(uint64_t address);

 private:
  // The masks have a bit for each byte.
  struct Line {
    const CoreView* filled;
    Site filledAt;
    uint64_t dirty = 0;
    const CoreView* firstDirtied = nullptr;
    Site dirtiedAt = nullptr;
    uint64_t stale = 0;
    Site staledAt = nullptr;
  };

  void WriteBack(uint64_t address, const Line& line, bool signals);

  CoreContext& context_;
  CoreLog& log_;
  std::map<uint64_t, Line> lines_;
  uint64_t justDropped_ = 0;
};

}  // namespace asctwin
