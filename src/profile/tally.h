// What the profiler keeps of a core, and of a launch. Sums are integers, so that the order of adding them is no matter.
#pragma once

#include <map>
#include <set>
#include <unordered_map>
#include <vector>

#include "chip/pipes.h"
#include "events/instruction_event.h"
#include "profile/model/cycles.h"
#include "profile/model/warps.h"

namespace asctwin::profile {

struct Load {
  Load& operator+=(const Load& other);
  void AddBusy(const Cycles& cycles) {
    busyAlone += static_cast<uint64_t>(cycles[kAlone] * kTicksPerCycle);
    busyCrowded += static_cast<uint64_t>(cycles[kCrowded] * kTicksPerCycle);
  }
  double BusyCycles(double crowding) const {
    return (static_cast<double>(busyAlone) * (1 - crowding) + static_cast<double>(busyCrowded) * crowding) /
           kTicksPerCycle;
  }

  static constexpr double kTicksPerCycle = 16;
  uint64_t instructions = 0;
  uint64_t bytes = 0;
  uint64_t lanes = 0;
  uint64_t multiplyAdds = 0;
  uint64_t busyAlone = 0;
  uint64_t busyCrowded = 0;
};
using PipeLoads = std::array<Load, kPipes>;

struct SiteTally {
  PipeLoads pipes;
  std::array<uint64_t, kWorlds> waste = {};  // The cycles that each world spares this site.
  uint64_t serialWait = 0;                   // The cycles that its loads have waited for all arithmetic to end.
};

// One instruction on the timeline.
struct Slice {
  Site site;
  const char* api;
  Pipe pipe;
  bool isOnAic;  // Also where a vector core has asked for it.
  Bounds start;
  Bounds end;
};

struct Buffer {
  auto operator<=>(const Buffer&) const = default;

  OnChip memory;
  uint64_t offset;
  uint64_t bytes;
  Site site;
};

enum CodeKind : uint8_t { kVectorCode = 1, kCubeCode = 2, kRegisterCode = 4, kSimtCode = 8 };

struct Tally {
  void Merge(const Tally& core);

  std::array<PipeLoads, 2> pipes;  // Those of AIVs, and those of AICs.
  std::unordered_map<Site, SiteTally> sites;
  std::map<std::pair<Memory, Memory>, uint64_t> routeBytes;
  WarpCounts threads;
  Traffic traffic;
  uint8_t kinds = 0;
  // The loads that come right after arithmetic, and those of them that wait for its end.
  uint64_t loadsAfterArithmetic = 0;
  uint64_t serialLoads = 0;
};

}  // namespace asctwin::profile
