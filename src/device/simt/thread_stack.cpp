#include "device/simt/thread_stack.h"

#include <sys/mman.h>

#include <atomic>
#include <new>
#include <vector>

namespace asctwin {
namespace {

using boost::context::detail::jump_fcontext;

constexpr size_t kThreadStackBytes = 256 << 10;
constexpr size_t kGuardBytes = 64 << 10;
// Each guard splits a mapping, and Linux allows a process some 65,000 of those.
constexpr int kMostGuards = 16384;

std::atomic<int> stackCount;
thread_local std::vector<std::unique_ptr<ThreadStack>> spareStacks;

}  // namespace

ThreadStack::ThreadStack() {
  void* mapping = mmap(nullptr, kGuardBytes + kThreadStackBytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (mapping == MAP_FAILED) throw std::bad_alloc();
  mapping_ = static_cast<std::byte*>(mapping);
  const int number = stackCount++;
  if (number < kMostGuards)
    mprotect(mapping_, kGuardBytes, PROT_NONE);
  else
    madvise(mapping_, kGuardBytes + kThreadStackBytes, MADV_NOHUGEPAGE);
  // Stacks that all start at the same offset would fight over a few sets of the processor's cache.
  top_ = mapping_ + kGuardBytes + kThreadStackBytes - static_cast<size_t>(number) % 48 * 64;
}

ThreadStack::~ThreadStack() {
  --stackCount;
  munmap(mapping_, kGuardBytes + kThreadStackBytes);
}

std::unique_ptr<ThreadStack> ThreadStack::Take() {
  if (spareStacks.empty()) return std::unique_ptr<ThreadStack>(new ThreadStack);
  auto stack = std::move(spareStacks.back());
  spareStacks.pop_back();
  return stack;
}

void ThreadStack::GiveBack(std::unique_ptr<ThreadStack> stack) { spareStacks.push_back(std::move(stack)); }

void ThreadStack::Run(boost::context::detail::transfer_t entry) {
  auto& self = *static_cast<ThreadStack*>(entry.data);
  self.outside_ = entry.fctx;
  self.sanitized_.Entered();
  self.code_(self.argument_);
  self.sanitized_.Leaving();
  jump_fcontext(self.outside_, nullptr);
  __builtin_unreachable();
}

bool ThreadStack::Start(void (*code)(void*), void* argument) {
  code_ = code;
  argument_ = argument;
  const size_t bytes = top_ - mapping_ - kGuardBytes;
  sanitized_.Reset(top_ - bytes, bytes);
  inside_ = boost::context::detail::make_fcontext(top_, bytes, Run);
  return Resume();
}

bool ThreadStack::Resume() {
  sanitized_.Entering();
  const auto [context, stillRunning] = jump_fcontext(inside_, this);
  sanitized_.Left();
  inside_ = context;
  return stillRunning == nullptr;
}

void ThreadStack::Suspend() {
  sanitized_.Leaving();
  outside_ = jump_fcontext(outside_, this).fctx;
  sanitized_.Entered();
}

}  // namespace asctwin
