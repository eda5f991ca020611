#pragma once

#include <pthread.h>

#include <atomic>
#include <mutex>

namespace asctwin {

// The process's one T, for an object that owns threads. It is never destroyed, and a forked child, which inherits no
// threads, makes its own.
template <class T, class... Arguments>
T& PerProcess(Arguments... arguments) {
  static std::atomic<T*> instance;
  static std::mutex mutex;
  [[maybe_unused]] static const int registered = pthread_atfork(nullptr, nullptr, [] { instance = nullptr; });
  if (instance == nullptr) {
    const std::lock_guard lock(mutex);
    if (instance == nullptr) instance = new T(arguments...);
  }
  return *instance;
}

}  // namespace asctwin
