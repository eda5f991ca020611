#include "runtime/streams/backlog.h"

#include <condition_variable>
#include <cstdlib>
#include <mutex>
#include <thread>

#include "base/per_process.h"
#include "base/settings.h"
#include "check/report/reporter.h"
#include "device/launch/watchdog.h"
#include "runtime/api_call.h"
#include "runtime/call_rules.h"

namespace asctwin {
namespace {

struct Progress {
  static Progress& Instance() { return PerProcess<Progress>(); }

  void Announce() {
    ++changes;
    changed.notify_all();
  }

  std::mutex mutex;
  std::condition_variable changed;
  uint64_t changes = 0;
  int working = 0;           // Backlogs that are not stalled.
  int callbacks = 0;         // Functions of the program's that are running.
  std::list<Remark> stalls;  // What each stalled backlog waits for.
};

__thread const Backlog* servedByThisThread;
__thread int callbacksOnThisThread;

[[noreturn]] void ReportStalls(const std::list<Remark>& stalls) {
  const std::string reason = fmt::format("no stream has gone on for {} s", TimeoutSeconds());
  Reporter::Instance().Submit({FaultKind::Deadlock,
                               CurrentCall().site,
                               fmt::format("{} waits, but {}", CurrentCall().name, reason),
                               {stalls.begin(), stalls.end()},
                               "if another thread is only slow to do its part, raise ASCTWIN_TIMEOUT"});
  throw Error("{}", reason).WithCode(ACL_ERROR_RT_WAIT_TIMEOUT);
}

// A program may end without a synchronise. Its tasks are still to be checked, and must not run among its destructors.
void FinishBacklogs() {
  // A host function may be waiting for the thread that is exiting, so it only gets a moment.
  constexpr std::chrono::seconds kGrace(2);
  if (servedByThisThread != nullptr) return;
  Progress& state = Progress::Instance();
  std::unique_lock lock(state.mutex);
  state.changed.wait_for(lock, kGrace, [&] { return state.working == 0; });
  state.changed.wait(lock, [&] { return state.working <= state.callbacks; });
}

}  // namespace

uint64_t Backlog::Push(std::function<void()> task) {
  [[maybe_unused]] static const int registered = std::atexit(FinishBacklogs);
  Progress& state = Progress::Instance();
  std::list<std::function<void()>> one;
  one.push_back(std::move(task));
  const std::lock_guard lock(state.mutex);
  if (IsEmpty()) {
    std::thread(&Backlog::Serve, shared_from_this()).detach();
    ++state.working;
  }
  tasks_.splice(tasks_.end(), one);
  return ++pushed_;
}

void Backlog::Serve() {
  servedByThisThread = this;
  Progress& state = Progress::Instance();
  std::unique_lock lock(state.mutex);
  while (!tasks_.empty()) {
    std::function<void()> task = std::move(tasks_.front());
    tasks_.pop_front();
    lock.unlock();
    std::exchange(task, nullptr)();
    lock.lock();
    ++done_;
    state.Announce();
  }
  --state.working;
}

bool Backlog::IsServedByThisThread() const { return servedByThisThread == this; }

namespace progress {

Deadline After(int32_t milliseconds) {
  if (milliseconds == -1) return std::nullopt;
  if (milliseconds <= 0)
    RefuseCall(ACL_ERROR_RT_PARAM_INVALID, fmt::format("the timeout must be -1 or above 0, but is {}", milliseconds));
  return std::chrono::steady_clock::now() + std::chrono::milliseconds(milliseconds);
}

void Change(const std::function<void()>& change) {
  Progress& state = Progress::Instance();
  const std::lock_guard lock(state.mutex);
  change();
  state.Announce();
}

void Stall(const Condition& holds, Site site, std::string_view what) {
  Progress& state = Progress::Instance();
  std::unique_lock lock(state.mutex);
  const auto stall = state.stalls.insert(state.stalls.end(), {site, std::string(what)});
  --state.working;
  state.Announce();
  state.changed.wait(lock, holds);
  ++state.working;
  state.stalls.erase(stall);
}

bool Await(const Condition& holds, Deadline deadline) {
  Progress& state = Progress::Instance();
  std::unique_lock lock(state.mutex);
  if (deadline) return state.changed.wait_until(lock, *deadline, holds);
  const std::chrono::duration<double> patience(TimeoutSeconds());
  if (patience.count() == 0) state.changed.wait(lock, holds);
  for (uint64_t seen = state.changes; !state.changed.wait_for(lock, patience, holds); seen = state.changes) {
    const bool isStuck = state.working == 0 && state.callbacks == 0 && state.changes == seen && !IsBeingDebugged();
    if (isStuck) ReportStalls(state.stalls);
  }
  return true;
}

void RunCallback(void (*function)(void*), void* userData) {
  struct Running {
    Running() {
      Change([] { ++Progress::Instance().callbacks; });
      ++callbacksOnThisThread;
    }
    ~Running() {
      --callbacksOnThisThread;
      Change([] { --Progress::Instance().callbacks; });
    }
  };
  const Running running;
  function(userData);
}

bool IsInCallback() { return callbacksOnThisThread != 0; }

}  // namespace progress
}  // namespace asctwin
