// The one path that every instruction takes: plan it, tell the observers, and run it.
#pragma once

#include <utility>

#include "device/core/core.h"

namespace asctwin {

// A step carries out one instruction. Its constructor takes the core and the instruction, and it has:
//
//   bool Plan();                        Fails the launch on a fault of the chip's. False if there is nothing to do.
//   Work Describe() const;              What kind of work it is, and how much.
//   void AddFlows(Footprint&) const;    What it reads and writes.
//   void Run();
//
// It may also replace what this base has.
struct Step {
  // Tells observers of rules that the instruction breaks, although the chip carries on.
  void CheckRules() const {}
  // Comes after the instruction, for the order that an API leaves behind.
  void Finish() const {}
};

template <class AnyStep, class... Arguments>
void Execute(Core& core, Arguments&&... arguments) {
  AnyStep step(core, std::forward<Arguments>(arguments)...);
  if (!step.Plan()) return;
  if (core.Wants(kBrokenRules)) step.CheckRules();
  const bool isObserved = core.Wants(kInstructions);
  if (isObserved) core.Announce(step.Describe(), [&step](Footprint& footprint) { step.AddFlows(footprint); });
  step.Run();
  if (isObserved) core.EndAnnounced();
  step.Finish();
}

// The whole of Issue for an instruction of the vector unit, which an AIC passes over.
template <class AnyStep, class... Arguments>
ASCTWIN_INLINE void IssueOnAiv(Arguments&&... arguments) {
  if (!coreRole.isAic) Execute<AnyStep>(Enter(), std::forward<Arguments>(arguments)...);
}

}  // namespace asctwin
