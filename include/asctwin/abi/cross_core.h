// Barriers and signals between the cores of a launch.
#pragma once

#include "asctwin/abi/calls.h"

namespace asctwin {

// Numbered as the modes of CrossCoreSetFlag are.
enum class CoreGroup : uint8_t {
  All,        // Those of one kind.
  Pair,       // A block's vector cores.
  Block,      // Its cube core and all its vector cores, either way.
  Single = 4  // Its cube core and one vector core. To the cube core, the second one's ids start at 16.
};

// Sets this core's flag once `pipe` has finished, and does not wait.
void SetCrossCoreFlag(CoreGroup group, Pipe pipe, int flag);
// Waits until each core of the group has set the flag once more. All groups but Single share their flags.
void WaitForCrossCoreFlag(CoreGroup group, int flag);
// The hardware's barrier, for all vector cores or for all cores.
void SyncCores(bool withCubeCores);

// The memory through which a software barrier signals. The chip polls it, while here a core waits in the scheduler and
// leaves it alone.
struct SignalMemory {
  const Place& gm;
  const Place& ub;
};

// Waits for this many vector cores, or for all of the launch if 0.
void SyncCoresThrough(SignalMemory memory, int cores);
// Each event has a slot for each block, or two if `isAivOnly` is false.
void SignalCore(SignalMemory memory, bool isAivOnly, int core, int event);
void WaitForCore(SignalMemory memory, bool isAivOnly, int core, int event);
// Blocks that take turns in the order of their numbers.
void StartTakingTurns(SignalMemory memory);
void WaitForTurn(SignalMemory memory);
void PassTurnOn(SignalMemory memory);

}  // namespace asctwin
