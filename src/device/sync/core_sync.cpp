// Barriers and signals between cores.
#include "device/sync/core_sync.h"

#include <algorithm>

#include "asctwin/abi/cross_core.h"
#include "asctwin/abi/group_barrier.h"
#include "device/core/core.h"
#include "device/launch/scheduler.h"

namespace asctwin {
namespace {

// Each use of a barrier or signal is a channel of its own. The top bit keeps them apart from channels that are
// addresses.
uint64_t ChannelOf(bool isSignal, uint64_t cores, uint64_t event, uint32_t use) {
  return 1ULL << 63 | uint64_t{isSignal} << 62 | (cores & 0x3FFFF) << 44 | (event & 0xFFF) << 32 | use;
}

// IBSet numbers its events from 0, so the other signals between cores take negative numbers. This one passes the turn
// on to the next block.
constexpr int kTurnEvent = -1;
// This one says that a core has done a Matmul for its whole block.
constexpr int kResultsEvent = -2;
// Each mode of CrossCoreSetFlag has this many below those two.
constexpr int kCrossCoreFlags = 16;
int EventOf(CoreGroup group, int flag) { return kResultsEvent - 1 - static_cast<int>(group) * kCrossCoreFlags - flag; }

// Cores that set a flag together, and the event that it is to them.
struct Senders {
  uint32_t first = 0;
  uint32_t count = 0;
  int event = 0;
};

Senders SendersWith(const Core& core, CoreGroup group, int flag) {
  const uint32_t blocks = core.request->blocks;
  const uint32_t ofKind = blocks * core.role.subBlocks;
  const uint32_t firstOfKind = core.role.isAic ? core.index - core.block->index : 0;
  const int event = EventOf(group, flag % (group == CoreGroup::Single ? 2 * kCrossCoreFlags : kCrossCoreFlags));
  if (group == CoreGroup::All) return {firstOfKind, ofKind, event};
  if (group == CoreGroup::Single || core.role.isAic) return {core.index, 1, event};
  // Without cube cores, two neighbouring blocks are the pair.
  if (core.block->Aic() == nullptr) return {core.index & ~1U, std::min(2U, ofKind - (core.index & ~1U)), event};
  return {core.index - core.role.subBlock, core.role.subBlocks, event};
}

Senders SendersTo(const Core& core, CoreGroup group, int flag) {
  const Block& block = *core.block;
  if (group == CoreGroup::All || group == CoreGroup::Pair) return SendersWith(core, group, flag);
  if (!block.IsMixed()) return {};
  if (group == CoreGroup::Block) return SendersWith(core.role.isAic ? block.Aiv(0) : *block.Aic(), group, flag);
  if (!core.role.isAic) return SendersWith(*block.Aic(), group, flag + kCrossCoreFlags * core.role.subBlock);
  const int subBlock = flag / kCrossCoreFlags;
  return subBlock < block.cores.aivs ? SendersWith(block.Aiv(subBlock), group, flag % kCrossCoreFlags) : Senders{};
}

void Receive(Core& core, const char* api, int sender, int event) {
  uint32_t use = 0;
  core.scheduler->Wait(core, api, [&](CrossCoreState& state) {
    CrossCoreState::Signal& signal = state.signals[{sender, event}];
    if (signal.sent == signal.received) return false;
    use = signal.received++;
    return true;
  });
  core.Tell(kSync, &CoreObserver::OnAcquire, ChannelOf(true, sender, event, use));
}

CrossCoreState::Groups& GroupsAt(CrossCoreState& state, const void* workspace) {
  return state.groups.try_emplace(workspace, CrossCoreState::Groups{static_cast<uint32_t>(state.groups.size())})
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

void Meet(Core& core, uint32_t expected) {
  core.Drain(Pipe::All);
  uint32_t use = 0;
  core.scheduler->Update([&](CrossCoreState& state) {
    CrossCoreState::Barrier& barrier = state.barriers[expected];
    use = barrier.passed;
    core.Tell(kSync, &CoreObserver::OnRelease, Pipe::All, ChannelOf(false, expected, 0, use));
    if (++barrier.arrived == expected) barrier = {0, use + 1};
  });
  core.scheduler->Wait(core, "SyncAll",
                       [expected, use](CrossCoreState& state) { return state.barriers[expected].passed != use; });
  core.Tell(kSync, &CoreObserver::OnAcquire, ChannelOf(false, expected, 0, use));
}

}  // namespace

void SyncCores(int cores) {
  Core& core = Enter();
  if (!core.role.isAic) Meet(core, cores > 0 ? cores : core.request->blocks * core.role.subBlocks);
}

void SyncCoresOfBothKinds() {
  Core& core = Enter();
  Meet(core, core.request->blocks * core.block->Members().size());
}

void SignalCore(int sender, int event) {
  Core& core = Enter();
  if (core.role.isAic) return;
  core.Drain(Pipe::All);
  // The signal is one word of memory, so the last one must have been taken.
  core.scheduler->Wait(core, "IBSet", [&](CrossCoreState& state) {
    CrossCoreState::Signal& signal = state.signals[{sender, event}];
    if (signal.sent != signal.received) return false;
    core.Tell(kSync, &CoreObserver::OnRelease, Pipe::All, ChannelOf(true, sender, event, signal.sent));
    ++signal.sent;
    return true;
  });
}

void WaitForCore(int sender, int event) {
  Core& core = Enter();
  if (core.role.isAic) return;
  core.Drain(Pipe::All);
  Receive(core, "IBWait", sender, event);
}

void SetCrossCoreFlag(CoreGroup group, Pipe pipe, int flag) {
  Core& core = Enter();
  if (group >= CoreGroup::Block && !core.block->IsMixed()) {
    core.Notice(FaultKind::FlagMisuse, "CrossCoreSetFlag in mode {} signals the block's {} core, but it has none",
                static_cast<int>(group), core.role.isAic ? "vector" : "cube");
  }
  if (!core.Has(pipe)) pipe = Pipe::All;
  core.Drain(pipe);
  const Senders senders = SendersWith(core, group, flag);
  core.scheduler->Update([&](CrossCoreState& state) {
    const uint32_t use = state.signals[{core.index, senders.event}].sent++;
    core.Tell(kSync, &CoreObserver::OnRelease, pipe, ChannelOf(true, senders.first, senders.event, use));
  });
}

void WaitForCrossCoreFlag(CoreGroup stated, int flag) {
  Core& core = Enter();
  flag %= stated == CoreGroup::Single ? 2 * kCrossCoreFlags : kCrossCoreFlags;
  uint64_t channel = 0;
  core.scheduler->Wait(core, "CrossCoreWaitFlag", [&](CrossCoreState& state) {
    for (const CoreGroup group : {CoreGroup::All, CoreGroup::Pair, CoreGroup::Block, CoreGroup::Single}) {
      const auto [first, count, event] = SendersTo(core, group, flag);
      if (count == 0 || (group == CoreGroup::Single) != (stated == CoreGroup::Single)) continue;
      uint32_t& received = state.signals[{core.index, EventOf(group, flag)}].received;
      uint32_t member = first;
      while (member < first + count && state.signals[{member, event}].sent > received) ++member;
      if (member < first + count) continue;
      channel = ChannelOf(true, first, event, received++);
      return true;
    }
    return false;
  });
  core.Tell(kSync, &CoreObserver::OnAcquire, channel);
}

void PassResultsOn(Core& core) {
  core.scheduler->Update([&](CrossCoreState& state) {
    const uint32_t use = state.signals[{core.index, kResultsEvent}].sent++;
    core.Tell(kSync, &CoreObserver::OnRelease, Pipe::All, ChannelOf(true, core.index, kResultsEvent, use));
  });
}

void AwaitResults(Core& core, const char* api, const Core& worker) {
  uint32_t use = 0;
  core.scheduler->Wait(core, api, [&](CrossCoreState& state) {
    use = state.signals[{core.index, kResultsEvent}].received;
    if (state.signals[{worker.index, kResultsEvent}].sent == use) return false;
    ++state.signals[{core.index, kResultsEvent}].received;
    return true;
  });
  core.Tell(kSync, &CoreObserver::OnAcquire, ChannelOf(true, worker.index, kResultsEvent, use));
}

void StartTakingTurns() { Enter().registers.takesTurns = true; }

void WaitForTurn() {
  Core& core = Enter();
  if (core.role.isAic) return;
  PrepareForTurn(core, "WaitPreBlock");
  if (core.index != 0) Receive(core, "WaitPreBlock", static_cast<int>(core.index) - 1, kTurnEvent);
}

void PassTurnOn() {
  Core& core = Enter();
  if (core.role.isAic) return;
  PrepareForTurn(core, "NotifyNextBlock");
  core.scheduler->Update([&](CrossCoreState& state) {
    const uint32_t use = state.signals[{core.index, kTurnEvent}].sent++;
    core.Tell(kSync, &CoreObserver::OnRelease, Pipe::All, ChannelOf(true, core.index, kTurnEvent, use));
  });
}

// SyncAll is never for no cores, so those channels are free for these.
void ArriveAtBarrier(const void* workspace, uint32_t member, uint32_t arrivers) {
  Core& core = Enter();
  RequireMember(core, "Arrive", member, arrivers);
  core.Drain(Pipe::All);
  core.scheduler->Update([&](CrossCoreState& state) {
    CrossCoreState::Groups& groups = GroupsAt(state, workspace);
    const uint32_t use = groups.arrivals[member]++;
    core.Tell(kSync, &CoreObserver::OnRelease, Pipe::All, ChannelOf(false, 0, groups.number, use));
  });
}

void WaitAtBarrier(const void* workspace, uint32_t member, uint32_t arrivers, uint32_t waiters) {
  Core& core = Enter();
  RequireMember(core, "Wait", member, waiters);
  core.Drain(Pipe::All);
  uint64_t channel = 0;
  core.scheduler->Wait(core, "GroupBarrier::Wait", [&](CrossCoreState& state) {
    CrossCoreState::Groups& groups = GroupsAt(state, workspace);
    const uint32_t use = groups.waits[member];
    if (std::ranges::count_if(groups.arrivals, [use](const auto& one) { return one.second > use; }) < arrivers)
      return false;
    channel = ChannelOf(false, 0, groups.number, groups.waits[member]++);
    return true;
  });
  core.Tell(kSync, &CoreObserver::OnAcquire, channel);
}

}  // namespace asctwin
