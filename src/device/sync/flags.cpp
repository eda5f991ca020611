#include "device/sync/flags.h"

#include <algorithm>
#include <bit>

#include "device/core/core.h"

namespace asctwin {

void Flags::Clear() {
  balance_.fill(0);
  reserved_.fill(0);
  unanswered_ = 0;
}

void Flags::Set(FlagKind kind, int id, Owner owner) {
  core_.vectorFunction.CheckOutside("SetFlag");
  core_.threads.FinishFor(kind.from);
  if (!core_.Has(kind)) return;
  const int slot = SlotOf(kind, id);
  core_.Tell(kSync, &CoreObserver::OnFlag, FlagEvent{FlagEvent::Action::Set, owner, kind, slot, id});
  if (balance_[slot] < 0) --unanswered_;
  if (balance_[slot] < INT16_MAX) ++balance_[slot];
}

void Flags::Wait(FlagKind kind, int id, Owner owner) {
  core_.vectorFunction.CheckOutside("WaitFlag");
  if (!core_.Has(kind)) return;
  const int slot = SlotOf(kind, id);
  core_.Tell(kSync, &CoreObserver::OnFlag, FlagEvent{FlagEvent::Action::Wait, owner, kind, slot, id});
  if (--balance_[slot] >= 0) return;
  ++unanswered_;
  if (balance_[slot] == -1) firstUnansweredWait_[slot] = core_.site;
  // Another pipe can wait while the scalar unit goes on to issue the set, but only for as long as its queue lasts.
  constexpr int kQueuedWaits = 32;
  if (kind.to == Pipe::S || balance_[slot] < -kQueuedWaits) RequireNoWaiter();
}

void Flags::Join(FlagKind kind) {
  const int slot = IndexOf(kind) * kSlotsPerKind + kFlagIds;
  for (const auto action : {FlagEvent::Action::Set, FlagEvent::Action::Wait})
    core_.Tell(kSync, &CoreObserver::OnFlag, FlagEvent{action, Owner::Model, kind, slot});
}

int Flags::FindFree(FlagKind kind, bool reserve) {
  if (!core_.Has(kind)) return 0;
  uint8_t& reserved = reserved_[IndexOf(kind)];
  const int id = std::countr_one(reserved);
  if (id == kFlagIds) {
    core_.Fail(FaultKind::FlagMisuse,
               "all {} ids of flag {} are in use; each queued or freed buffer holds one until its wait", kFlagIds,
               NameOf(kind));
  }
  if (reserve) reserved |= 1U << id;
  return id;
}

void Flags::Release(FlagKind kind, int id, Owner owner) {
  if (!core_.Has(kind)) return;
  core_.Tell(kSync, &CoreObserver::OnFlag, FlagEvent{FlagEvent::Action::ReleaseId, owner, kind, SlotOf(kind, id), id});
  reserved_[IndexOf(kind)] &= ~(1U << (id & (kFlagIds - 1)));
}

void Flags::RequireNoWaiter() {
  if (unanswered_ == 0) return;
  const int slot = std::ranges::find_if(balance_, [](int16_t balance) { return balance < 0; }) - balance_.begin();
  const FlagKind kind = KindOfSlot(slot);
  const int id = slot % kSlotsPerKind;
  core_.Fail(
      {FaultKind::Deadlock,
       firstUnansweredWait_[slot],
       fmt::format("pipe {} waits forever for flag {} id {}, which nothing sets", NameOf(kind.to), NameOf(kind), id),
       {},
       fmt::format("call SetFlag<HardEvent::{}>({}) before the wait", NameOf(kind), id)});
}

void SetFlag(FlagKind kind, int id) {
  Core& core = EnterWithStripsWaiting();
  // A TPipe may hand these out, but without one the system keeps them for itself.
  if ((id == 6 || id == 7) && core.Wants(kBrokenRules) && core.buffers.CurrentPipe() == nullptr && core.Has(kind)) {
    core.Notice(
        {FaultKind::FlagMisuse,
         core.site,
         fmt::format("SetFlag<{}>: without a TPipe, the event id {} is reserved for the system", NameOf(kind), id),
         {},
         "use the ids 0 to 5",
         Severity::Warning});
  }
  core.flags.Set(kind, id);
}

void WaitFlag(FlagKind kind, int id) { EnterWithStripsWaiting().flags.Wait(kind, id); }
int FindFreeFlag(FlagKind kind, bool reserve) { return EnterWithStripsWaiting().flags.FindFree(kind, reserve); }
void ReleaseFlag(FlagKind kind, int id) { EnterWithStripsWaiting().flags.Release(kind, id); }

void PipeBarrier(Pipe pipe) {
  Core& core = EnterWithStripsWaiting();
  if (pipe == Pipe::S) {
    core.Notice(FaultKind::BadArgument, "PipeBarrier<PIPE_S> is not allowed; the scalar pipe is in order by itself");
  } else if (pipe == Pipe::All || core.Has(pipe)) {
    core.Drain(pipe, Origin::Kernel);
  }
}

void AwaitAccesses(bool includesUb) {
  Core& core = EnterWithStripsWaiting();
  // Every pipe of a vector core works on the UB, and no barrier covers the memories of a cube core.
  if (includesUb && !core.role.isAic) return core.Drain(Pipe::All, Origin::Kernel);
  core.threads.Finish();
  core.Tell(kSync, &CoreObserver::OnGlobalBarrier);
}

}  // namespace asctwin
