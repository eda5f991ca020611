#include "check/order/stream_races.h"

#include <fmt/format.h>

#include <utility>

#include "check/context.h"

namespace asctwin {
namespace {

std::span<const StreamPoint> OthersOf(const StreamClock& clock) {
  return clock.others ? std::span(*clock.others) : std::span<const StreamPoint>();
}

// Both are sorted by stream, and so is the result. Of two points of one stream, it has the later.
std::vector<StreamPoint> Latest(std::span<const StreamPoint> first, std::span<const StreamPoint> second) {
  std::vector<StreamPoint> merged;
  merged.reserve(first.size() + second.size());
  while (!first.empty() || !second.empty()) {
    auto& next = second.empty() || (!first.empty() && first[0].stream < second[0].stream) ? first : second;
    if (merged.empty() || merged.back().stream != next[0].stream) merged.push_back(next[0]);
    merged.back().task = std::max(merged.back().task, next[0].task);
    next = next.subspan(1);
  }
  return merged;
}

bool MayConflict(std::span<const TaskAccess> first, std::span<const TaskAccess> second) {
  IntervalMap<Present> read;
  IntervalMap<Present> written;
  for (const TaskAccess& access : first) (access.writes ? written : read).Assign(access.range, {});
  return std::ranges::any_of(second, [&](const TaskAccess& access) {
    return written.HoldsAny(access.range) || (access.writes && read.HoldsAny(access.range));
  });
}

}  // namespace

StreamRaces::Timeline& StreamRaces::TimelineOf(uint64_t stream) {
  return timelines_.try_emplace(stream, Timeline{{{stream, lastTask_}}, lastTask_}).first->second;
}

bool StreamRaces::IsJoined(StreamPoint point) const {
  const auto found = timelines_.find(point.stream);
  return found == timelines_.end() || point.task <= found->second.joined;
}

// What the host has waited for comes before all that it submits later.
bool StreamRaces::IsComplete(StreamPoint point, const StreamClock& clock) const {
  if (point.stream == clock.own.stream || IsJoined(point)) return true;
  const auto others = OthersOf(clock);
  const auto known = std::ranges::lower_bound(others, point.stream, {}, &StreamPoint::stream);
  return known != others.end() && known->stream == point.stream && point.task <= known->task;
}

std::optional<Fault> StreamRaces::FindRace(const Use& use, const TaskAccess& access, const StreamClock& clock,
                                           const Regions& regions) const {
  const bool byHost = use.point.stream == kHost;
  std::optional<Fault> fault;
  const auto compare = [&](Range range, const Use& earlier, const char* doing) {
    if (fault || IsComplete(earlier.point, clock)) return;
    fault = {
        FaultKind::StreamRace,
        use.site,
        fmt::format("{} {} {} while {} on {} stream may still be {} them", use.api, access.writes ? "changes" : "reads",
                    regions.Describe(range), earlier.api, byHost ? "a" : "another", doing),
        {{earlier.site, "that was submitted here"}},
        byHost ? "call aclrtSynchronizeStream first"
               : "order the streams with aclrtRecordEvent and aclrtStreamWaitEvent, or in PyTorch with wait_stream"};
  };
  uses_.ForEach(access.range, [&](Range range, const Uses& uses) {
    if (uses.write) compare(range, *uses.write, "writing");
    if (!access.writes) return;
    for (const auto& [stream, read] : uses.reads) compare(range, read, "reading");
  });
  return fault;
}

// A scatter's use may come after those of later tasks, which it must not replace.
void StreamRaces::Remember(const Use& use, const TaskAccess& access) {
  const auto isLater = [&](const Use& other) { return other.point.task > use.point.task; };
  uses_.Update(access.range, [&](Uses& uses) {
    if (uses.write && isLater(*uses.write)) return;
    if (access.writes) {
      uses.write = use;
      std::erase_if(uses.reads, [&](const auto& read) { return !isLater(read.second); });
      return;
    }
    while (!uses.reads.empty() && IsJoined(uses.reads.begin()->second.point)) uses.reads.erase(uses.reads.begin());
    if (Use& read = uses.reads[use.point.stream]; !isLater(read)) read = use;
  });
}

template <class Matters>
void StreamRaces::RememberScatters(Matters matters) {
  std::erase_if(scattered_, [&](const Scattered& task) {
    if (IsJoined(task.use.point)) return true;
    if (!matters(task)) return false;
    for (const TaskAccess& access : task.accesses) {
      for (const Range range : access.scatter->Joined()) Remember(task.use, {range, access.writes});
    }
    return true;
  });
}

std::optional<Fault> StreamRaces::OnTask(uint64_t stream, const char* api, Site site,
                                         std::span<const TaskAccess> accesses, const Regions& regions) {
  const std::lock_guard lock(mutex_);
  StreamClock ofHost;
  StreamClock& clock = stream == kHost ? ofHost : TimelineOf(stream).clock;
  clock.own.task = ++lastTask_;
  const Use use{clock.own, site, api};

  // Only another stream that the host has not waited for can race with this task.
  const bool hasRivals = timelines_.size() > timelines_.count(stream);
  std::optional<Fault> fault;
  // This bounds what a program that never waits keeps.
  constexpr size_t kMostScatteredTasks = 64;
  const uint64_t oldest = scattered_.size() >= kMostScatteredTasks ? scattered_[0].use.point.task : 0;
  RememberScatters([&](const Scattered& task) {
    return task.use.point.task == oldest ||
           (!IsComplete(task.use.point, clock) && MayConflict(task.accesses, accesses));
  });
  Scattered own{use};
  for (const TaskAccess& access : accesses) {
    const bool mayRace = !fault && hasRivals && (fault = FindRace(use, access, clock, regions));
    if (mayRace && access.scatter) {
      fault.reset();
      for (const Range range : access.scatter->Joined())
        fault = fault ? fault : FindRace(use, {range, access.writes}, clock, regions);
    }
    if (stream != kHost) access.scatter ? own.accesses.push_back(access) : Remember(use, access);
  }
  if (!own.accesses.empty()) scattered_.push_back(std::move(own));
  return fault;
}

void StreamRaces::Forget(Range range) {
  const std::lock_guard lock(mutex_);
  for (Scattered& task : scattered_)
    std::erase_if(task.accesses, [&](const TaskAccess& access) { return range.Holds(access.range); });
  const TaskAccess forgotten{range, true};
  RememberScatters([&](const Scattered& task) { return MayConflict(task.accesses, {&forgotten, 1}); });
  uses_.Erase(range);
}

StreamClock StreamRaces::Record(uint64_t stream) {
  const std::lock_guard lock(mutex_);
  const auto found = timelines_.find(stream);
  return found != timelines_.end() ? found->second.clock : StreamClock();
}

bool StreamRaces::HostHasWaitedFor(StreamPoint point) {
  const std::lock_guard lock(mutex_);
  return IsJoined(point);
}

bool StreamRaces::Poll(StreamPoint point) {
  const std::lock_guard lock(mutex_);
  if (IsJoined(point)) return true;
  uint64_t& polled = timelines_.at(point.stream).polled;
  return std::exchange(polled, std::max(polled, point.task)) >= point.task;
}

void StreamRaces::JoinHost(StreamPoint point) {
  const auto found = timelines_.find(point.stream);
  if (found == timelines_.end()) return;
  Timeline& timeline = found->second;
  timeline.joined = std::max(timeline.joined, point.task);
  if (timeline.joined == timeline.clock.own.task) timelines_.erase(found);
}

void StreamRaces::Wait(uint64_t waiter, const StreamClock& clock) {
  const std::lock_guard lock(mutex_);
  // The host has then waited for all that the stream had waited for, too.
  if (IsJoined(clock.own)) return;
  if (waiter == kHost) {
    JoinHost(clock.own);
    for (const StreamPoint point : OthersOf(clock)) JoinHost(point);
    return;
  }
  StreamClock& own = TimelineOf(waiter).clock;
  std::vector<StreamPoint> others = Latest(OthersOf(own), Latest(OthersOf(clock), {&clock.own, 1}));
  std::erase_if(others, [&](StreamPoint point) { return IsJoined(point); });
  // The wait counts as a task, so that the host only catches up with the stream by waiting for that too.
  own = {{waiter, ++lastTask_}, std::make_shared<const std::vector<StreamPoint>>(std::move(others))};
}

}  // namespace asctwin
