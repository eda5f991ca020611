#include "check/protocol/flag_rules.h"

#include <fmt/format.h>
#include <algorithm>

namespace asctwin {

void FlagRules::OnFlag(Site site, const FlagEvent& flag) {
  if (flag.owner == FlagEvent::Owner::Model || flag.slot >= kFlagSlots) return;
  if (flag.id < 0 || flag.id >= kFlagIds) {
    constexpr const char* kApis[] = {"SetFlag", "WaitFlag", "ReleaseEventID"};
    context_.Report({FaultKind::FlagMisuse, site,
                     fmt::format("{}<{}>: the event id must be 0 to {}, but is {}",
                                 kApis[static_cast<int>(flag.action)], NameOf(flag.kind), kFlagIds - 1, flag.id)});
  }
  auto state = std::ranges::find(unbalanced_, flag.slot, &Flag::slot);
  if (state == unbalanced_.end()) state = unbalanced_.insert(state, {flag.slot});
  if (flag.action == FlagEvent::Action::Set) OnSet(site, flag, *state);
  if (flag.action == FlagEvent::Action::Wait && --state->balance == -1) state->lastUse = site;
  if (state->balance == 0) unbalanced_.erase(state);
}

void FlagRules::OnSet(Site site, const FlagEvent& flag, Flag& state) {
  if (state.balance > 0) {
    context_.Report({FaultKind::FlagMisuse,
                     site,
                     fmt::format("flag {} id {} is set again before any wait has cleared it, which can hang",
                                 NameOf(flag.kind), flag.id),
                     {{state.lastUse, "it was set here"}},
                     "wait for the flag first, or take another id from AllocEventID"});
  } else if (state.balance < 0) {
    context_.Report({FaultKind::FlagMisuse,
                     state.lastUse,
                     fmt::format("flag {} id {} is waited for before it is set", NameOf(flag.kind), flag.id),
                     {{site, "it is set here"}},
                     "issue the SetFlag first"});
  }
  state = {flag.slot, site, state.balance + 1, flag.owner == FlagEvent::Owner::Queue};
}

void FlagRules::OnMutex(Site site, const MutexEvent& step) {
  Mutex& mutex = mutexes_[step.id];
  if (step.locks && mutex.holder) {
    context_.Report({FaultKind::FlagMisuse,
                     site,
                     fmt::format("mutex {} is locked for pipe {} while pipe {} still holds it", step.id,
                                 NameOf(step.pipe), NameOf(*mutex.holder)),
                     {{mutex.lockedAt, "it was locked here"}},
                     "unlock it first, or take another id"});
  } else if (!step.locks && mutex.holder != step.pipe) {
    context_.Report(
        {FaultKind::FlagMisuse, site,
         fmt::format("mutex {} is unlocked for pipe {}, which does not hold it", step.id, NameOf(step.pipe))});
  }
  mutex = step.locks ? Mutex{step.pipe, site} : Mutex{};
}

void FlagRules::OnUnitFlag(Site site, const UnitFlagEvent& step) {
  const bool stores = step.pipe == Pipe::FIX;
  if ((step.fractals & (stores ? ~handedOver_ : handedOver_)).any()) {
    context_.Report({FaultKind::FlagMisuse,
                     site,
                     fmt::format("{} waits for a fractal of L0C that no earlier {} has handed over, which can hang",
                                 step.api, stores ? "Mmad" : "Fixpipe"),
                     {},
                     stores ? "give the last Mmad of the sum unitFlag = 3"
                            : "give the Fixpipe unitFlag = 3, and each Mmad but the last of a sum unitFlag = 2"});
  }
  if (step.flag == UnitFlag::HandOver)
    handedOver_ = stores ? handedOver_ & ~step.fractals : handedOver_ | step.fractals;
}

void FlagRules::OnReturn() {
  for (const auto& [slot, lastUse, balance, isOfQueue] : unbalanced_) {
    // The rules for queues speak for the flags of those.
    if (balance < 0 || isOfQueue) continue;
    const std::string kind = NameOf(KindOfSlot(slot));
    const int id = slot % kSlotsPerKind;
    context_.Report(
        {FaultKind::FlagMisuse,
         lastUse,
         fmt::format("flag {} id {} is still set when the kernel ends, so the next kernel's wait passes early", kind,
                     id),
         {},
         fmt::format("call WaitFlag<HardEvent::{}>({}) before returning", kind, id)});
  }
  for (int id = 0; id < kMutexIds; ++id) {
    if (!mutexes_[id].holder) continue;
    context_.Report({FaultKind::FlagMisuse,
                     mutexes_[id].lockedAt,
                     fmt::format("mutex {} is still locked when the kernel ends", id),
                     {},
                     "unlock it before returning"});
  }
}

}  // namespace asctwin
