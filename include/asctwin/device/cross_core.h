// Flags that a group of vector cores set and wait for.
#pragma once

#include "asctwin/device/calls.h"

namespace asctwin {

// Numbered as the modes of CrossCoreSetFlag are.
enum class CoreGroup : uint8_t { All, Pair };

// Sets this core's flag once `pipe` has finished, and does not wait.
void SetCrossCoreFlag(CoreGroup group, Pipe pipe, int flag);
// Waits until each core of the group has set the flag once more.
void WaitForCrossCoreFlag(int flag);

}  // namespace asctwin
