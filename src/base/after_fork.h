// A forked child inherits its parent's locks, but not the threads that would release them.
#pragma once

#include <functional>
#include <mutex>

namespace asctwin {

// While this lives, each forked child runs `action` before fork returns to it.
class AfterFork {
 public:
  explicit AfterFork(std::function<void()> action);
  ~AfterFork();
  AfterFork(const AfterFork&) = delete;
  AfterFork& operator=(const AfterFork&) = delete;

 private:
  std::function<void()> action_;
};

// A mutex that may be held while the compiler runs. A forked child finds it free, and so compiles for itself.
class CompileMutex {
 public:
  void lock() { mutex_.lock(); }
  void unlock() { mutex_.unlock(); }

 private:
  std::recursive_mutex mutex_;
  AfterFork release_{[this] { new (&mutex_) std::recursive_mutex; }};
};

}  // namespace asctwin
