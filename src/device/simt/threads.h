// The SIMT threads of one core. They take turns on the core's own host thread.
#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "asctwin/abi/threads.h"
#include "device/simt/thread_stack.h"
#include "events/observer.h"

namespace asctwin {

class Core;

class Threads {
 public:
  explicit Threads(Core& core) : core_(core) {}

  // Returns once every thread has ended. But if the scalar unit polls too, the two may be waiting for each other, and
  // so the threads pause whenever all of them poll.
  void Run(Dim3 shape, ThreadLoop loop);
  void ExpectScalarPolls() { scalarUnitPolls_ = true; }
  bool MayPause() const { return scalarUnitPolls_; }
  // These two go on from a pause, if there is one.
  void TakeTurn() {
    if (isPaused_) Advance(true);
  }
  void Finish() {
    if (isPaused_) Advance(false);
  }
  // Before the pipe gets more work, or is waited for.
  void FinishFor(Pipe pipe) {
    if (pipe == Pipe::V || pipe == Pipe::All) Finish();
  }
  // Drops the threads that a fault has left behind.
  void Abandon();
  bool Running() const { return count_ != 0 && !isPaused_; }

  // The rest is for the running thread.
  void WaitAtBarrier();
  const WarpMeeting& WaitForWarp(uint64_t value);
  void GiveWay();
  void Fence(bool acrossBlocks);
  void RequireAtMost(int64_t threads);
  void NoticeMisaligned(const void* address, uint32_t alignment) const;

 private:
  // A thread that has had to wait.
  struct Parked {
    std::unique_ptr<ThreadStack> stack;
    Dim3 index;
    Site site;
  };
  // The masks have a bit for each lane.
  struct Warp {
    uint32_t waiting = 0;   // At a warp operation.
    uint32_t runnable = 0;  // Ready, or polling.
    uint64_t offered[kWarpSize];
    WarpMeeting meeting;
  };

  void RequireShape(Dim3 shape) const;
  void RequireThread(const char* what) const;
  void Advance(bool mayPause);
  // True once all have ended.
  bool RunUntilAllPoll();
  void End();
  void StartLoop();
  void Resume(uint32_t thread);
  void Park();
  void MakeReady(uint32_t thread, bool first);
  void MeetIfAllCame(uint32_t warp);
  uint32_t EarliestGroup(uint32_t warp) const;
  void CheckOneBarrier() const;
  void OpenBarrier();

  Core& core_;
  Dim3 shape_;
  ThreadLoop loop_{};
  bool scalarUnitPolls_ = false;
  bool isPaused_ = false;
  uint32_t count_ = 0;
  uint32_t started_ = 0;
  std::unique_ptr<ThreadStack> running_;
  std::vector<Parked> parked_;
  std::vector<Warp> warps_;
  std::deque<uint32_t> ready_;
  std::vector<uint32_t> polling_;
  std::vector<uint32_t> atBarrier_;
};

}  // namespace asctwin
