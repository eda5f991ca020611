// A stack and a UB for one core to run on. Each thread keeps its own and reuses them, newest first, so a launch whose
// cores never wait runs all of them in memory that is already in the processor's cache.
#pragma once

#include <boost/context/fiber.hpp>
#include <memory>

#include "device/core.h"

namespace asctwin {

class CoreFiber {
 public:
  CoreFiber();
  CoreFiber(const CoreFiber&) = delete;
  CoreFiber& operator=(const CoreFiber&) = delete;

  static std::unique_ptr<CoreFiber> Take();
  static void GiveBack(std::unique_ptr<CoreFiber> fiber);

  // Both return once the core has ended or suspended itself.
  void Start(Scheduler& scheduler, uint32_t block);
  void Resume();
  bool Ended() const { return scheduler_ == nullptr; }

  // Suspends the calling thread's fiber.
  static void Suspend();

  Core& TheCore() { return core_; }

 private:
  Core core_;
  Scheduler* scheduler_ = nullptr;
  uint32_t block_ = 0;
  boost::context::fiber outside_;
  boost::context::fiber inside_;
};

}  // namespace asctwin
