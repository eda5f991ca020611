#include "device/launch/trap.h"

#include <execinfo.h>
#include <fmt/format.h>
#include <ucontext.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <memory>
#include <utility>

#include "base/modules.h"
#include "base/sanitizers.h"
#include "device/launch/zero_divisors.h"

namespace asctwin {
namespace {

// Ignored by default, and gdb passes it on without stopping.
constexpr int kInterruptSignal = SIGURG;
constexpr int kSignals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, kInterruptSignal};

__thread Trap* activeTrap;
struct sigaction previousActions[NSIG];

struct CodeRange {
  uintptr_t begin;
  uintptr_t end;
};

// The executable segment around `code`, at an address that stays valid, so that a signal can carry it.
const CodeRange* RangeAround(const void* code) {
  static CodeRange recent[64];
  static size_t used;
  CodeRange& range = recent[used++ % std::size(recent)];
  const std::optional<Module> module = ModuleAt(code);
  const uintptr_t begin = module ? module->bias + module->segment->p_vaddr : 0;
  range = {begin, module ? begin + module->segment->p_memsz : 0};
  return &range;
}

uintptr_t ProgramCounter(const void* context) {
  const mcontext_t& machine = static_cast<const ucontext_t*>(context)->uc_mcontext;
#if defined(__x86_64__)
  return machine.gregs[REG_RIP];
#else
  return machine.pc;
#endif
}

uintptr_t StackPointer(const void* context) {
  const mcontext_t& machine = static_cast<const ucontext_t*>(context)->uc_mcontext;
#if defined(__x86_64__)
  return machine.gregs[REG_RSP];
#else
  return machine.sp;
#endif
}

void PassOn(int signal, siginfo_t* info, void* context) {
  const struct sigaction& previous = previousActions[signal];
  if ((previous.sa_flags & SA_SIGINFO) != 0) {
    previous.sa_sigaction(signal, info, context);
  } else if (previous.sa_handler != SIG_DFL && previous.sa_handler != SIG_IGN) {
    previous.sa_handler(signal);
  } else if (signal != kInterruptSignal) {
    sigaction(signal, &previous, nullptr);
    raise(signal);
  }
}

// Lets the handler run after the stack has overflowed.
class SignalStack {
 public:
  // Python's faulthandler and the sanitizers install stacks of their own, which are too small.
  void Install() {
    stack_t current;
    if (sigaltstack(nullptr, &current) != 0 || ((current.ss_flags & SS_DISABLE) == 0 && current.ss_size >= kBytes))
      return;
    if (!memory_) memory_ = std::make_unique_for_overwrite<char[]>(kBytes);
    const stack_t own{memory_.get(), 0, kBytes};
    sigaltstack(&own, &displaced_);
  }
  ~SignalStack() {
    stack_t current;
    if (memory_ && sigaltstack(nullptr, &current) == 0 && current.ss_sp == memory_.get())
      sigaltstack(&displaced_, nullptr);
  }

 private:
  // The handler may read line tables, for which libdw takes several hundred KiB of stack.
  static constexpr size_t kBytes = 2 << 20;

  std::unique_ptr<char[]> memory_;
  stack_t displaced_{nullptr, SS_DISABLE, 0};
};

}  // namespace

struct SignalHandler {
  SignalHandler() {
    // The first backtrace loads a library, which a handler must not do.
    void* frame = nullptr;
    backtrace(&frame, 1);
    // A child that the code forks must be able to exit.
    pthread_atfork(nullptr, nullptr, [] { activeTrap = nullptr; });
    struct sigaction action = {};
    action.sa_sigaction = Handle;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART;
    for (const int signal : kSignals) sigaction(signal, &action, &previousActions[signal]);
  }

