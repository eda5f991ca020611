#include "device/fiber.h"

#include <pthread.h>

#include <boost/context/protected_fixedsize_stack.hpp>
#include <cfenv>
#include <tuple>
#include <utility>
#include <vector>

namespace asctwin {
namespace {

namespace context = boost::context;

constexpr size_t kStackBytes = 2 << 20;

__thread CoreFiber* runningFiber;
thread_local std::vector<std::unique_ptr<CoreFiber>> spareFibers;

}  // namespace

CoreFiber::CoreFiber()
    : stack_(context::protected_fixedsize_stack(kStackBytes).allocate()),
      inside_(context::detail::make_fcontext(stack_.sp, kStackBytes, Run)) {
  // A forked child would share these UBs with its parent.
  [[maybe_unused]] static const int registered = pthread_atfork(nullptr, nullptr, [] { spareFibers.clear(); });
  sanitized_.Reset(static_cast<std::byte*>(stack_.sp) - kStackBytes, kStackBytes);
}

CoreFiber::~CoreFiber() { context::protected_fixedsize_stack().deallocate(stack_); }

void CoreFiber::Run(context::detail::transfer_t entry) {
  auto& self = *static_cast<CoreFiber*>(entry.data);
  self.outside_ = entry.fctx;
  self.sanitized_.Entered();
  // Whatever rounding or flushing the host has chosen, it is not the kernel's.
  std::fesetenv(FE_DFL_ENV);
  for (;;) {
    self.core_.Run();
    self.ended_ = true;
    self.Leave();
  }
}

void CoreFiber::Leave() {
  const context::detail::fcontext_t outside = outside_;
  sanitized_.Leaving();
  outside_ = context::detail::jump_fcontext(outside, nullptr).fctx;
  sanitized_.Entered();
}

std::unique_ptr<CoreFiber> CoreFiber::Take() {
  if (spareFibers.empty()) return std::make_unique<CoreFiber>();
  auto fiber = std::move(spareFibers.back());
  spareFibers.pop_back();
  return fiber;
}

void CoreFiber::GiveBack(std::unique_ptr<CoreFiber> fiber) { spareFibers.push_back(std::move(fiber)); }

bool CoreFiber::Resume() {
  runningFiber = this;
  sanitized_.Entering();
  inside_ = context::detail::jump_fcontext(inside_, this).fctx;
  sanitized_.Left();
  runningFiber = nullptr;
  currentCore = watchedCore = nullptr;
  scalarWindows[0].size = scalarWindows[1].size = 0;
  return std::exchange(ended_, false);
}

void CoreFiber::Suspend() {
  CoreFiber& self = *runningFiber;
  Trap* const trap = Trap::Exchange(nullptr);
  const auto thread = std::tuple(builtin::threadIdx, builtin::blockDim, threadLoopEnd);
  self.Leave();
  std::tie(builtin::threadIdx, builtin::blockDim, threadLoopEnd) = thread;
  Trap::Exchange(trap);
  self.core_.MakeCurrent();
}

}  // namespace asctwin
