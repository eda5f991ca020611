// What a GroupBarrier asks of the scheduler.
#pragma once

#include <cstdint>

namespace asctwin {

// A barrier is known by its workspace. `member` counts within the arriving group, or the waiting one.
void ArriveAtBarrier(const void* workspace, uint32_t member, uint32_t arrivers);
void WaitAtBarrier(const void* workspace, uint32_t member, uint32_t arrivers, uint32_t waiters);

}  // namespace asctwin
