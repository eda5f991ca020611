// stream-race: the host, or another stream, uses memory that a task may still be using.
//
// Most tasks run as they are submitted, so results are right either way. Vector clocks tell whether they would be on a
// chip. A clock leaves out whatever the host has waited for, so its size does not grow with the streams that there
// were.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "check/interval_map.h"
#include "check/scatter.h"
#include "events/fault.h"

namespace asctwin {

class Regions;

struct TaskAccess {
  Range range;
  bool writes;
  std::shared_ptr<const Scatter> scatter = nullptr;  // If there is one, the range is only its hull.
};

// A stream's tasks up to this one. Tasks are numbered from 1, across all streams.
struct StreamPoint {
  uint64_t stream = 0;
  uint64_t task = 0;
  bool operator==(const StreamPoint&) const = default;
};

// The tasks that are complete at some moment of one stream.
struct StreamClock {
  StreamPoint own;
  std::shared_ptr<const std::vector<StreamPoint>> others;  // Sorted by stream, or null.
};

class StreamRaces {
 public:
  static constexpr uint64_t kHost = 0;
  // What the host does is complete when the call returns.
  std::optional<Fault> OnTask(uint64_t stream, const char* api, Site site, std::span<const TaskAccess> accesses,
                              const Regions& regions);
  // Only for memory that no other thread can be given meanwhile, or that thread's uses would be lost.
  void Forget(Range range);

  // All that is complete once the stream's tasks so far are.
  StreamClock Record(uint64_t stream);
  void Wait(uint64_t waiter, const StreamClock& clock);
  bool HostHasWaitedFor(StreamPoint point);
  // What a query answers. Tasks that the host has not waited for are still running the first time that it asks, as they
  // may be on the chip, so only a program that looks at the answer and asks again gets order from it.
  bool Poll(StreamPoint point);

 private:
  struct Use {
    StreamPoint point;
    Site site;
    const char* api;
    bool operator==(const Use&) const = default;
  };
  // The last write of some bytes, and each stream's last read since.
  struct Uses {
    std::optional<Use> write;
    std::map<uint64_t, Use> reads;
    bool operator==(const Uses&) const = default;
  };
  // A stream that the host has not caught up with.
  struct Timeline {
    StreamClock clock;
    uint64_t joined;      // The host has waited for its tasks up to this one.
    uint64_t polled = 0;  // And it has asked about those up to this one.
  };

  // The scatters of one task. They only join the other uses once something may race with them.
  struct Scattered {
    Use use;
    std::vector<TaskAccess> accesses;
  };

  Timeline& TimelineOf(uint64_t stream);
  bool IsJoined(StreamPoint point) const;
  bool IsComplete(StreamPoint point, const StreamClock& clock) const;
  void JoinHost(StreamPoint point);
  std::optional<Fault> FindRace(const Use& use, const TaskAccess& access, const StreamClock& clock,
                                const Regions& regions) const;
  void Remember(const Use& use, const TaskAccess& access);
  template <class Matters>
  void RememberScatters(Matters matters);

  std::mutex mutex_;
  uint64_t lastTask_ = 0;
  std::unordered_map<uint64_t, Timeline> timelines_;
  IntervalMap<Uses> uses_;
  std::vector<Scattered> scattered_;
};

}  // namespace asctwin
