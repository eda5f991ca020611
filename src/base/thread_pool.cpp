#include "base/thread_pool.h"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>

#include "base/per_process.h"
#include "base/settings.h"

namespace asctwin {
namespace {

// Waits by spinning for a moment, since the next launch tends to follow at once, and then by sleeping.
class Beacon {
 public:
  template <class Condition>
  void WaitUntil(Condition holds) {
    constexpr std::chrono::microseconds kSpinTime(100);
    for (const auto start = std::chrono::steady_clock::now(); std::chrono::steady_clock::now() - start < kSpinTime;) {
      if (holds()) return;
    }
    std::unique_lock lock(mutex_);
    ++sleepers_;
    changed_.wait(lock, holds);
    --sleepers_;
  }

  void Signal() {
    if (sleepers_ == 0) return;
    { const std::lock_guard lock(mutex_); }
    changed_.notify_all();
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::atomic<int> sleepers_ = 0;
};

class ThreadPool {
 public:
  explicit ThreadPool(int helpers) {
    try {
      for (int i = 0; i < helpers; ++i) std::thread([this] { Serve(); }).detach();
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): fewer threads only make launches slower.
    }
  }

  void Run(const std::function<void()>& job) {
    // While another host thread has the pool, this one works alone.
    const std::unique_lock lock(owner_, std::try_to_lock);
    if (!lock) return job();
    job_ = &job;
    ++jobsPosted_;
    posted_.Signal();
    Attempt(job);
    job_ = nullptr;
    left_.WaitUntil([this] { return helping_ == 0; });
    if (!failure_) return;
    failed_ = false;
    std::rethrow_exception(std::exchange(failure_, nullptr));
  }

 private:
  void Attempt(const std::function<void()>& job) noexcept try { job(); } catch (...) {
    if (!failed_.exchange(true)) failure_ = std::current_exception();
  }

  [[noreturn]] void Serve() {
    for (uint64_t seen = 0;;) {
      posted_.WaitUntil([&] { return jobsPosted_ != seen; });
      seen = jobsPosted_;
      ++helping_;
      if (const auto* job = job_.load()) Attempt(*job);
      --helping_;
      left_.Signal();
    }
  }

  std::mutex owner_;
  std::atomic<const std::function<void()>*> job_ = nullptr;
  std::atomic<uint64_t> jobsPosted_ = 0;
  std::atomic<int> helping_ = 0;
  std::atomic<bool> failed_ = false;
  std::exception_ptr failure_;
  Beacon posted_;
  Beacon left_;
};

}  // namespace

void RunOnPool(const std::function<void()>& job) { PerProcess<ThreadPool>(ThreadCount() - 1).Run(job); }

}  // namespace asctwin
