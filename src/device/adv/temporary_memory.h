// The memory that the chip's APIs use beside their operands. Nothing is kept there, but observers hear that it is
// overwritten.
#pragma once

#include <span>

#include "asctwin/abi/high_level.h"
#include "device/core/core.h"

namespace asctwin {

// Checks a call's sharedTmpBuffer, or the free UB that stands in for one, and spoils as much as the call may use.
void UseTemporary(Core& core, const char* api, const Temporary& temporary, std::span<const Span> operands);
// Spoils what the kernel keeps in the top of the UB, on a chip whose APIs use that.
void UseReservedUb(Core& core, const char* api);
// The same, if this basic instruction is one of those that use it.
void UseReservedUb(Core& core, const VectorInstruction& instruction);
void SpoilScratch(Core& core, const char* api, const Span& scratch, Pipe pipe = Pipe::V);

}  // namespace asctwin
