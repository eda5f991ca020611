#pragma once

#include <functional>

namespace asctwin {

bool IsBeingDebugged();

// While a Watch lives, another thread calls `tick` every so often with the seconds that have passed. They are those
// that an idle machine would have taken: time stands still while the process waits for a processor or a debugger.
class Watch {
 public:
  explicit Watch(std::function<void(double)> tick);
  ~Watch();
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;

 private:
  friend class Watchdog;

  std::function<void(double)> tick_;
  double seconds_ = 0;
  bool hasSeenATick_ = false;
};

}  // namespace asctwin
