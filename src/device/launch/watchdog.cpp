#include "device/launch/watchdog.h"

#include <unistd.h>

#include <algorithm>
#include <condition_variable>
#include <ctime>
#include <fstream>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "base/files.h"
#include "base/per_process.h"
#include "base/settings.h"

namespace asctwin {

bool IsBeingDebugged() {
  std::ifstream status("/proc/self/status");
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with("TracerPid:")) return line != "TracerPid:\t0";
  }
  return false;
}

namespace {

constexpr std::chrono::duration<double> kTick(0.05);

// Those of the process's other threads that are running, or would be if a processor or the disk were free.
int RunnableThreads() {
  int count = 0;
  std::error_code ignored;
  for (const fs::path& thread : fs::directory_iterator("/proc/self/task", ignored)) {
    std::string status;
    std::getline(std::ifstream(thread / "stat"), status);
    // The state follows the thread's name, which is in brackets.
    const std::string state = status.substr(status.rfind(')') + 1, 2);
    if ((state == " R" || state == " D") && thread.filename() != std::to_string(gettid())) ++count;
  }
  return count;
}

double SecondsOn(clockid_t clock) {
  timespec time = {};
  clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) * 1e-9;
}

double OtherThreadsSeconds() { return SecondsOn(CLOCK_PROCESS_CPUTIME_ID) - SecondsOn(CLOCK_THREAD_CPUTIME_ID); }

// How long an idle machine would have taken for a tick in which the process got this much processor time.
double IdleMachineSeconds(double processorSeconds) {
  const int runnable = RunnableThreads();
  return runnable == 0 ? kTick.count() : processorSeconds / std::min(runnable, UsableProcessors());
}

}  // namespace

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
    for (bool hasLongWatch = false;;) {
      const double before = OtherThreadsSeconds();
      std::this_thread::sleep_for(kTick);
      // Most launches end within a tick, and those are spared the cost of looking at the threads.
      const double passed = hasLongWatch && !IsBeingDebugged() ? IdleMachineSeconds(OtherThreadsSeconds() - before) : 0;
      std::unique_lock lock(mutex_);
      hasLongWatch = false;
      for (Watch* watch : watches_) {
        if (!std::exchange(watch->hasSeenATick_, true)) continue;
        hasLongWatch = true;
        watch->tick_(watch->seconds_ += passed);
      }
      asleep_ = watches_.empty();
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
