#include "profile/model/pipeline.h"

namespace asctwin::profile {

Pipeline::Turn Pipeline::Run(Pipe pipe, const Cost& cost) {
  Clocks& clocks = pipes_[IndexOf(pipe)];
  const Cycles start = Free(pipe);
  clocks.free = start + cost.occupies;
  const Turn turn{Later(start, clocks.done), Later(clocks.free + cost.latency, clocks.done)};
  clocks.done = turn.end;
  clocks.busy += turn.end - turn.start;
  return turn;
}

void Pipeline::Hold(Pipe pipe, const Cycles& until) {
  Cycles& free = pipes_[IndexOf(pipe)].free;
  free = Later(free, until);
}

Cycles Pipeline::Done(Pipe pipe) const {
  if (pipe != Pipe::All) return Later(pipes_[IndexOf(pipe)].done, Free(pipe));
  Cycles last;
  for (const Clocks& clocks : pipes_) last = Later(last, Later(clocks.done, clocks.free));
  return last;
}

void Pipeline::SetFlag(const FlagKind& kind, int slot, bool replaces) {
  Flag& flag = flags_[slot];
  if (flag.earlyWaits > 0 && !replaces) {
    --flag.earlyWaits;
    return Hold(kind.to, Done(kind.from));
  }
  // A kernel that only ever sets a flag must not fill the host's memory.
  constexpr size_t kMostSets = 64;
  if (flag.sets.size() >= (replaces ? 1 : kMostSets)) flag.sets.pop_front();
  flag.sets.push_back(Done(kind.from));
}

void Pipeline::WaitFlag(const FlagKind& kind, int slot) {
  Flag& flag = flags_[slot];
  if (flag.sets.empty()) {
    ++flag.earlyWaits;
    return;
  }
  Hold(kind.to, flag.sets.front());
  flag.sets.pop_front();
}

}  // namespace asctwin::profile
