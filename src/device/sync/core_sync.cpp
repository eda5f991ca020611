// SyncAll of the hardware, and the parts that all waits between cores share.
#include "device/sync/core_sync.h"

#include "asctwin/abi/cross_core.h"
#include "device/core/core.h"
#include "device/launch/scheduler.h"

namespace asctwin {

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

void SendSignal(Core& core, int event) {
  core.scheduler->Update([&](CrossCoreState& state) {
    const uint32_t use = state.signals[{core.index, event}].sent++;
    core.Tell(kSync, &CoreObserver::OnRelease, Pipe::All, ChannelOf(true, core.index, event, use));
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

void SetScheduleMode(int mode) { EnterWithStripsWaiting().registers.isInBatchMode = mode == 1; }

void CheckScheduleMode(const Core& core, const char* api) {
  const LaunchRequest& request = *core.request;
  if (!core.Wants(kBrokenRules) || !request.mayStartInParts || core.registers.isInBatchMode || request.blocks == 1)
    return;
  core.Notice(
      {FaultKind::Deadlock,
       core.site,
       fmt::format("{} needs all {} blocks to run at once, but the launch does not ask for batch mode, so it can "
                   "deadlock with such a launch on another stream",
                   api, request.blocks),
       {},
       request.workspaceBytes ? "call context->SetScheduleMode(1) in tiling"
                              : "declare the kernel with __schedmode__(1)",
       Severity::Warning});
}

void SyncCores(bool withCubeCores) {
  Core& core = Enter();
  if (!withCubeCores && core.role.isAic) return;
  if (withCubeCores && !core.block->IsMixed()) {
    core.Notice(FaultKind::Deadlock, "SyncAll<false> waits forever for the {} cores, since this kernel has none",
                core.role.isAic ? "vector" : "cube");
  }
  CheckScheduleMode(core, "SyncAll");
  core.Tell(kSync, &CoreObserver::OnFlagsReserved, ReservedFlagsEvent{"SyncAll", 11, 4});
  Meet(core, core.request->blocks * (withCubeCores ? core.block->Members().size() : core.role.subBlocks));
}

}  // namespace asctwin
