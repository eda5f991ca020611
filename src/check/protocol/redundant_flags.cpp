#include "check/protocol/redundant_flags.h"

#include <fmt/format.h>

#include <utility>

namespace asctwin {

void RedundantFlags::OnFlag(Site site, const FlagEvent& flag, uint64_t progress) {
  if (flag.action == FlagEvent::Action::ReleaseId) return;
  const bool isKernels = flag.owner == FlagEvent::Owner::Kernel;
  if (std::exchange(progress_, progress) != progress || !isKernels) set_ = pair_ = std::nullopt;
  if (!isKernels) return;

  if (flag.action == FlagEvent::Action::Set) {
    ++tallies_[site].sets;
    if (std::exchange(set_, Step{site, flag})) pair_.reset();
    return;
  }
  const std::optional<Step> set = std::exchange(set_, std::nullopt);
  if (!set || set->flag.slot != flag.slot) return pair_.reset();
  if (pair_ && IndexOf(pair_->flag.kind) == IndexOf(flag.kind)) {
    Tally& tally = tallies_[set->site];
    ++tally.repeats;
    tally.last = {pair_->site, flag.kind};
  }
  pair_ = set;
}

void RedundantFlags::OnReturn() {
  for (const auto& [site, tally] : tallies_) {
    if (tally.repeats != tally.sets) continue;
    context_.Report({FaultKind::RedundantSync,
                     site,
                     fmt::format("flag {} is set and waited for a second time, with no work since the first",
                                 NameOf(tally.last.kind)),
                     {{tally.last.earlier, "the first pair is here"}},
                     "remove the second pair",
                     Severity::Strict});
  }
}

}  // namespace asctwin
