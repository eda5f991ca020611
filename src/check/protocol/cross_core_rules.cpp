#include "check/protocol/cross_core_rules.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

namespace asctwin {
namespace {

void JoinWaits(WaitClock& into, const WaitClock& other) {
  for (const auto& [core, waits] : other) into[core] = std::max(into[core], waits);
}

}  // namespace

void CrossCoreSignals::Call::Note(int caller, Site where) {
  if (caller < core) *this = {caller, where};
}

void CrossCoreSignals::Finish(FaultList& faults) const {
  for (const auto& [channel, signal] : pending_) {
    faults.Add({FaultKind::FlagMisuse,
                signal.set.site,
                fmt::format("cross-core flag {} is set in mode {}, but {} that it signals waits for it", signal.flag.id,
                            static_cast<int>(signal.flag.group), signal.waits == 0 ? "no core" : "not every core"),
                {},
                "give each CrossCoreSetFlag its CrossCoreWaitFlag on every core that it signals",
                Severity::Warning,
                signal.set.core});
  }
  for (size_t id = 0; id < ids_.size(); ++id) {
    const auto& [set, reservation, reserved] = ids_[id];
    if (set.site == nullptr || reservation.site == nullptr) continue;
    faults.Add({FaultKind::FlagMisuse,
                set.site,
                fmt::format("cross-core flag {} is one of the ids {} to {}, which {} uses for its own signals", id,
                            reserved.first, reserved.first + reserved.count - 1, reserved.api),
                {{reservation.site, fmt::format("{} is called here", reserved.api)}},
                "take another id",
                Severity::Warning,
                set.core});
  }
}

void CrossCoreRules::OnRelease(uint64_t channel) {
  if (clock_.empty()) return;
  const std::lock_guard lock(signals_.mutex_);
  JoinWaits(signals_.clocks_[channel], clock_);
}

void CrossCoreRules::OnAcquire(uint64_t channel) {
  const std::lock_guard lock(signals_.mutex_);
  if (const auto sent = signals_.clocks_.find(channel); sent != signals_.clocks_.end()) JoinWaits(clock_, sent->second);
}

void CrossCoreRules::OnFlag(Site site, const CrossCoreFlagEvent& flag) {
  const std::lock_guard lock(signals_.mutex_);
  flag.sets ? OnSet(site, flag) : OnWait(site, flag);
}

void CrossCoreRules::OnFlagsReserved(Site site, const ReservedFlagsEvent& flags) {
  const std::lock_guard lock(signals_.mutex_);
  for (CrossCoreSignals::Id& id : std::span(signals_.ids_).subspan(flags.first, flags.count)) {
    id.reservation.Note(context_.index, site);
    id.reserved = flags;
  }
}

void CrossCoreRules::OnSet(Site site, const CrossCoreFlagEvent& flag) {
  if (flag.receivers == 0) return;
  CrossCoreSignals::Signal& signal = signals_.pending_[flag.channel];
  signal.flag = flag;
  signal.set.Note(context_.index, site);
  if (flag.group == CoreGroup::Single) return;
  signals_.ids_[flag.id].set.Note(context_.index, site);
  CheckChangeOfMode(site, flag);
  if (flag.group == CoreGroup::Block) return;
  Counter& own = counters_[{flag.group, flag.id}];
  ++own.ownSets;
  own.lastOwnSet = site;
}

void CrossCoreRules::CheckChangeOfMode(Site site, const CrossCoreFlagEvent& flag) {
  for (const CoreGroup other : {CoreGroup::All, CoreGroup::Pair}) {
    const auto counter = counters_.find({other, flag.id});
    if (other == flag.group || counter == counters_.end() || counter->second.ownSets <= counter->second.waits) continue;
    context_.Report({FaultKind::FlagMisuse,
                     site,
                     fmt::format("cross-core flag {} is set in mode {} while its use in mode {} has not ended", flag.id,
                                 static_cast<int>(flag.group), static_cast<int>(other)),
                     {{counter->second.lastOwnSet, "it was set here"}},
                     "wait for the flag first, or take another id"});
  }
}

void CrossCoreRules::OnWait(Site site, const CrossCoreFlagEvent& flag) {
  Counter& counter = counters_[{flag.group, flag.id}];
  uint32_t& makesRoom = counter.lastWaits[counter.waits++ % kMostSignals];
  CrossCoreSignals::Signal& signal = signals_.pending_[flag.channel];
  // The counter goes up once all senders have set the flag, so it is enough that one of them knew of the wait.
  if (makesRoom > signals_.clocks_[flag.channel][context_.index]) {
    context_.Report(
        {FaultKind::FlagMisuse,
         signal.set.site,
         fmt::format("cross-core flag {} can be set a {}th time before core {} has waited for any of those "
                     "signals, but its counter only holds {}, so the chip can hang",
                     flag.id, kMostSignals + 1, context_.index, kMostSignals),
         {{site, "it is waited for here"}},
         fmt::format("after at most {} sets, wait for a flag that the receivers set in return", kMostSignals)});
  }
  makesRoom = ++clock_[context_.index];
  if (++signal.waits < signal.flag.receivers) return;
  signals_.pending_.erase(flag.channel);
  signals_.clocks_.erase(flag.channel);
}

}  // namespace asctwin
