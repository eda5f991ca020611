#include "device/launch/fiber.h"

#include <pthread.h>
#include <sys/mman.h>

#include <atomic>
#include <cfenv>
#include <tuple>
#include <utility>
#include <vector>

#include "base/address_space.h"

namespace asctwin {
namespace {

namespace context = boost::context;

constexpr size_t kStackBytes = 2 << 20;
constexpr size_t kStackGuardBytes = 64 << 10;
// Enough for one launch on every core of the largest chip.
constexpr int kFibersOfOneLaunch = 128;

__thread CoreFiber* runningFiber;
thread_local std::vector<std::unique_ptr<CoreFiber>> spareFibers;
std::atomic<int> fiberCount;
std::atomic<bool> addressesAreScarce;

// Boost's own stacks abort the process when their guard cannot be made.
std::byte* MapStack() {
  void* mapping = mmap(nullptr, kStackGuardBytes + kStackBytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) throw std::bad_alloc();
  std::byte* const stack = static_cast<std::byte*>(mapping) + kStackGuardBytes;
  if (mprotect(stack, kStackBytes, PROT_READ | PROT_WRITE) == 0) return stack;
  munmap(mapping, kStackGuardBytes + kStackBytes);
  throw std::bad_alloc();
}

// Launches from many threads at once must not take the last addresses, since the program itself would then abort.
bool MayAddFiber() {
  const auto space = AddressSpace::Limited();
  addressesAreScarce = space.has_value();
  return !space || space->unused > space->limit / (fiberCount < kFibersOfOneLaunch ? 32 : 2);
}

}  // namespace

CoreFiber::CoreFiber()
    : stack_(MapStack()), inside_(context::detail::make_fcontext(stack_ + kStackBytes, kStackBytes, Run)) {
  // A forked child would share these UBs with its parent.
  [[maybe_unused]] static const int registered = pthread_atfork(nullptr, nullptr, [] { spareFibers.clear(); });
  sanitized_.Reset(stack_, kStackBytes);
  ++fiberCount;
}

CoreFiber::~CoreFiber() {
  --fiberCount;
  munmap(stack_ - kStackGuardBytes, kStackGuardBytes + kStackBytes);
}

void CoreFiber::Run(context::detail::transfer_t entry) {
  auto& self = *static_cast<CoreFiber*>(entry.data);
  self.outside_ = entry.fctx;
  self.sanitized_.Entered();
  // Whatever rounding or flushing the host has chosen, it is not the kernel's.
  std::fesetenv(FE_DFL_ENV);
  for (;;) {
    try {
      self.core_.Run();
    } catch (const std::bad_alloc&) {
      // The message is short enough to need no memory itself.
      self.core_.fault = Fault{FaultKind::BadArgument, nullptr, "out of memory"};
    }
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

bool CoreFiber::Reserve(size_t count) noexcept try {
  while (spareFibers.size() < count && MayAddFiber()) spareFibers.push_back(std::make_unique<CoreFiber>());
  return spareFibers.size() >= count;
} catch (const std::bad_alloc&) {
  return false;
}

std::unique_ptr<CoreFiber> CoreFiber::Take() {
  auto fiber = std::move(spareFibers.back());
  spareFibers.pop_back();
  return fiber;
}

void CoreFiber::GiveBack(std::unique_ptr<CoreFiber> fiber) try {
  // An idle thread must not hoard what another thread's launch needs.
  if (!addressesAreScarce || fiberCount <= kFibersOfOneLaunch) spareFibers.push_back(std::move(fiber));
} catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the fiber is then destroyed, and not kept.
}

bool CoreFiber::Resume() {
  runningFiber = this;
  sanitized_.Entering();
  inside_ = context::detail::jump_fcontext(inside_, this).fctx;
  sanitized_.Left();
  runningFiber = nullptr;
  currentCore = watchedCore = nullptr;
  threadAccessLog = nullptr;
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
