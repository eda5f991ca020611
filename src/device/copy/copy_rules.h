// The rules for the lengths and gaps of a copy to, from or within the UB.
#pragma once

#include <span>

#include "device/core/core.h"

namespace asctwin {

// These hold for a copy that moves nothing, too.
void CheckCopyLengths(const Core& core, const CopyInstruction& copy);

// `loops` and `burstBytes` are the copy as it runs: with loop mode, and with neighbouring bursts joined.
void CheckCopyOverlaps(const Core& core, const CopyInstruction& copy, std::span<const CopyInstruction::Loop> loops,
                       uint64_t burstBytes);

}  // namespace asctwin
