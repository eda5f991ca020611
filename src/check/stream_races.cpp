#include "check/stream_races.h"

#include <fmt/core.h>

#include "check/context.h"

namespace asctwin {
namespace {

void Join(StreamClock& into, const StreamClock& other) {
  for (const auto& [stream, tasks] : other) into[stream] = std::max(into[stream], tasks);
}

}  // namespace

StreamRaces& StreamRaces::Instance() {
  static StreamRaces& races = *new StreamRaces;
  return races;
}

// What the host has waited for comes before all that it submits later.
StreamClock& StreamRaces::Inherit(uint64_t stream) {
  StreamClock& clock = clocks_[stream];
  if (stream != kHost) Join(clock, clocks_[kHost]);
  return clock;
}

std::optional<Fault> StreamRaces::OnTask(uint64_t stream, const char* api, Site site,
                                         std::span<const TaskAccess> accesses) {
  const std::lock_guard lock(mutex_);
  StreamClock& clock = Inherit(stream);
  const uint64_t task = ++clock[stream];
  const auto isComplete = [&](const Use& use) { return clock.contains(use.stream) && clock[use.stream] >= use.task; };

  std::optional<Fault> fault;
  for (const TaskAccess& access : accesses) {
    uses_.ForEach(access.range, [&](Range range, const std::vector<Use>& uses) {
      for (const Use& use : uses) {
        if (fault || isComplete(use) || !(use.writes || access.writes)) continue;
        fault = {FaultKind::StreamRace,
                 site,
                 fmt::format("{} {} {} while {} on {} stream may still be {} them", api,
                             access.writes ? "changes" : "reads", Regions({}).Describe(range), use.api,
                             stream == kHost ? "a" : "another", use.writes ? "writing" : "reading"),
                 {{use.site, "that was submitted here"}},
                 stream == kHost ? "call aclrtSynchronizeStream first"
                                 : "order the streams with aclrtRecordEvent and aclrtStreamWaitEvent",
                 Severity::Warning};
      }
    });
    if (stream == kHost) continue;
    uses_.Update(access.range, [&](std::vector<Use>& uses) {
      std::erase_if(uses, [&](const Use& use) { return isComplete(use) && (access.writes || !use.writes); });
      uses.push_back({stream, task, access.writes, site, api});
    });
  }
  return fault;
}

void StreamRaces::Forget(Range range) {
  const std::lock_guard lock(mutex_);
  uses_.Erase(range);
}

StreamClock StreamRaces::Record(uint64_t stream) {
  const std::lock_guard lock(mutex_);
  return Inherit(stream);
}

void StreamRaces::Wait(uint64_t waiter, const StreamClock& clock) {
  const std::lock_guard lock(mutex_);
  Join(clocks_[waiter], clock);
}

}  // namespace asctwin
