// A fast path. Between two other events, the scalar unit often makes thousands of accesses to the UB, and it never
// races with itself. So once an instruction of the program has passed the checks, this finds how far around that access
// they would pass too. Stores there are only noted, and the checks hear of them together.
#pragma once

#include "check/memory/definedness.h"
#include "check/order/pipe_races.h"

namespace asctwin {

class ScalarRuns {
 public:
  ScalarRuns(PipeRaces& pipes, Definedness& definedness) : pipes_(pipes), definedness_(definedness) {}

  // False if the checks have to see this access.
  ASCTWIN_INLINE bool Take(Site site, const Place& place, Range range, bool writes) {
    for (Run& run : std::span(runs_).first(count_)) {
      if (run.actor.site != site || run.writes != writes || run.place.origin != place.origin || !run.sound.Holds(range))
        continue;
      if (writes) Note(run, range);
      return true;
    }
    return false;
  }
  // After the checks have seen an access.
  void Extend(const Actor& actor, const Access& access);
  // Tells the checks of the stores so far.
  void Flush();
  // For any other event.
  void End() {
    if (count_ != 0) Flush();
    count_ = seen_ = 0;
  }

 private:
  struct Run {
    Actor actor;
    Place place;
    bool writes;
    Range sound;
    Range hull;
    std::vector<Range> stores;
  };

  void Note(Run& run, Range range);

  PipeRaces& pipes_;
  Definedness& definedness_;
  std::array<Run, 12> runs_;
  size_t count_ = 0;
  uint64_t seen_ = 0;
  std::vector<Access> accesses_;
};

}  // namespace asctwin
