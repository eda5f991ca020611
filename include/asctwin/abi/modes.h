// The modes of a core that outlast an instruction, and on the chip even a kernel. Each function also notes its caller,
// so that a mode which is left on can be traced to its line.
#pragma once

#include "asctwin/abi/calls.h"

namespace asctwin {

// What InitSocState does.
void ResetModes();
void SetMaskMode(bool counts);
void SetMaskBits(uint64_t low, uint64_t high);
// For the copies into the UB, or for those out of it.
void SetLoopMode(bool intoUb, const LoopMode& loops);
void SetDequantScale(float scale);

}  // namespace asctwin
