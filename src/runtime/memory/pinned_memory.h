// The host memory of aclrtMallocHost, which a stream copies in the background.
#pragma once

#include <chrono>
#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "check/order/stream_races.h"
#include "check/report/reporter.h"
#include "runtime/api_call.h"

namespace asctwin {

class PinnedMemory {
 public:
  // Room after each allocation, so that a copy which runs a little too far goes through and spares the heap.
  static constexpr size_t kSlackBytes = 4096;

  static PinnedMemory& Instance();

  void* Allocate(size_t bytes);
  // Takes it off the books, and gives its extent.
  std::optional<Range> Release(const void* address);
  // The allocation that holds `address`.
  std::optional<Range> Around(const void* address) const;

 private:
  mutable std::mutex mutex_;
  std::map<uintptr_t, size_t> blocks_;
};

// Under the checker, a copy of pinned memory is in flight until the host has waited for it. The checker cannot see the
// host's own loads and stores. So the bytes of such a copy arrive late, and an early load gets the old ones as on the
// chip, while an early store shows in a checksum.
class CopiesInFlight {
 public:
  static CopiesInFlight& Instance();

  // For the current call's task, which has ended by `task`. `arriving` is empty if it only reads the pinned bytes.
  void Add(Range pinned, StreamPoint task, std::vector<std::byte> arriving = {});
  // These end copies: those that the host has waited for, and those whose bytes another call is about to use.
  void EndAwaited();
  void EndWithin(Range range);

 private:
  struct Copy {
    Range pinned;
    StreamPoint task;
    ApiCall call;
    size_t checksum;
    std::vector<std::byte> arriving;
    std::chrono::steady_clock::time_point start;
  };
  using Copies = std::map<uint64_t, Copy>;  // By where their bytes end. No two overlap.

  // Both give the next copy.
  Copies::iterator Deliver(Copies::iterator copy);
  Copies::iterator End(Copies::iterator copy, FaultList& faults);
  void DeliverOverdue();

  std::mutex mutex_;
  Copies copies_;
  bool isDelivering_ = false;
};

}  // namespace asctwin
