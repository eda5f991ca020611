// The tasks of a stream that cannot run as they are submitted, since a host function or a wait comes before them.
// A thread runs them in order, and ends when none is left.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <list>
#include <memory>
#include <optional>
#include <string_view>

#include "base/source_location.h"

namespace asctwin {

class Backlog : public std::enable_shared_from_this<Backlog> {
 public:
  // The task must not throw. Tickets count from 1.
  uint64_t Push(std::function<void()> task);
  uint64_t LastTicket() const { return pushed_; }
  bool HasRun(uint64_t ticket) const { return done_ >= ticket; }
  bool IsEmpty() const { return HasRun(LastTicket()); }
  bool IsServedByThisThread() const;

 private:
  void Serve();

  std::list<std::function<void()>> tasks_;
  std::atomic<uint64_t> pushed_ = 0;
  std::atomic<uint64_t> done_ = 0;
};

// How the host and the backlogs of all streams wait for each other. Conditions are tested, and changes made, under one
// lock.
namespace progress {

using Condition = std::function<bool()>;
using Deadline = std::optional<std::chrono::steady_clock::time_point>;

// Empty for -1, which means forever. Any other time that is not positive is refused.
Deadline After(int32_t milliseconds);

void Change(const std::function<void()>& change);
// For a task of a backlog that waits for something outside it, which `what` describes.
void Stall(const Condition& holds, Site site, std::string_view what);
// For the host. False if the deadline came first. If all backlogs are stalled for ASCTWIN_TIMEOUT, that is a deadlock.
bool Await(const Condition& holds, Deadline deadline = {});
// Runs a function of the program's. While it runs, a stall is no deadlock.
void RunCallback(void (*function)(void*), void* userData);
bool IsInCallback();

}  // namespace progress
}  // namespace asctwin
