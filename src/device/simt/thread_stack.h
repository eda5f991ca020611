// A stack for SIMT threads to run on. Unlike a core's fiber it can be dropped without unwinding, as a fault needs.
#pragma once

#include <boost/context/detail/fcontext.hpp>
#include <cstddef>
#include <memory>

#include "base/sanitizers.h"

namespace asctwin {

class ThreadStack {
 public:
  // Each host thread keeps its own and reuses them, newest first.
  static std::unique_ptr<ThreadStack> Take();
  static void GiveBack(std::unique_ptr<ThreadStack> stack);
  ~ThreadStack();

  // Both return once the code has ended or suspended itself, and say whether it has ended.
  bool Start(void (*code)(void*), void* argument);
  bool Resume();
  // For the code on this stack.
  void Suspend();

  const void* Top() const { return top_; }

 private:
  ThreadStack();
  [[noreturn, gnu::no_sanitize("thread")]] static void Run(boost::context::detail::transfer_t entry);

  std::byte* mapping_;
  std::byte* top_;
  void (*code_)(void*) = nullptr;
  void* argument_ = nullptr;
  boost::context::detail::fcontext_t inside_ = nullptr;
  boost::context::detail::fcontext_t outside_ = nullptr;
  SanitizedStack sanitized_;
};

}  // namespace asctwin
