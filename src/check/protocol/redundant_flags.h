// redundant-sync: a SetFlag and WaitFlag that repeat the pair before them, with no work in between.
#pragma once

#include <map>
#include <optional>

#include "check/context.h"

namespace asctwin {

class RedundantFlags {
 public:
  explicit RedundantFlags(CoreContext& context) : context_(context) {}

  // `progress` is any number that changes whenever the core does other work.
  void OnFlag(Site site, const FlagEvent& flag, uint64_t progress);
  // A line is only reported if it was redundant each time that the core came to it.
  void OnReturn();

 private:
  struct Step {
    Site site;
    FlagEvent flag;
  };
  struct Repeat {
    Site earlier;
    FlagKind kind;
  };
  struct Tally {
    uint64_t sets = 0;
    uint64_t repeats = 0;
    Repeat last = {};
  };

  CoreContext& context_;
  uint64_t progress_ = 0;
  std::optional<Step> set_;   // It was the last thing that the core did.
  std::optional<Step> pair_;  // The set of a pair that came directly before.
  std::map<Site, Tally> tallies_;
};

}  // namespace asctwin
