#include "device/fiber.h"

#include <pthread.h>

#include <boost/context/protected_fixedsize_stack.hpp>
#include <cfenv>
#include <tuple>
#include <vector>

namespace asctwin {
namespace {

constexpr size_t kStackBytes = 2 << 20;

__thread CoreFiber* runningFiber;
thread_local std::vector<std::unique_ptr<CoreFiber>> spareFibers;

}  // namespace

CoreFiber::CoreFiber() {
  // A forked child would share these UBs with its parent.
  [[maybe_unused]] static const int registered = pthread_atfork(nullptr, nullptr, [] { spareFibers.clear(); });

  namespace context = boost::context;
  inside_ = context::fiber(std::allocator_arg, context::protected_fixedsize_stack(kStackBytes),
                           [this](context::fiber&& outside) -> context::fiber {
                             outside_ = std::move(outside);
                             // Whatever rounding or flushing the host has chosen, it is not the kernel's.
                             std::fesetenv(FE_DFL_ENV);
                             for (;;) {
                               core_.Run(*scheduler_, block_);
                               scheduler_ = nullptr;
                               outside_ = std::move(outside_).resume();
                             }
                           });
}

std::unique_ptr<CoreFiber> CoreFiber::Take() {
  if (spareFibers.empty()) return std::make_unique<CoreFiber>();
  auto fiber = std::move(spareFibers.back());
  spareFibers.pop_back();
  return fiber;
}

void CoreFiber::GiveBack(std::unique_ptr<CoreFiber> fiber) { spareFibers.push_back(std::move(fiber)); }

void CoreFiber::Start(Scheduler& scheduler, uint32_t block) {
  scheduler_ = &scheduler;
  block_ = block;
  Resume();
}

void CoreFiber::Resume() {
  runningFiber = this;
  inside_ = std::move(inside_).resume();
  runningFiber = nullptr;
  currentCore = watchedCore = nullptr;
  scalarWindows[0].size = scalarWindows[1].size = 0;
}

void CoreFiber::Suspend() {
  CoreFiber& self = *runningFiber;
  Trap* const trap = Trap::Exchange(nullptr);
  const auto thread = std::tuple(builtin::threadIdx, builtin::blockDim, threadLoopEnd);
  self.outside_ = std::move(self.outside_).resume();
  std::tie(builtin::threadIdx, builtin::blockDim, threadLoopEnd) = thread;
  Trap::Exchange(trap);
  self.core_.MakeCurrent();
}

}  // namespace asctwin
