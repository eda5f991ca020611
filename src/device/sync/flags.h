// The flags by which one pipe of a core waits for another. Everything runs in program order, so a core only keeps
// enough to see that a wait can never pass. The rules for using flags are the checker's.
#pragma once

#include <array>

#include "events/sync_events.h"

namespace asctwin {

class Core;

class Flags {
 public:
  using Owner = FlagEvent::Owner;

  explicit Flags(Core& core) : core_(core) {}

  void Clear();
  void Set(FlagKind kind, int id, Owner owner = Owner::Kernel);
  void Wait(FlagKind kind, int id, Owner owner = Owner::Kernel);
  // Orders `kind.to` after `kind.from` without touching the kernel's flags.
  void Join(FlagKind kind);
  int FindFree(FlagKind kind, bool reserve);
  void Release(FlagKind kind, int id, Owner owner = Owner::Kernel);
  // Fails the launch if a pipe still waits for a flag, now that nothing more can set it.
  void RequireNoWaiter();

 private:
  Core& core_;
  std::array<int16_t, kFlagSlots> balance_{};  // The number of sets less that of waits.
  int unanswered_ = 0;                         // The waits, of all flags, whose set has not come yet.
  std::array<Site, kFlagSlots> firstUnansweredWait_{};
  std::array<uint8_t, size_t{kPipes} * kPipes> reserved_{};
};

}  // namespace asctwin