  static void Handle(int signal, siginfo_t* info, void* context) {
    Trap* trap = activeTrap;
    const uintptr_t counter = ProgramCounter(context);
    const bool isInterrupt = signal == kInterruptSignal;
    if (isInterrupt && info->si_code == SI_QUEUE && info->si_pid == getpid()) {
      const auto* range = static_cast<const CodeRange*>(info->si_value.sival_ptr);
      if (trap == nullptr || counter < range->begin || counter >= range->end) return;
    } else if (trap == nullptr || isInterrupt) {
      return PassOn(signal, info, context);
    }

    const auto site = reinterpret_cast<Site>(counter + 1);
    if (signal == SIGFPE && trap->onZeroRemainder_ != nullptr &&
        CompleteRemainder(site, static_cast<ucontext_t*>(context)->uc_mcontext))
      return trap->onZeroRemainder_(site);

    // Unwinding a smashed stack may fault again, which comes back here with the first signal already noted.
    if (trap->signal_ == 0) {
      trap->signal_ = signal;
      trap->address_ = info->si_addr;
      // Code also writes a little below its stack pointer.
      constexpr uintptr_t kSlack = 1024;
      const auto address = reinterpret_cast<uintptr_t>(info->si_addr);
      trap->inStack_ = address + kSlack >= StackPointer(context) && address < trap->stackStart_;
      ForgetFrames(StackPointer(context), trap->stackStart_);
      trap->stack_[0] = site;
      trap->depth_ = 1;
      trap->depth_ += backtrace(const_cast<void**>(trap->stack_.data() + 1), trap->stack_.size() - 1);
    }
    // ThreadSanitizer blocks all signals around a handler, and the jump would leave them so.
    pthread_sigmask(SIG_SETMASK, &static_cast<const ucontext_t*>(context)->uc_sigmask, nullptr);
    const bool interrupted = trap->signal_ == kInterruptSignal;
    std::longjmp(trap->exit_, static_cast<int>(interrupted ? Trap::Outcome::Interrupted : Trap::Outcome::Crashed));
  }
};

void Trap::PrepareThread() {
  static const SignalHandler handler;
  static thread_local SignalStack stack;
  stack.Install();
}

Trap::Outcome Trap::Run(void (*code)(void*), void* context) {
  if (static __thread bool isPrepared; !std::exchange(isPrepared, true)) PrepareThread();
  Trap* const outer = Exchange(this);
  signal_ = 0;
  depth_ = 0;
  stackStart_ = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  auto outcome = static_cast<Outcome>(setjmp(exit_));
  if (outcome == Outcome::Returned) {
    try {
      code(context);
    } catch (const std::exception& exception) {
      reason_ = fmt::format("an exception was not caught: {}", exception.what());
      outcome = Outcome::Crashed;
    } catch (...) {
      reason_ = "an exception of an unknown type was not caught";
      outcome = Outcome::Crashed;
    }
  }
  Exchange(outer);
  return outcome;
}

bool Trap::IsSet() { return activeTrap != nullptr; }

void Trap::Spring(Site site, std::string reason) {
  activeTrap->reason_ = std::move(reason);
  activeTrap->stack_[0] = site;
  activeTrap->depth_ = 1;
  std::longjmp(activeTrap->exit_, static_cast<int>(Outcome::Crashed));
}

Fault Trap::Explain() const {
  const Site site = depth_ > 0 ? FirstUserSite({stack_.data(), static_cast<size_t>(depth_)}) : nullptr;
  Fault fault{FaultKind::BadArgument, site != nullptr || depth_ == 0 ? site : stack_[0], ""};
  switch (signal_) {
    case 0: fault.message = reason_; break;
    case SIGFPE: fault.message = "integer division by zero, or of the lowest value by -1"; break;
    case SIGABRT: fault.message = "abort was called, or an assertion failed"; break;
    case SIGSEGV:
    case SIGBUS:
      fault.kind = FaultKind::OutOfBounds;
      fault.message = inStack_ ? "the stack overflowed; recursion is too deep, or local variables are too large"
                               : fmt::format("access to address {}, which is not mapped", address_);
      break;
    default:
      fault.message = "reached a trap, which compilers also put where behaviour is undefined, as in a division by zero";
  }
  return fault;
}

Trap* Trap::Exchange(Trap* trap) { return std::exchange(activeTrap, trap); }

void Trap::Interrupt(pthread_t thread, const void* code) {
  pthread_sigqueue(thread, kInterruptSignal, {.sival_ptr = const_cast<CodeRange*>(RangeAround(code))});
}

}  // namespace asctwin
