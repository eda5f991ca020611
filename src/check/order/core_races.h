// core-race: accesses of two cores to GM, or to memory of their block, that conflict, and that no barrier or signal
// orders.
//
// Each core logs its accesses, and the logs are compared once the launch has ended. So the findings do not depend on
// how the cores were scheduled.
#pragma once

#include <atomic>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "check/context.h"
#include "check/order/rewrites.h"
#include "check/order/unused_loads.h"
#include "check/scatter.h"
#include "events/fault.h"

namespace asctwin {

class CoreLog;
struct Promise;

// What a core knows of the others: for each, how many of its releases come before.
struct CoreView {
  // Replaces each promise that has been settled with what it released.
  void Redeem();

  std::vector<uint32_t> releases;
  uint64_t depth = 0;  // Grows along every chain of releases and acquires.
  std::vector<const Promise*> promises;
};

// A cached store reaches memory at once here, so a poll can see it before the flush that makes it a signal. The poll
// then acquires a promise of whatever that flush will release.
struct Promise {
  std::optional<CoreView> released;
};

struct LoggedAccess {
  enum class Kind : uint8_t {
    Read,
    Write,
    Atomic,
    AtomicRead,
    Volatile,   // A thread's volatile store, which may be a flag.
    Signal,     // A write that an AtomicRead may poll for.
    WriteBack,  // The rest of a cache line that a scalar store made dirty.
  };
  static constexpr bool Writes(Kind kind) { return kind != Kind::Read && kind != Kind::AtomicRead; }
  static constexpr bool Conflict(Kind a, Kind b) {
    if (a > b) std::swap(a, b);
    // Writing back bytes that were not changed only harms what another core stored there.
    if (b == Kind::WriteBack) return Writes(a) && a != b;
    if (a == Kind::AtomicRead || (a == Kind::Atomic && b != Kind::Signal)) return false;
    return Writes(a) || Writes(b);
  }
  static const char* VerbOf(Kind kind) {
    return kind == Kind::Atomic ? "atomically updates" : Writes(kind) ? "writes" : "reads";
  }

  Range range;
  Kind kind;
  bool cached;  // It lasts from the filling of a cache line until the line is read or flushed.
  bool byThread;
  bool onCube;
  int core;
  const CoreView* after;  // It starts after all that this view knows.
  uint32_t before;        // It ends before this release of its core.
  Site site;
  const char* api;
  const CoreLog* log;
  std::shared_ptr<const Scatter> scatter = nullptr;  // If there is one, the range is only its hull.

  bool Writes() const { return Writes(kind); }
  std::vector<Range> Ranges() const { return scatter != nullptr ? scatter->Joined() : std::vector{range}; }
};

// Whether they would race if their bytes met.
bool Race(const LoggedAccess& a, const LoggedAccess& b);

// What has been released to each channel. Shared by the cores of a launch.
class Channels {
 public:
  void Release(uint64_t channel, const CoreView& view);
  // Whether the channel knows more than `view` of cores other than `core`.
  bool HasNews(uint64_t channel, const CoreView& view, int core);
  void Acquire(uint64_t channel, CoreView& view, int core);
  // From a store to the channel's cache line until it is written back. `released` is empty unless that is a signal.
  void OpenPromise(uint64_t channel, int core);
  void SettlePromise(uint64_t channel, int core, CoreView released);

 private:
  struct DirtyLine {
    int core;
    Promise* promise = nullptr;  // Only made if a poll needs it.
  };

  std::mutex mutex_;
  std::atomic<bool> used_ = false;
  std::unordered_map<uint64_t, CoreView> released_;
  std::unordered_multimap<uint64_t, DirtyLine> dirty_;
  std::deque<Promise> promises_;
};

class CoreLog {
 public:
  CoreLog(int core, bool isAic, Channels& channels) : core_(core), isCube_(isAic), channels_(channels), views_(1) {}

  const CoreView* Now() const { return &views_.back(); }
  // `since` is for an access through the cache.
  void Add(Range range, LoggedAccess::Kind kind, const Actor& actor, const CoreView* since = nullptr);
  void Add(std::shared_ptr<const Scatter> scatter, LoggedAccess::Kind kind, const Actor& actor);
  // In a mixed block, this comes before Add, so that a flag can release the work of one pipe alone.
  void SetEpoch(uint32_t epoch) { epoch_ = epoch; }
  // Leaves out the accesses whose epoch is past that of their pipe in `complete`. Returns the cut.
  uint32_t ReleaseUpTo(uint64_t channel, std::span<const uint32_t> complete);
  // Marks the accesses so far, for a release that comes later.
  uint32_t Cut();
  void Release(uint64_t channel, uint32_t cut);
  void Release(uint64_t channel) { Release(channel, Cut()); }
  void OnLineDirtied(uint64_t channel) { channels_.OpenPromise(channel, core_); }
  void OnLineWrittenBack(uint64_t channel, bool signals);
  bool HasNews(uint64_t channel) { return channels_.HasNews(channel, *Now(), core_); }
  void Acquire(uint64_t channel);
  // The latest of its own cuts that has come back to it through other cores.
  uint32_t Echo() const { return static_cast<size_t>(core_) < Now()->releases.size() ? Now()->releases[core_] : 0; }
  // The same as Acquire, but past a limit it also orders the latest accesses, since thousands of threads may each
  // acquire.
  void AcquireFlag(uint64_t channel);
  void OnEnd();
  // Once every core has ended.
  void RedeemPromises();

  std::span<const LoggedAccess> Accesses() const { return accesses_; }

  UnusedLoads unusedLoads;
  // Stores of the scalar unit whose values Rewrites has not been told, such as those through raw pointers.
  uint64_t untoldStores = 0;

 private:
  struct UnderWay {
    size_t access;
    int pipe;
    uint32_t epoch;
  };

  CoreView ViewAt(uint32_t cut) const;

  const int core_;
  const bool isCube_;
  Channels& channels_;
  uint32_t nextRelease_ = 1;
  bool addedSinceCut_ = true;
  uint32_t epoch_ = 0;  // 0 if accesses are taken as complete at the next release.
  std::vector<UnderWay> underWay_;
  std::deque<CoreView> views_;
  std::vector<LoggedAccess> accesses_;
  std::map<std::pair<Site, LoggedAccess::Kind>, UnderWay> latest_;
};

// `accesses` come core by core.
void FindCoreRaces(std::vector<const LoggedAccess*> accesses, const Regions& regions, const Rewrites& rewrites,
                   FaultList& faults);

}  // namespace asctwin
