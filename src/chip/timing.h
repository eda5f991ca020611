// How long a chip's units take, as far as the profiler's model goes. Times are in cycles unless their name says
// otherwise.
//
// Each constant has one of three sources:
//   [table]  the vendor's tables of theoretical rates and of platforms, and its guide to bank conflicts;
//   [fitted] the card times that the vendor publishes beside its samples, which docs/profiling.md names;
//   [assumed] a plausible value, which none of those times pins down.
#pragma once

#include <cstdint>

#include "chip/chip.h"

namespace asctwin {

struct Timing {
  // ---- The launch [fitted]
  double launchMicroseconds;  // From the scheduler to the cores and back.
  double blockMicroseconds;   // Starting one block on a core.
  double crossCoreLatency;    // [assumed] From a flag's set to its arrival at another core.

  // ---- The scalar unit [fitted]
  double issue;         // Working out one instruction's arguments, and handing it to its pipe.
  double scalarAccess;  // One load or store, with its share of the loop around it.

  // ---- GM
  double gmLatency;              // [fitted] From a copy's start to its first byte.
  double gmWriteLatency;         // [fitted] From a copy's last byte until the L2 cache has it.
  double gmBytesPerCycle;        // [fitted] What one core can move.
  uint32_t gmLineBytes;          // [fitted] A burst costs every line that it touches, whole.
  double hbmBytesPerNanosecond;  // [fitted] What all cores share.
  double l2BytesPerCycle;        // [table] for the 910B, [fitted] for the 950. All share this for each cube core.

  // ---- The vector unit
  double vectorStart;      // [fitted] Before an instruction's first repeat.
  double repeat;           // [fitted] One repeat of plain arithmetic between tensors.
  double slowRepeat;       // [table] One of Exp, Ln, Sqrt or Div.
  double reductionRepeat;  // [assumed]
  double functionRepeat;   // [fitted] One of a high-level function such as Gelu, which is many instructions.
  double highLevelRepeat;  // [fitted] One of any other high-level API that computes.
  uint32_t bankGroups;     // [table] for the 910B, [fitted] for the 950. Each reads and writes a block a cycle.

  // ---- The cube unit [table]
  double cubeStart;     // [fitted]
  uint32_t floatDepth;  // The K that one cycle multiplies in float. For narrower types it is one block.
  double loadStart;     // [fitted]
  double l0aBytesPerCycle;
  double l0bBytesPerCycle;
  double fixpipeBytesPerCycle;  // [assumed]

  // ---- Register code [fitted]
  double vectorFunctionStart = 0;
  double registerOperation = 0;  // Less than a cycle, since some issue in pairs.

  // ---- SIMT [fitted]. Arithmetic is not seen, so each of these has its usual share of that.
  double warpStart = 0;
  double warpAccess = 0;         // One load or store by a whole warp.
  double warpLine = 0;           // Each line of GM that it touches.
  double warpBankConflict = 0;   // Each further turn that it takes at a bank of the UB.
  double warpBarrier = 0;        // One warp's arrival at a barrier of its block.
  double atomicNanoseconds = 0;  // Atomics on one line of GM take turns across the whole chip.
};

const Timing& TimingOf(const Chip& chip);

}  // namespace asctwin
