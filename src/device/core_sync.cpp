// Barriers and signals between cores.
#include "device/core.h"
#include "device/scheduler.h"

namespace asctwin {
namespace {

// Each use of a barrier or signal is a channel of its own. The top bit keeps them apart from channels that are
// addresses.
uint64_t ChannelOf(bool isSignal, uint64_t cores, uint64_t event, uint32_t use) {
  return 1ULL << 63 | uint64_t{isSignal} << 62 | (cores & 0xFFFF) << 46 | (event & 0x3FFF) << 32 | use;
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
  uint32_t use = 0;
  core.scheduler->Wait(core, "IBWait", [&](Meetings& meetings) {
    Meetings::Signal& signal = meetings.signals[{sender, event}];
    if (signal.sent == signal.received) return false;
    use = signal.received++;
    return true;
  });
  if (core.listener != nullptr) core.listener->OnAcquire(ChannelOf(true, sender, event, use));
}

}  // namespace asctwin
