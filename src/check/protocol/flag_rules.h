// flag-misuse: each flag is set once and then waited for, and each mutex is unlocked by the pipe that holds it.
#pragma once

#include <array>
#include <optional>

#include "check/context.h"

namespace asctwin {

class FlagRules {
 public:
  explicit FlagRules(CoreContext& context) : context_(context) {}

  void OnFlag(Site site, const FlagEvent& flag);
  void OnMutex(Site site, const MutexEvent& step);
  void OnUnitFlag(Site site, const UnitFlagEvent& step);
  void OnUnitFlagsCleared() { handedOver_.reset(); }
  // What a kernel leaves set or locked is still so for the next one.
  void OnReturn();

 private:
  struct Flag {
    int slot;
    Site lastUse = nullptr;
    int64_t balance = 0;  // The number of sets less that of waits.
    bool isOfQueue = false;
  };
  struct Mutex {
    std::optional<Pipe> holder;
    Site lockedAt = nullptr;
  };

  void OnSet(Site site, const FlagEvent& flag, Flag& state);

  CoreContext& context_;
  std::vector<Flag> unbalanced_;  // These are few, and a core must start and end quickly.
  std::array<Mutex, kMutexIds> mutexes_;
  UnitFlagEvent::Fractals handedOver_;  // The fractals of L0C that an Mmad has handed to Fixpipe.
};

}  // namespace asctwin
