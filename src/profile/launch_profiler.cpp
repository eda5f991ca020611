#include "profile/launch_profiler.h"

namespace asctwin::profile {
namespace {

LaunchRecord EmptyRecord(const LaunchRequest& request) {
  const Chip& chip = *request.chip;
  const CoresPerBlock cores = request.kernel.cores;
  return {&chip, request.stub, cores, cores.aics != 0 ? chip.cubeCores : chip.VectorCores(),
          std::vector<BlockRecord>(request.blocks)};
}

}  // namespace

LaunchProfiler::LaunchProfiler(const LaunchRequest& request)
    : record_(EmptyRecord(request)),
      costs_(*request.chip, record_.RunningCores()),
      firstUntraced_(record_.blocksAtOnce, 0) {
  record_.hasWholeTimeline = request.blocks <= record_.blocksAtOnce;
}

CoreObserver& LaunchProfiler::OnCoreStart(const CoreInfo& core) {
  const std::lock_guard lock(mutex_);
  const size_t mostSlices = std::pair(core.block, core.index) < firstUntraced_ ? kMostSlicesOfCore : 0;
  return *(running_[core.index] = std::make_unique<CoreProfiler>(*this, costs_, core, mostSlices));
}

void LaunchProfiler::Release(uint64_t channel, const Cycles& time) {
  // A flag counts to 15 at most, so no core waits for a set that is this old.
  constexpr size_t kMostChannels = 1 << 16;
  const std::lock_guard lock(mutex_);
  const auto [entry, isNew] = channels_.try_emplace(channel);
  entry->second = Later(entry->second, time);
  if (isNew) channelsByAge_.push_back(channel);
  if (channelsByAge_.size() > kMostChannels) {
    channels_.erase(channelsByAge_.front());
    channelsByAge_.pop_front();
  }
}

Cycles LaunchProfiler::Acquire(uint64_t channel) {
  const std::lock_guard lock(mutex_);
  const auto entry = channels_.find(channel);
  return entry != channels_.end() ? entry->second : Cycles();
}

void LaunchProfiler::OnCoreEnd(CoreProfiler& core) {
  const std::lock_guard lock(mutex_);
  const CoreInfo info = core.info;
  record_.tally.Merge(core.tally);
  record_.buffers.merge(core.buffers);
  BlockRecord& block = record_.blocks[info.block];
  block.served += core.servedCycles;
  block.end = Later(Later(block.end, core.end), block.served);
  if (info.block < record_.blocksAtOnce) {
    const bool isAic = info.role.isAic;
    record_.cores[{info.block, info.index}] = {isAic,
                                               info.block * info.role.subBlocks + info.role.subBlock,
                                               info.block,
                                               core.end,
                                               core.tally.pipes[isAic ? 1 : 0],
                                               std::move(core.slices)};
    record_.hasWholeTimeline &= core.hasAllSlices;
    TrimTimeline();
  }
  running_.erase(info.index);
}

// What stays is the longest run of cores from the first that fits, in whatever order they end.
void LaunchProfiler::TrimTimeline() {
  size_t slices = 0;
  for (auto& [key, core] : record_.cores) {
    slices += core.slices.size();
    if (slices > kMostSlices) firstUntraced_ = std::min(firstUntraced_, key);
    if (key < firstUntraced_ || core.slices.empty()) continue;
    core.slices = std::vector<Slice>();
    record_.hasWholeTimeline = false;
  }
}

}  // namespace asctwin::profile
