// The values that one vector function has had in its registers. Undefined positions flow forwards through them. Use
// flows backwards, from stores to the loads, so a load only counts for the positions that some store has needed.
#pragma once

#include <deque>
#include <vector>

#include "check/memory/undefined_memory.h"
#include "events/lane_bits.h"
#include "events/register_events.h"

namespace asctwin {

class RegisterValues {
 public:
  struct Definedness {
    LaneBits undefined;
    Undefined why;  // Of the first undefined position.
  };
  // Positions of a load that have just been found to be used.
  struct LoadUse {
    uint32_t load;
    LaneBits positions;
  };

  // `site` is where a register that was never written is blamed.
  History AddResult(const LaneFlow& flow, Site site);
  History AddLoad(uint32_t load, const Definedness& definedness);
  Definedness DefinednessOf(const LaneFlow::Source& source, Site site) const;
  // The result lasts until the next call.
  const std::vector<LoadUse>& Use(const LaneFlow::Source& source);
  // Older values then count as constants.
  void Forget();

 private:
  static constexpr uint32_t kNoLoad = ~0U;

  struct Value {
    Definedness definedness;
    LaneBits used;
    LaneFlow flow;
    uint32_t load;
  };

  History first_ = kConstant + 1;
  std::vector<Value> values_;
  std::deque<PositionMap> maps_;
  std::vector<LaneFlow::Source> toVisit_;
  std::vector<LoadUse> uses_;
};

}  // namespace asctwin
