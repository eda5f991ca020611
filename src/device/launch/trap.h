// Runs users' code so that a crash in it does not end the process.
#pragma once

#include <pthread.h>

#include <array>
#include <csetjmp>
#include <cstdint>
#include <string>

#include "events/fault.h"

namespace asctwin {

class Trap {
 public:
  enum class Outcome { Returned, Left, Crashed, Interrupted };

  // With this, the code goes on after a remainder by zero, and the function is told of each.
  explicit Trap(void (*onZeroRemainder)(Site) = nullptr) : onZeroRemainder_(onZeroRemainder) {}

  // Gives this thread a roomy stack for signals. Run does so once, and a launch again, in case the program has changed
  // it.
  static void PrepareThread();

  // Unless it returns, the code's frames are dropped without running their destructors.
  Outcome Run(void (*code)(void*), void* context);
  [[noreturn]] void Leave() { std::longjmp(exit_, static_cast<int>(Outcome::Left)); }

  // Whether this thread is running code under a trap.
  static bool IsSet();
  // Ends that code as a crash at `site` would.
  [[noreturn]] static void Spring(Site site, std::string reason);

  // For code that moves to another stack, so that an overflow is still known as one.
  void UseStack(const void* start) { stackStart_ = reinterpret_cast<uintptr_t>(start); }

  // After Crashed or Interrupted.
  Fault Explain() const;

  // A fiber that is suspended inside Run takes its trap away, and puts it back when it goes on.
  static Trap* Exchange(Trap* trap);

  // Stops the code that `thread` runs under a trap, but only if it is within the module that holds `code`, since
  // elsewhere it may hold a lock. So this takes repeating.
  static void Interrupt(pthread_t thread, const void* code);

 private:
  friend struct SignalHandler;

  void (*onZeroRemainder_)(Site);
  std::jmp_buf exit_;
  int signal_ = 0;
  const void* address_ = nullptr;
  uintptr_t stackStart_ = 0;
  bool inStack_ = false;  // Whether address_ is in the frames of the code.
  std::string reason_;    // Of a crash that no signal explains.
  std::array<Site, 32> stack_;
  int depth_ = 0;
};

}  // namespace asctwin
