// stream-race: the host, or another stream, uses memory that a task may still be using.
//
// Tasks run as they are submitted, so results are right either way. Vector clocks tell whether they would be on a chip.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <span>

#include "check/interval_map.h"
#include "device/fault.h"

namespace asctwin {

struct TaskAccess {
  Range range;
  bool writes;
};

// For each stream, by its number, how many of its tasks are known to be complete.
using StreamClock = std::map<uint64_t, uint64_t>;

class StreamRaces {
 public:
  static constexpr uint64_t kHost = 0;
  static StreamRaces& Instance();

  // What the host does is complete when the call returns.
  std::optional<Fault> OnTask(uint64_t stream, const char* api, Site site, std::span<const TaskAccess> accesses);
  void Forget(Range range);

  // All that is complete once the stream's tasks so far are.
  StreamClock Record(uint64_t stream);
  void Wait(uint64_t waiter, const StreamClock& clock);

 private:
  struct Use {
    uint64_t stream;
    uint64_t task;
    bool writes;
    Site site;
    const char* api;
    bool operator==(const Use&) const = default;
  };

  StreamClock& Inherit(uint64_t stream);

  std::mutex mutex_;
  std::map<uint64_t, StreamClock> clocks_;
  IntervalMap<std::vector<Use>> uses_;
};

}  // namespace asctwin
