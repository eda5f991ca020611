// Checks one launch: each core as it runs, and then what only shows across cores and in the outputs.
#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "check/context.h"
#include "check/order/core_races.h"
#include "check/order/stream_races.h"
#include "check/protocol/cross_core_rules.h"

namespace asctwin {

class CoreChecker;

class LaunchChecker final : public Observer {
 public:
  // A direct launch names no regions. `site` is where the host launched it.
  LaunchChecker(Regions regions, UndefinedMemory& undefined, bool autoSync, Site site);
  ~LaunchChecker() override;

  Interests Wants() const override;
  CoreObserver& OnCoreStart(const CoreInfo& core) override;

  // Outputs are only judged if every core ran to its end.
  FaultList Finish(bool completed);
  // What the launch read and wrote in GM.
  std::vector<TaskAccess> Touched() const;

 private:
  struct BlockShadow {
    std::shared_ptr<IntervalMap<Undefined>> undefined;
    int coresToCome;
  };

  void NoteTouched(std::span<const LoggedAccess* const> accesses);
  void CheckInput(const Region& region, FaultList& faults) const;
  void CheckOutput(const Region& region, FaultList& faults) const;
  void CheckWrittenAllocations(FaultList& faults) const;

  const Regions regions_;
  UndefinedMemory& undefined_;
  const bool autoSync_;
  const Site site_;
  Channels channels_;
  Rewrites rewrites_;
  CrossCoreSignals signals_;
  std::mutex mutex_;
  std::map<uint32_t, std::unique_ptr<CoreChecker>> cores_;
  // What the cores of a block share waits here, by its number, until the last of them has started.
  std::map<uint32_t, BlockShadow> starting_;
  IntervalMap<Present> read_;
  IntervalMap<Present> written_;
  std::vector<TaskAccess> scattered_;  // What those two leave out, since no check of the launch needs its bytes.
};

// Reports undefined data that kernels stored in `bytes`, which are now known to be a result.
void CheckStoredResults(Range bytes, const Regions& regions, UndefinedMemory& undefined, FaultList& faults);

}  // namespace asctwin
