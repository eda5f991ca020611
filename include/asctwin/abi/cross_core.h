// Flags that a group of cores set and wait for.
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

}  // namespace asctwin
