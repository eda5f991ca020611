// flag-misuse between cores: a flag's counter holds 15 signals, each set needs its wait, and some ids are taken.
//
// How far one core runs ahead of another here says nothing about the chip. So a counter overflows unless the wait that
// makes room for a signal happens before that signal is sent, by way of other signals and barriers.
#pragma once

#include <array>
#include <map>
#include <mutex>
#include <optional>

#include "check/context.h"

namespace asctwin {

// For each core, how many of its waits for cross-core flags are known to have passed.
using WaitClock = std::map<int, uint32_t>;

// What the cores of one launch have sent to each other.
class CrossCoreSignals {
 public:
  // Only for a launch whose cores have all returned.
  void Finish(FaultList& faults) const;

 private:
  friend class CrossCoreRules;

  // Of the cores that make one call, the lowest speaks for all.
  struct Call {
    void Note(int caller, Site where);
    int core = INT32_MAX;
    Site site = nullptr;
  };
  struct Signal {
    Call set;
    CrossCoreFlagEvent flag;
    uint32_t waits = 0;
  };
  struct Id {
    Call set;
    Call reservation;
    ReservedFlagsEvent reserved = {};
  };

  std::mutex mutex_;
  std::map<uint64_t, WaitClock> clocks_;  // By channel.
  std::map<uint64_t, Signal> pending_;    // By channel, until each receiver has waited.
  std::array<Id, 16> ids_;                // Those that the modes 0 to 2 share.
};

class CrossCoreRules {
 public:
  CrossCoreRules(CoreContext& context, CrossCoreSignals& signals) : context_(context), signals_(signals) {}

  void OnRelease(uint64_t channel);
  void OnAcquire(uint64_t channel);
  void OnFlag(Site site, const CrossCoreFlagEvent& flag);
  void OnFlagsReserved(Site site, const ReservedFlagsEvent& flags);

 private:
  static constexpr size_t kMostSignals = 15;

  // One of this core's counters.
  struct Counter {
    // The core's own clock after each of its last waits, by their numbers modulo the array's size.
    std::array<uint32_t, kMostSignals> lastWaits = {};
    uint64_t waits = 0;
    // In the modes 0 and 1 a core also signals itself.
    uint64_t ownSets = 0;
    Site lastOwnSet = nullptr;
  };

  void OnSet(Site site, const CrossCoreFlagEvent& flag);
  void OnWait(Site site, const CrossCoreFlagEvent& flag);
  void CheckChangeOfMode(Site site, const CrossCoreFlagEvent& flag);

  CoreContext& context_;
  CrossCoreSignals& signals_;
  WaitClock clock_;
  std::map<std::pair<CoreGroup, int>, Counter> counters_;
};

}  // namespace asctwin
