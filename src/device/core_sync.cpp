// Barriers and signals between cores.
#include <algorithm>

#include "asctwin/device/cross_core.h"
#include "asctwin/device/group_barrier.h"
#include "device/core.h"
#include "device/scheduler.h"

namespace asctwin {
namespace {

// Each use of a barrier or signal is a channel of its own. The top bit keeps them apart from channels that are
// addresses.
uint64_t ChannelOf(bool isSignal, uint64_t cores, uint64_t event, uint32_t use) {
  return 1ULL << 63 | uint64_t{isSignal} << 62 | (cores & 0xFFFF) << 46 | (event & 0x3FFF) << 32 | use;
}

// The event by which a block passes the turn on. No IBSet has it.
constexpr int kTurnEvent = -1;

// Nor has any those of the cross-core flags, whose ids keep their low four bits.
int EventOf(CoreGroup group, int flag) { return kTurnEvent - 1 - static_cast<int>(group) * 16 - (flag & 15); }

void Receive(Core& core, const char* api, int sender, int event) {
  uint32_t use = 0;
  core.scheduler->Wait(core, api, [&](Meetings& meetings) {
    Meetings::Signal& signal = meetings.signals[{sender, event}];
    if (signal.sent == signal.received) return false;
    use = signal.received++;
    return true;
  });
  if (core.listener != nullptr) core.listener->OnAcquire(ChannelOf(true, sender, event, use));
}

Meetings::Groups& GroupsAt(Meetings& meetings, const void* workspace) {
  return meetings.groups.try_emplace(workspace, Meetings::Groups{static_cast<uint32_t>(meetings.groups.size())})
      .first->second;
}

void RequireMember(Core& core, const char* api, uint32_t member, uint32_t size) {
  if (member >= size)
    core.Fail(FaultKind::BadArgument, "{}: the index must be below the group's size, {}, but is {}", api, size, member);
}

void PrepareForTurn(Core& core, const char* api) {
  if (!std::exchange(core.registers.takesTurns, true))
    core.Notice(FaultKind::FlagMisuse, "{}: InitDetermineComputeWorkspace must come first", api);
  core.Drain(Pipe::All);
}

}  // namespace

void SyncCores(int cores) {
  Core& core = Enter();
  const uint32_t expected = cores > 0 ? cores : core.scheduler->Request().blocks;
  core.Drain(Pipe::All);
  uint32_t use = 0;
  core.scheduler->Update([&](Meetings& meetings) {
    Meetings::Barrier& barrier = meetings.barriers[expected];
    use = barrier.passed;
    if (core.listener != nullptr) core.listener->OnRelease(ChannelOf(false, expected, 0, use));
    if (++barrier.arrived == expected) barrier = {0, use + 1};
  });
  core.scheduler->Wait(core, "SyncAll",
                       [expected, use](Meetings& meetings) { return meetings.barriers[expected].passed != use; });
  if (core.listener != nullptr) core.listener->OnAcquire(ChannelOf(false, expected, 0, use));
}

void SignalCore(int sender, int event) {
  Core& core = Enter();
  core.Drain(Pipe::All);
  // The signal is one word of memory, so the last one must have been taken.
  core.scheduler->Wait(core, "IBSet", [&](Meetings& meetings) {
    Meetings::Signal& signal = meetings.signals[{sender, event}];
    if (signal.sent != signal.received) return false;
    if (core.listener != nullptr) core.listener->OnRelease(ChannelOf(true, sender, event, signal.sent));
    ++signal.sent;
    return true;
  });
}

void WaitForCore(int sender, int event) {
  Core& core = Enter();
  core.Drain(Pipe::All);
  Receive(core, "IBWait", sender, event);
}

void SetCrossCoreFlag(CoreGroup group, Pipe pipe, int flag) {
  Core& core = Enter();
  core.Drain(pipe);
  const int event = EventOf(group, flag);
  core.scheduler->Update([&](Meetings& meetings) {
    const uint32_t use = meetings.signals[{core.index, event}].sent++;
    const uint32_t first = group == CoreGroup::Pair ? core.index & ~1U : 0;
    if (core.listener != nullptr) core.listener->OnRelease(ChannelOf(true, first, event, use));
  });
}

void WaitForCrossCoreFlag(int flag) {
  Core& core = Enter();
  const uint32_t blocks = core.scheduler->Request().blocks;
  uint64_t channel = 0;
  core.scheduler->Wait(core, "CrossCoreWaitFlag", [&](Meetings& meetings) {
    for (const CoreGroup group : {CoreGroup::All, CoreGroup::Pair}) {
      const int event = EventOf(group, flag);
      const uint32_t use = meetings.signals[{core.index, event}].received;
      const uint32_t first = group == CoreGroup::Pair ? core.index & ~1U : 0;
      const uint32_t end = group == CoreGroup::Pair ? std::min(first + 2, blocks) : blocks;
      uint32_t member = first;
      while (member < end && meetings.signals[{member, event}].sent > use) ++member;
      if (member < end) continue;
      ++meetings.signals[{core.index, event}].received;
      channel = ChannelOf(true, first, event, use);
      return true;
    }
    return false;
  });
  if (core.listener != nullptr) core.listener->OnAcquire(channel);
}

void StartTakingTurns() { Enter().registers.takesTurns = true; }

void WaitForTurn() {
  Core& core = Enter();
  PrepareForTurn(core, "WaitPreBlock");
  if (core.index != 0) Receive(core, "WaitPreBlock", static_cast<int>(core.index) - 1, kTurnEvent);
}

void PassTurnOn() {
  Core& core = Enter();
  PrepareForTurn(core, "NotifyNextBlock");
  core.scheduler->Update([&](Meetings& meetings) {
    const uint32_t use = meetings.signals[{core.index, kTurnEvent}].sent++;
    if (core.listener != nullptr) core.listener->OnRelease(ChannelOf(true, core.index, kTurnEvent, use));
  });
}

// SyncAll is never for no cores, so those channels are free for these.
void ArriveAtBarrier(const void* workspace, uint32_t member, uint32_t arrivers) {
  Core& core = Enter();
  RequireMember(core, "Arrive", member, arrivers);
  core.Drain(Pipe::All);
  core.scheduler->Update([&](Meetings& meetings) {
    Meetings::Groups& groups = GroupsAt(meetings, workspace);
    const uint32_t use = groups.arrivals[member]++;
    if (core.listener != nullptr) core.listener->OnRelease(ChannelOf(false, 0, groups.number, use));
  });
}

void WaitAtBarrier(const void* workspace, uint32_t member, uint32_t arrivers, uint32_t waiters) {
  Core& core = Enter();
  RequireMember(core, "Wait", member, waiters);
  core.Drain(Pipe::All);
  uint64_t channel = 0;
  core.scheduler->Wait(core, "GroupBarrier::Wait", [&](Meetings& meetings) {
    Meetings::Groups& groups = GroupsAt(meetings, workspace);
    const uint32_t use = groups.waits[member];
    if (std::ranges::count_if(groups.arrivals, [use](const auto& one) { return one.second > use; }) < arrivers)
      return false;
    channel = ChannelOf(false, 0, groups.number, groups.waits[member]++);
    return true;
  });
  if (core.listener != nullptr) core.listener->OnAcquire(channel);
}

}  // namespace asctwin
