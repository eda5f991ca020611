// Which cores run a block, and which of them the caller is. An AIC is a cube core, and an AIV a vector core.
#pragma once

#include "asctwin/abi/instructions.h"

namespace asctwin {

struct CoresPerBlock {
  uint8_t aics = 0;
  uint8_t aivs = 1;
};

struct CoreRole {
  bool isAic;
  bool isMixed;       // Whether its block has cores of the other kind too.
  uint8_t subBlock;   // Its number among the block's cores of its kind.
  uint8_t subBlocks;  // How many of those there are.
};
extern ASCTWIN_THREAD_LOCAL CoreRole coreRole;

}  // namespace asctwin
