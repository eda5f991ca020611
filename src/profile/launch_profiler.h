// Gathers the cores of one launch.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <mutex>

#include "device/launch/launch.h"
#include "profile/core_profiler.h"

namespace asctwin::profile {

// The most instructions on a launch's timeline, and the most of one core among them.
constexpr size_t kMostSlices = 100'000;
constexpr size_t kMostSlicesOfCore = 25'000;

struct CoreRecord {
  bool isAic;
  uint32_t number;  // Among the cores of its kind.
  uint32_t block;
  Cycles end;
  PipeLoads pipes;
  std::vector<Slice> slices;
};

struct BlockRecord {
  Cycles end;
  Cycles served;
};

struct LaunchRecord {
  const Chip* chip;
  Site kernel;
  CoresPerBlock coresPerBlock;
  uint32_t blocksAtOnce;
  std::vector<BlockRecord> blocks;
  Tally tally = {};
  // Those of the blocks that start at once, by block and then by index.
  std::map<std::pair<uint32_t, uint32_t>, CoreRecord> cores = {};
  std::set<Buffer> buffers = {};  // Those of the first block.
  bool hasWholeTimeline = true;

  uint32_t RunningBlocks() const { return std::min(blocksAtOnce, static_cast<uint32_t>(blocks.size())); }
  uint32_t RunningCores() const { return RunningBlocks() * (coresPerBlock.aics + coresPerBlock.aivs); }
};

class LaunchProfiler final : public Observer {
 public:
  explicit LaunchProfiler(const LaunchRequest& request);

  Interests Wants() const override { return kInstructions | kSync | kScalars | kThreads | kRegisterLanes; }
  CoreObserver& OnCoreStart(const CoreInfo& core) override;
  // Once the launch has ended.
  const LaunchRecord& Record() const { return record_; }

  // Its cores call these.
  void Release(uint64_t channel, const Cycles& time);
  Cycles Acquire(uint64_t channel);
  void OnCoreEnd(CoreProfiler& core);

 private:
  void TrimTimeline();

  std::mutex mutex_;
  LaunchRecord record_;
  const Costs costs_;
  std::map<uint32_t, std::unique_ptr<CoreProfiler>> running_;
  std::unordered_map<uint64_t, Cycles> channels_;
  std::deque<uint64_t> channelsByAge_;
  std::pair<uint32_t, uint32_t> firstUntraced_;
};

}  // namespace asctwin::profile
