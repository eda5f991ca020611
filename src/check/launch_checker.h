// Checks one launch: each core as it runs, and then what only shows across cores and in the outputs.
#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "check/context.h"
#include "check/core_races.h"
#include "check/stream_races.h"

namespace asctwin {

class CoreChecker;

class LaunchChecker final : public LaunchListener {
 public:
  // `regions` is empty for a direct launch. `site` is where the host launched it.
  LaunchChecker(std::vector<Region> regions, bool autoSync, Site site);
  ~LaunchChecker() override;

  CoreListener& OnCoreStart(const Core& core) override;

  // Outputs are only judged if every core ran to its end.
  FaultList Finish(bool completed);
  // What the launch read and wrote in GM.
  std::vector<TaskAccess> Touched() const;

 private:
  void CheckOutput(const Region& region, FaultList& faults) const;
  void CheckWrittenAllocations(FaultList& faults) const;

  const Regions regions_;
  const bool autoSync_;
  const Site site_;
  Channels channels_;
  std::mutex mutex_;
  std::map<uint32_t, std::unique_ptr<CoreChecker>> cores_;
  struct Present {
    bool operator==(const Present&) const = default;
  };
  IntervalMap<Present> read_;
  IntervalMap<Present> written_;
};

// Reports undefined data that kernels stored in `bytes`, which are now known to be a result.
void CheckStoredResults(Range bytes, const Regions& regions, FaultList& faults);

}  // namespace asctwin
