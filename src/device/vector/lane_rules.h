// The rules for the operands of an instruction that works lane by lane.
#pragma once

#include "device/vector/walker.h"

namespace asctwin {

// `granule` keeps a run contiguous in every operand.
void CheckLaneRules(Core& core, const VectorInstruction& instruction, const ActiveLanes& lanes, const Layout& dst,
                    const Layout (&sources)[3], uint32_t granule);

// A block stride of 0 is undefined for a destination, unless only its first block is written.
Limit BlockStrideOf(const Operand& dst, const ActiveLanes& lanes);

}  // namespace asctwin
