// A stack and a UB for one core to run on. Each thread keeps its own and reuses them, newest first, so a launch whose
// cores never wait runs all of them in memory that is already in the processor's cache.
#pragma once

#include <boost/context/detail/fcontext.hpp>
#include <memory>

#include "base/sanitizers.h"
#include "device/core/core.h"

namespace asctwin {

class CoreFiber {
 public:
  CoreFiber();
  CoreFiber(const CoreFiber&) = delete;
  CoreFiber& operator=(const CoreFiber&) = delete;
  // Between blocks, nothing on the stack needs unwinding.
  ~CoreFiber();

  // Sees to it that this thread can take `count` fibers. False if the host has no room for them.
  static bool Reserve(size_t count) noexcept;
  static std::unique_ptr<CoreFiber> Take();
  static void GiveBack(std::unique_ptr<CoreFiber> fiber);

  // Starts the core or lets it go on, and returns once it has ended or suspended itself. True if it has ended.
  bool Resume();

  // Suspends the calling thread's fiber.
  static void Suspend();

  Core& TheCore() { return core_; }

  Block block;  // Only used in the fiber of a block's first core.

 private:
  [[noreturn]] static void Run(boost::context::detail::transfer_t entry);
  void Leave();

  Core core_;
  bool ended_ = false;
  std::byte* const stack_;  // Its lowest address.
  boost::context::detail::fcontext_t outside_ = nullptr;
  boost::context::detail::fcontext_t inside_;
  SanitizedFiber sanitized_;
};

}  // namespace asctwin
