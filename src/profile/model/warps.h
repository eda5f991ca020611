// Joins the accesses of SIMT threads into those of their warps.
//
// The host runs the threads one after another, but on the chip a warp makes one request of its threads' nth passes
// through an access in the code.
#pragma once

#include <vector>

#include "asctwin/abi/calls.h"
#include "asctwin/abi/threads.h"
#include "base/source_location.h"
#include "profile/model/traffic.h"

namespace asctwin::profile {

struct WarpCounts {
  WarpCounts& operator+=(const WarpCounts& other);

  uint64_t warps = 0;
  uint64_t accesses = 0;
  uint64_t lines = 0;          // Of GM, counted once for each access that touches them.
  uint64_t bankConflicts = 0;  // The turns beyond its first that an access to the UB takes.
  uint64_t barriers = 0;       // Counted for each warp.
};

class Warps {
 public:
  Warps(Traffic& traffic, uint32_t lineBytes) : traffic_(traffic), lineBytes_(lineBytes) {}

  void Start(uint32_t threads);
  void Access(Site site, uint32_t thread, const Place& place, uint64_t bytes, ScalarUse use);
  void SplitNextAccess() { isSplit_ = true; }
  void Barrier();
  // Its threads are in step again.
  void EndWarp();
  // What has happened since the last call.
  WarpCounts Take();

 private:
  // Its lines of GM or words of the UB, each once.
  struct Request {
    std::array<uintptr_t, kWarpSize> units;
    uint32_t count;
  };
  struct AccessInCode {
    Site site;
    bool isGlobal;
    bool isWritten;
    uint64_t parts;
    std::array<uint32_t, kWarpSize> passesOfLane = {};
    std::vector<Request> requests = {};
  };

  void Count(const AccessInCode& access);

  Traffic& traffic_;
  const uint32_t lineBytes_;
  uint32_t warpsOfBlock_ = 0;
  uint32_t warp_ = 0;
  bool isSplit_ = false;
  std::vector<AccessInCode> accesses_;
  WarpCounts counts_;
};

}  // namespace asctwin::profile
