// The pipes of one core in time. The scalar unit hands out instructions in order, and each pipe works its own off.
#pragma once

#include <deque>
#include <unordered_map>

#include "chip/pipes.h"
#include "profile/model/cycles.h"

namespace asctwin::profile {

struct Cost {
  Cycles occupies;      // Until the pipe can start its next instruction.
  Cycles latency = {};  // From then until the results are there.
};

class Pipeline {
 public:
  struct Turn {
    Cycles start;  // Once the instruction before it has ended, so that the turns of a pipe never overlap.
    Cycles end;
  };

  Turn Run(Pipe pipe, const Cost& cost);
  // The pipe starts nothing new before then.
  void Hold(Pipe pipe, const Cycles& until);
  void SetFlag(const FlagKind& kind, int slot, bool replaces);
  void WaitFlag(const FlagKind& kind, int slot);

  // When the pipe could start an instruction that was issued now.
  Cycles Free(Pipe pipe) const { return Later(pipes_[IndexOf(pipe)].free, Now()); }
  // When all that has been issued to the pipe, or to all pipes, has ended.
  Cycles Done(Pipe pipe) const;
  const Cycles& LastEnd(Pipe pipe) const { return pipes_[IndexOf(pipe)].done; }
  const Cycles& Now() const { return pipes_[IndexOf(Pipe::S)].free; }
  const Cycles& Busy(Pipe pipe) const { return pipes_[IndexOf(pipe)].busy; }

 private:
  struct Clocks {
    Cycles free;
    Cycles done;
    Cycles busy;
  };
  struct Flag {
    std::deque<Cycles> sets;
    int earlyWaits = 0;
  };

  std::array<Clocks, kPipes> pipes_;
  std::unordered_map<int, Flag> flags_;
};

}  // namespace asctwin::profile
