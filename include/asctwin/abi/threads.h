// What SIMT code asks of its core. Threads run one after another in a plain loop, which is inline. Only a thread that
// has to wait keeps a stack of its own, while the loop goes on on another.
#pragma once

#include <cstdint>

#include "asctwin/abi/unwatched.h"

namespace asctwin {

constexpr uint32_t kWarpSize = 32;
constexpr uint32_t kMaxThreads = 2048;

struct Dim3 {
  constexpr Dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  unsigned x;
  unsigned y;
  unsigned z;
};

// Told that these stay the same, a compiler need not read them again after each store of a thread.
#ifndef ASCTWIN_SET_BY_DEVICE
#define ASCTWIN_SET_BY_DEVICE const
#endif

namespace builtin {
extern ASCTWIN_THREAD_LOCAL Dim3 threadIdx;
extern ASCTWIN_THREAD_LOCAL ASCTWIN_SET_BY_DEVICE Dim3 blockDim;
extern ASCTWIN_THREAD_LOCAL ASCTWIN_SET_BY_DEVICE Dim3 blockIdx;
extern ASCTWIN_THREAD_LOCAL ASCTWIN_SET_BY_DEVICE Dim3 gridDim;
}  // namespace builtin

ASCTWIN_INLINE uint32_t ThreadRank() {
  using builtin::blockDim, builtin::threadIdx;
  return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
}

// A loop that may be waiting for another thread or core gives way after this many turns.
constexpr int32_t kTurnsBeforeGivingWay = 1024;
extern ASCTWIN_THREAD_LOCAL int32_t turnsLeft;
void GiveWay();

ASCTWIN_INLINE constexpr void CountTurn() {
  if (!__builtin_is_constant_evaluated() && __builtin_expect(--turnsLeft < 0, 0)) GiveWay();
}

// The loop over threadIdx.x ends here. It is 0 once the running thread has waited, since the loop has moved on by then.
extern ASCTWIN_THREAD_LOCAL uint32_t threadLoopEnd;

struct ThreadLoop {
  void (*run)(const void* body);
  const void* body;
};
void RunThreadLoop(Dim3 shape, ThreadLoop loop);

// Runs the threads that the launch asks for. If it asks for none, the body runs once on the scalar unit.
void RunThreadsOfLaunch(ThreadLoop loop);

template <class Body>
ASCTWIN_INLINE ThreadLoop LoopOver(const Body& body) {
  const auto run = [](const void* erased) {
    const Body own = *static_cast<const Body*>(erased);
    uint32_t thread = builtin::threadIdx.x;
    do {
      SetUnwatched(builtin::threadIdx.x, thread);
      SetUnwatched(turnsLeft, kTurnsBeforeGivingWay);
      own();
    } while (++thread < Unwatched(threadLoopEnd));
  };
  return {run, &body};
}

template <class Body>
ASCTWIN_INLINE void RunThreads(Dim3 shape, const Body& body) {
  RunThreadLoop(shape, LoopOver(body));
}

// The rewriter puts this at the start of a kernel whose scalar code may poll the UB, where threads could answer.
void LetThreadsPause();
void FinishThreads();

void SyncThreads();
// Only tells an observer; the caller has the host's fence.
void AnnounceFence(bool acrossBlocks);
void CheckLaunchBound(int64_t mostThreads);
ASCTWIN_INLINE void AnnounceLaunchBound(int64_t mostThreads) {
  if (Unwatched(builtin::threadIdx.x) == 0) CheckLaunchBound(mostThreads);
}

// What the lanes of a warp that came to one call have brought.
struct WarpMeeting {
  uint32_t present;
  uint64_t values[kWarpSize];
};
// The result lasts until this thread next waits.
const WarpMeeting& MeetWarp(uint64_t value);
// Waits for the lanes that are behind. Outside a thread it does nothing.
void RejoinWarp();

}  // namespace asctwin
