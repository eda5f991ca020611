// Which cores run a block, and which of them the caller is.
#pragma once

#include "asctwin/device/instructions.h"

namespace asctwin {

struct CoresPerBlock {
  uint8_t cubes = 0;
  uint8_t vectors = 1;
};

// Comes before all else in a kernel that needs more than one vector core for each block. If the launch has other cores,
// it starts over with these. Only a core's first call counts.
void RunOn(CoresPerBlock cores);

struct CoreRole {
  bool isCube;
  bool hasMates;      // Of the other kind.
  uint8_t subBlock;   // Among the block's cores of its kind.
  uint8_t subBlocks;  // How many of those there are.
};
extern ASCTWIN_THREAD_LOCAL CoreRole coreRole;

}  // namespace asctwin
