// A barrier at which one group of cores waits for another.
#pragma once

#include "asctwin/abi/group_barrier.h"
#include "asctwin/kernel/language/builtins.h"

namespace AscendC {

enum class PipeMode : uint8_t { SCALAR_MODE, MTE3_MODE, MAX };

// On the chip it polls its workspace. Here it waits in the scheduler, and leaves that alone.
template <PipeMode mode>
class GroupBarrier {
  static_assert(mode == PipeMode::MTE3_MODE, "GroupBarrier has only PipeMode::MTE3_MODE");

 public:
  ASCTWIN_INLINE GroupBarrier(GM_ADDR workspace, uint32_t arrivers, uint32_t waiters)
      : workspace_(workspace), arrivers_(arrivers), waiters_(waiters) {}

  ASCTWIN_INLINE void Arrive(uint32_t member) { asctwin::ArriveAtBarrier(workspace_, member, arrivers_); }
  ASCTWIN_INLINE void Wait(uint32_t member) { asctwin::WaitAtBarrier(workspace_, member, arrivers_, waiters_); }
  ASCTWIN_INLINE uint64_t GetWorkspaceLen() const { return kLineBytes * (arrivers_ > waiters_ ? arrivers_ : waiters_); }

 private:
  static constexpr uint64_t kLineBytes = 512;

  GM_ADDR workspace_;
  uint32_t arrivers_;
  uint32_t waiters_;
};

}  // namespace AscendC
