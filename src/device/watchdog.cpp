#include "device/watchdog.h"

#include <condition_variable>
#include <fstream>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "device/per_process.h"

namespace asctwin {
bool IsBeingDebugged() {
  std::ifstream status("/proc/self/status");
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with("TracerPid:")) return line != "TracerPid:\t0";
  }
  return false;
}

class Watchdog {
 public:
  Watchdog() {
    std::thread([this] { Run(); }).detach();
  }

  void Add(Watch* watch) {
    const std::lock_guard lock(mutex_);
    watches_.push_back(watch);
    if (std::exchange(asleep_, false)) woken_.notify_one();
  }

  void Remove(Watch* watch) {
    const std::lock_guard lock(mutex_);
    std::erase(watches_, watch);
  }

 private:
  [[noreturn]] void Run() {
    constexpr std::chrono::duration<double> kTick(0.05);
    for (bool wasBusy = false;;) {
      std::this_thread::sleep_for(kTick);
      const bool paused = wasBusy && IsBeingDebugged();
      std::unique_lock lock(mutex_);
      for (Watch* watch : watches_) {
        if (!paused) watch->tick_(std::exchange(watch->seconds_, watch->seconds_ + kTick.count()));
      }
      wasBusy = !watches_.empty();
      asleep_ = !wasBusy;
      woken_.wait(lock, [this] { return !asleep_; });
    }
  }

  std::mutex mutex_;
  std::condition_variable woken_;
  bool asleep_ = false;
  std::vector<Watch*> watches_;
};

Watch::Watch(std::function<void(double)> tick) : tick_(std::move(tick)) { PerProcess<Watchdog>().Add(this); }

Watch::~Watch() { PerProcess<Watchdog>().Remove(this); }

}  // namespace asctwin
