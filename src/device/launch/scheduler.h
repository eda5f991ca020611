// Spreads the cores of one launch over threads, and lets them wait for each other.
#pragma once

#include <pthread.h>

#include <atomic>
#include <condition_variable>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "device/launch/launch.h"

namespace asctwin {

class CoreFiber;

// The barriers and signals between the cores of a launch. The scheduler's lock guards it.
struct CrossCoreState {
  struct Barrier {
    uint32_t arrived = 0;
    uint32_t passed = 0;
  };
  struct Signal {
    uint32_t sent = 0;
    uint32_t received = 0;
  };
  // How often each member has arrived, and has waited.
  struct Groups {
    uint32_t number;
    std::map<uint32_t, uint32_t> arrivals;
    std::map<uint32_t, uint32_t> waits;
  };
  std::map<const void*, Groups> groups;           // By workspace.
  std::map<uint32_t, Barrier> barriers;           // By the number of cores that they are for.
  std::map<std::pair<int, int>, Signal> signals;  // By sender and event.
  std::map<uintptr_t, int> slots;                 // Numbers the slots of IBSet, by their addresses.
};

class Scheduler {
 public:
  explicit Scheduler(const LaunchRequest& request) : request_(request), cores_(request.kernel.cores) {}
  LaunchResult Run();

  const LaunchRequest& Request() const { return request_; }
  const std::atomic<bool>& Stopping() const { return stopping_; }
  uint32_t BlocksAtOnce() const;

  // The rest is for a running core.
  void Yield(Core& core);
  void Update(const std::function<void(CrossCoreState&)>& change);
  // Suspends the core until `tryToPass` succeeds, which may change what it is given when it does.
  void Wait(Core& core, const char* api, const std::function<bool(CrossCoreState&)>& tryToPass);

 private:
  using Fibers = std::vector<std::unique_ptr<CoreFiber>>;
  struct Waiter {
    const char* api;
    const std::function<bool(CrossCoreState&)>* tryToPass;
  };

  void RunCores();
  bool MayStartBlock() const;
  std::unique_ptr<CoreFiber> StartBlock(Fibers& suspended);
  std::unique_ptr<CoreFiber> NextInBlock(Fibers& suspended);
  std::unique_ptr<CoreFiber> NextToResume(Fibers& suspended);
  void Retire(std::unique_ptr<CoreFiber> fiber, Fibers& ended);
  void WakeWaiters();
  void WakeThreads();
  void Collect(Core& core);
  void Tick(double seconds);
  Fault ExplainHang() const;

  const LaunchRequest& request_;
  const CoresPerBlock cores_;
  std::atomic<uint32_t> started_ = 0;  // These two count blocks.
  std::atomic<uint32_t> ended_ = 0;
  std::atomic<uint32_t> localBytesUsed_ = 0;
  std::atomic<bool> stopping_ = false;
  std::atomic<bool> outOfMemory_ = false;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<pthread_t> threads_;
  size_t idleThreads_ = 0;
  uint64_t changes_ = 0;
  CrossCoreState crossCore_;
  std::map<uint32_t, Waiter> waiters_;
  std::map<uint32_t, Site> stoppedCores_;
  std::map<uint32_t, std::string> printed_;
  std::optional<Fault> fault_;
  std::optional<double> faultSeenAt_;
  bool timedOut_ = false;
};

}  // namespace asctwin
