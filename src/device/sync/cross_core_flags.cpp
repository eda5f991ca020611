// CrossCoreSetFlag and CrossCoreWaitFlag. Their counters have no limit here, and the checker knows the chip's.
#include <algorithm>

#include "asctwin/abi/cross_core.h"
#include "device/core/core.h"
#include "device/launch/scheduler.h"
#include "device/sync/core_sync.h"

namespace asctwin {
namespace {

constexpr int kCrossCoreFlags = 16;

int EventOf(CoreGroup group, int flag) { return kFirstFlagEvent + static_cast<int>(group) * kCrossCoreFlags + flag; }

// The chip drops the higher bits of an id.
int FlagWithin(const Core& core, const char* api, CoreGroup group, int flag) {
  const int ids = group == CoreGroup::Single && core.role.isAic ? 2 * kCrossCoreFlags : kCrossCoreFlags;
  core.Check(api, {Limit{"flagId", flag, 0, ids - 1}.OnlyWarns()});
  return flag % ids;
}

// Cores that set a flag together, and the event that it is to them.
struct Senders {
  uint32_t first = 0;
  uint32_t count = 0;
  int event = 0;
};

Senders SendersWith(const Core& core, CoreGroup group, int flag) {
  const uint32_t blocks = core.request->blocks;
  const uint32_t ofKind = blocks * core.role.subBlocks;
  const uint32_t firstOfKind = core.role.isAic ? core.index - core.block->index : 0;
  const int event = EventOf(group, flag);
  if (group == CoreGroup::All) return {firstOfKind, ofKind, event};
  if (group == CoreGroup::Single || core.role.isAic) return {core.index, 1, event};
  // Without cube cores, two neighbouring blocks are the pair.
  if (core.block->Aic() == nullptr) return {core.index & ~1U, std::min(2U, ofKind - (core.index & ~1U)), event};
  return {core.index - core.role.subBlock, core.role.subBlocks, event};
}

Senders SendersTo(const Core& core, CoreGroup group, int flag) {
  const Block& block = *core.block;
  if (group == CoreGroup::All || group == CoreGroup::Pair) return SendersWith(core, group, flag);
  if (!block.IsMixed()) return {};
  if (group == CoreGroup::Block) return SendersWith(core.role.isAic ? block.Aiv(0) : *block.Aic(), group, flag);
  if (!core.role.isAic) return SendersWith(*block.Aic(), group, flag + kCrossCoreFlags * core.role.subBlock);
  const int subBlock = flag / kCrossCoreFlags;
  return subBlock < block.cores.aivs ? SendersWith(block.Aiv(subBlock), group, flag % kCrossCoreFlags) : Senders{};
}

uint32_t ReceiversOf(const Core& core, CoreGroup group, int flag, const Senders& senders) {
  if (group < CoreGroup::Block) return senders.count;
  if (!core.block->IsMixed()) return 0;
  if (!core.role.isAic) return 1;
  const uint32_t aivs = core.block->cores.aivs;
  return group == CoreGroup::Block ? aivs : static_cast<uint32_t>(flag / kCrossCoreFlags) < aivs;
}

void CheckSet(const Core& core, CoreGroup group, Pipe pipe) {
  const int mode = static_cast<int>(group);
  if (group >= CoreGroup::Block && !core.block->IsMixed()) {
    core.Notice(FaultKind::FlagMisuse, "CrossCoreSetFlag in mode {} signals the block's {} core, but it has none", mode,
                core.role.isAic ? "vector" : "cube");
  }
  if (pipe == Pipe::All || (pipe == Pipe::S && group != CoreGroup::Single)) {
    core.Notice({FaultKind::FlagMisuse,
                 core.site,
                 fmt::format("CrossCoreSetFlag in mode {} does not take PIPE_{}", mode, pipe == Pipe::S ? "S" : "ALL"),
                 {},
                 "name the pipe whose work the other cores wait for, such as PIPE_MTE3"});
  }
  if (group == CoreGroup::All) CheckScheduleMode(core, "CrossCoreSetFlag in mode 0");
}

}  // namespace

void SetCrossCoreFlag(CoreGroup group, Pipe pipe, int flag) {
  Core& core = Enter();
  flag = FlagWithin(core, "CrossCoreSetFlag", group, flag);
  if (core.Wants(kBrokenRules)) CheckSet(core, group, pipe);
  if (!core.Has(pipe)) pipe = Pipe::All;
  core.Drain(pipe);
  const Senders senders = SendersWith(core, group, flag);
  core.scheduler->Update([&](CrossCoreState& state) {
    const uint32_t use = state.signals[{core.index, senders.event}].sent++;
    const uint64_t channel = ChannelOf(true, senders.first, senders.event, use);
    core.Tell(kSync, &CoreObserver::OnRelease, pipe, channel);
    core.Tell(kSync, &CoreObserver::OnCrossCoreFlag,
              CrossCoreFlagEvent{true, group, flag, channel, ReceiversOf(core, group, flag, senders)});
  });
}

void WaitForCrossCoreFlag(CoreGroup stated, int flag) {
  Core& core = Enter();
  flag = FlagWithin(core, "CrossCoreWaitFlag", stated, flag);
  CrossCoreFlagEvent wait{};
  core.scheduler->Wait(core, "CrossCoreWaitFlag", [&](CrossCoreState& state) {
    for (const CoreGroup group : {CoreGroup::All, CoreGroup::Pair, CoreGroup::Block, CoreGroup::Single}) {
      const auto [first, count, event] = SendersTo(core, group, flag);
      if (count == 0 || (group == CoreGroup::Single) != (stated == CoreGroup::Single)) continue;
      uint32_t& received = state.signals[{core.index, EventOf(group, flag)}].received;
      uint32_t member = first;
      while (member < first + count && state.signals[{member, event}].sent > received) ++member;
      if (member < first + count) continue;
      wait = {false, group, flag, ChannelOf(true, first, event, received++)};
      return true;
    }
    return false;
  });
  core.Tell(kSync, &CoreObserver::OnAcquire, wait.channel);
  core.Tell(kSync, &CoreObserver::OnCrossCoreFlag, wait);
}

}  // namespace asctwin
