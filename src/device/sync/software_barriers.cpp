// The barriers and signals that the vendor builds from words in GM: SyncAll with workspaces, IBSet and IBWait, turns,
// and GroupBarrier.
#include <algorithm>

#include "asctwin/abi/cross_core.h"
#include "asctwin/abi/group_barrier.h"
#include "device/core/core.h"
#include "device/launch/scheduler.h"
#include "device/sync/core_sync.h"

namespace asctwin {
namespace {

uint32_t VectorCoresOf(const Core& core) { return core.request->blocks * core.role.subBlocks; }

void TellOfMemory(const Core& core, const SignalMemoryEvent& memory) {
  core.Tell(kSync, &CoreObserver::OnSignalMemory, memory);
}

// The chip runs more blocks than it has cores in rounds, and the barrier that it puts between those meets no one.
void CheckOneRound(const Core& core, const char* api) {
  if (const uint32_t most = core.scheduler->BlocksAtOnce(); core.request->blocks > most) {
    core.Notice(FaultKind::Deadlock,
                "{} hangs unless all blocks run at once, but the launch has {} and the chip runs {}", api,
                core.request->blocks, most);
  }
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

// Gives the number of the slot, which is the same wherever IBSet and IBWait mean the same bytes.
int PrepareForSlot(Core& core, const char* api, SignalMemory memory, uint64_t offset, bool mustBeZero) {
  CheckOneRound(core, api);
  core.Drain(Pipe::All);
  TellOfMemory(
      core, {api, "gmWorkspace", memory.gm, offset + kBlockBytes, mustBeZero ? std::optional(offset) : std::nullopt});
  TellOfMemory(core, {api, "ubWorkspace", memory.ub, kBlockBytes});
  int slot = 0;
  core.scheduler->Update([&](CrossCoreState& state) {
    const uintptr_t address = reinterpret_cast<uintptr_t>(memory.gm.address) + offset;
    slot = state.slots.try_emplace(address, static_cast<int>(state.slots.size())).first->second;
  });
  return slot;
}

uint64_t SlotOffset(const Core& core, const char* api, bool isAivOnly, int sender, int event) {
  core.Check(api, {Limit{"blockIdx", sender, 0, VectorCoresOf(core) - 1}.OnlyWarns(), {"eventID", event}});
  const uint64_t slotsPerEvent = uint64_t{core.request->blocks} * (isAivOnly ? 1 : 2);
  return (slotsPerEvent * std::max(event, 0) + std::max(sender, 0)) * kBlockBytes;
}

void CheckMemoryOfTurns(const Core& core, const char* api, SignalMemory memory) {
  const uint64_t bytes = uint64_t{core.request->blocks} * kBlockBytes;
  TellOfMemory(core, {api, "gmWorkspace", memory.gm, bytes});
  TellOfMemory(core, {api, "ubWorkspace", memory.ub, bytes + kBlockBytes});
}

void PrepareForTurn(Core& core, const char* api, SignalMemory memory) {
  if (!std::exchange(core.registers.takesTurns, true))
    core.Notice(FaultKind::FlagMisuse, "{}: InitDetermineComputeWorkspace must come first", api);
  CheckMemoryOfTurns(core, api, memory);
  core.Drain(Pipe::All);
}

CrossCoreState::Groups& GroupsAt(CrossCoreState& state, const void* workspace) {
  return state.groups.try_emplace(workspace, CrossCoreState::Groups{static_cast<uint32_t>(state.groups.size())})
      .first->second;
}

void RequireMember(Core& core, const char* api, uint32_t member, uint32_t size) {
  if (member >= size)
    core.Fail(FaultKind::BadArgument, "{}: the index must be below the group's size, {}, but is {}", api, size, member);
}

// The reference does not say where in the workspace each member writes, so its first bytes stand for all.
void CheckGroupWorkspace(const Core& core, const void* workspace) {
  constexpr uintptr_t kLineBytes = 512;
  if (const uintptr_t past = reinterpret_cast<uintptr_t>(workspace) % kLineBytes; past != 0) {
    core.Notice(FaultKind::Misaligned, "GroupBarrier: groupWorkspace must be aligned to {} bytes, but is {} past that",
                kLineBytes, past);
  }
  auto* start = static_cast<std::byte*>(const_cast<void*>(workspace));
  const Place place{.address = start, .origin = start, .space = Space::Global};
  TellOfMemory(core, {"GroupBarrier", "groupWorkspace", place, kBlockBytes, 0});
}

}  // namespace

void SyncCoresThrough(SignalMemory memory, int cores) {
  constexpr const char* kApi = "SyncAll";
  Core& core = Enter();
  if (core.role.isAic) return;
  core.Check(kApi, {{"usedCores", cores, 0, VectorCoresOf(core)}});
  const uint32_t expected = cores > 0 ? cores : VectorCoresOf(core);
  // A barrier for all cores shows this by itself, as a deadlock.
  if (expected < VectorCoresOf(core)) CheckOneRound(core, kApi);
  Meet(core, expected);
  // Any of the cores may have zeroed the workspace, so only now is it certain what it holds.
  const uint64_t bytes = uint64_t{expected} * kBlockBytes;
  TellOfMemory(core, {kApi, "gmWorkspace", memory.gm, bytes, uint64_t{core.index % expected} * kBlockBytes});
  TellOfMemory(core, {kApi, "ubWorkspace", memory.ub, bytes});
}

void SignalCore(SignalMemory memory, bool isAivOnly, int sender, int event) {
  constexpr const char* kApi = "IBSet";
  Core& core = Enter();
  if (core.role.isAic) return;
  const int slot = PrepareForSlot(core, kApi, memory, SlotOffset(core, kApi, isAivOnly, sender, event), true);
  // The signal is one word of memory, so the last one must have been taken.
  core.scheduler->Wait(core, kApi, [&](CrossCoreState& state) {
    CrossCoreState::Signal& signal = state.signals[{slot, kSlotEvent}];
    if (signal.sent != signal.received) return false;
    core.Tell(kSync, &CoreObserver::OnRelease, Pipe::All, ChannelOf(true, slot, kSlotEvent, signal.sent));
    ++signal.sent;
    return true;
  });
}

void WaitForCore(SignalMemory memory, bool isAivOnly, int sender, int event) {
  constexpr const char* kApi = "IBWait";
  Core& core = Enter();
  if (core.role.isAic) return;
  const int slot = PrepareForSlot(core, kApi, memory, SlotOffset(core, kApi, isAivOnly, sender, event), false);
  Receive(core, kApi, slot, kSlotEvent);
}

void StartTakingTurns(SignalMemory memory) {
  constexpr const char* kApi = "InitDetermineComputeWorkspace";
  Core& core = Enter();
  core.registers.takesTurns = true;
  if (core.role.isAic) return;
  CheckOneRound(core, kApi);
  CheckMemoryOfTurns(core, kApi, memory);
}

void WaitForTurn(SignalMemory memory) {
  Core& core = Enter();
  if (core.role.isAic) return;
  PrepareForTurn(core, "WaitPreBlock", memory);
  if (core.index != 0) Receive(core, "WaitPreBlock", static_cast<int>(core.index) - 1, kTurnEvent);
}

void PassTurnOn(SignalMemory memory) {
  Core& core = Enter();
  if (core.role.isAic) return;
  PrepareForTurn(core, "NotifyNextBlock", memory);
  SendSignal(core, kTurnEvent);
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
  CheckGroupWorkspace(core, workspace);
}

}  // namespace asctwin
