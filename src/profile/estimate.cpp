#include "profile/estimate.h"

#include <fmt/format.h>

#include <cmath>

namespace asctwin::profile {

Estimate::Estimate(const LaunchRecord& launch)
    : traffic(launch.tally.traffic.On(*launch.chip, launch.RunningCores())), launch_(launch) {
  // Further blocks take their turns on the same cores.
  std::vector<Cycles> turns(launch.RunningBlocks());
  for (size_t block = 0; block < launch.blocks.size(); ++block)
    turns[block % turns.size()] +=
        launch.blocks[block].end * Microseconds(1) + TimingOf(*launch.chip).blockMicroseconds;
  meanCore_ = 0;
  for (const Cycles& turn : turns) {
    cores_ = Later(cores_, turn);
    meanCore_ += turn[kAlone] / static_cast<double>(turns.size());
  }
  const double slowdown = Duration() - TimingOf(*launch.chip).launchMicroseconds - cores_[kAlone];
  const double room = cores_[kCrowded] - cores_[kAlone];
  crowding = room > 0 ? std::clamp(slowdown / room, 0.0, 1.0) : 0;
}

// The longer of the cores' time and the shared memory's decides. Where they are close, requests queue, and both count.
double Estimate::DurationWith(double coreMicroseconds) const {
  const auto sixth = [](double x) { return x * x * x * x * x * x; };
  return TimingOf(*launch_.chip).launchMicroseconds +
         std::sqrt(std::cbrt(sixth(coreMicroseconds) + sixth(traffic.microseconds)));
}

uint32_t Estimate::CoresOfKind(bool isAic) const {
  return launch_.RunningBlocks() * (isAic ? launch_.coresPerBlock.aics : launch_.coresPerBlock.aivs);
}

double Estimate::BusyMicroseconds(bool onAic, Pipe pipe) const {
  return Microseconds(launch_.tally.pipes[onAic ? 1 : 0][IndexOf(pipe)].BusyCycles(crowding)) /
         std::max(CoresOfKind(onAic), 1U);
}

Pipe Estimate::BusiestPipe() const {
  const auto busy = [&](Pipe pipe) { return std::max(BusyMicroseconds(false, pipe), BusyMicroseconds(true, pipe)); };
  Pipe busiest = Pipe::S;
  for (int index = 0; index < kPipes; ++index) {
    if (busy(PipeAt(index)) > busy(busiest)) busiest = PipeAt(index);
  }
  return busiest;
}

// Of equal sites, the first in the code.
template <class Weigh>
Site Estimate::WorstSite(Weigh weigh) const {
  std::pair<uint64_t, Site> worst = {0, launch_.kernel};
  for (const auto& [site, tally] : launch_.tally.sites) {
    const uint64_t weight = weigh(tally);
    if (weight > worst.first || (weight == worst.first && weight != 0 && site < worst.second)) worst = {weight, site};
  }
  return worst.second;
}

std::vector<Advice> Estimate::Advise() const {
  std::vector<Advice> advice;
  const auto consider = [&](const char* kind, Site site, double coreMicroseconds, std::string message) {
    // The model cannot tell a smaller gain from its own error.
    constexpr double kSmallestShare = 0.05;
    const double gain = Duration() - DurationWith(coreMicroseconds);
    if (gain >= kSmallestShare * Duration()) advice.push_back({kind, site, std::move(message), gain});
  };
  const auto considerWorld = [&](const char* kind, World world, const char* message) {
    consider(kind, WorstSite([&](const SiteTally& site) { return site.waste[world]; }), cores_[world], message);
  };
  considerWorld("pipe-all", kNoPipeAll,
                "PIPE_ALL stops every pipe; order only those that share data, with a queue or a flag");
  considerWorld("bank-conflict", kNoBankConflicts,
                "these accesses meet in one bank of the UB; move a tensor by 256 bytes, or pad its rows by 32");
  considerWorld("short-copy", kLongCopies, "this copy moves less than 512 bytes at a stretch; copy longer rows");
  considerWorld("misaligned-copy", kAlignedCopies,
                "this copy's rows straddle lines of GM; start them at multiples of 512 bytes");
  considerWorld("scalar-loop", kNoScalarLoops,
                "the scalar unit handles these elements one by one; use vector instructions");

  const Tally& tally = launch_.tally;
  const double alone = cores_[kAlone];
  if (2 * tally.serialLoads > tally.loadsAfterArithmetic) {
    double busiest = 0;
    for (const bool onAic : {false, true}) {
      for (const Load& load : tally.pipes[onAic ? 1 : 0])
        busiest = std::max(busiest, Microseconds(load.BusyCycles(0)) / std::max(CoresOfKind(onAic), 1U));
    }
    consider("no-overlap", WorstSite([](const SiteTally& site) { return site.serialWait; }),
             alone - meanCore_ + busiest,
             "this load waits for all arithmetic before it, so the two never overlap; give it two buffers");
  }
  const double start = TimingOf(*launch_.chip).blockMicroseconds;
  const uint32_t running = launch_.RunningBlocks();
  consider("idle-cores", launch_.kernel, start + (alone - start) * running / launch_.blocksAtOnce,
           fmt::format("the chip runs {} blocks at once, but the launch has {}", launch_.blocksAtOnce, running));
  consider("unbalanced-cores", launch_.kernel, meanCore_,
           fmt::format("the slowest core takes {:.1f} times the mean; share the work out evenly", alone / meanCore_));
  std::ranges::stable_sort(advice, std::greater(), &Advice::gainMicroseconds);
  return advice;
}

}  // namespace asctwin::profile
