// Listens to one core, and hands each event to the checks that need it.
#pragma once

#include <memory>
#include <optional>

#include "check/protocol/cross_core_rules.h"
#include "check/protocol/flag_rules.h"
#include "check/protocol/queue_rules.h"
#include "check/protocol/redundant_flags.h"
#include "check/protocol/signal_memory.h"
#include "check/reg/known_functions.h"
#include "check/scalar_runs.h"
#include "check/simt/thread_log.h"

namespace asctwin {

class CoreChecker final : public CoreObserver {
 public:
  // What all cores of a launch share.
  struct Shared {
    const Regions& regions;
    UndefinedMemory& undefinedGm;
    Channels& channels;
    Rewrites& rewrites;
    CrossCoreSignals& signals;
    bool autoSync;
    bool takesFastPaths;
  };

  CoreChecker(const CoreInfo& core, const Shared& launch, std::shared_ptr<IntervalMap<Undefined>> undefinedOnChip);

  void OnInstruction(Site site, const InstructionEvent& instruction) override;
  void OnInstructionsDone(Site) override { rewrites_.End(store_, true); }
  void OnBufferClaimed(Site site, const Place& buffer) override;

  void OnFlag(Site site, const FlagEvent& flag) override;
  void OnPipeBarrier(Site site, Pipe pipe, Origin origin) override;
  void OnGlobalBarrier(Site site) override;
  void OnQueue(Site site, const QueueEvent& step) override { running_->queues.OnQueue(site, step); }
  void OnMutex(Site site, const MutexEvent& step) override { running_->flags.OnMutex(site, step); }
  void OnUnitFlag(Site site, const UnitFlagEvent& step) override { running_->flags.OnUnitFlag(site, step); }
  void OnUnitFlagsCleared(Site) override { running_->flags.OnUnitFlagsCleared(); }
  void OnRelease(Site site, Pipe pipe, uint64_t channel) override;
  void OnAcquire(Site site, uint64_t channel) override;
  void OnCrossCoreFlag(Site site, const CrossCoreFlagEvent& flag) override { crossCore_.OnFlag(site, flag); }
  void OnFlagsReserved(Site site, const ReservedFlagsEvent& flags) override { crossCore_.OnFlagsReserved(site, flags); }
  void OnSignalMemory(Site site, const SignalMemoryEvent& memory) override {
    CheckSignalMemory(context_, site, memory);
  }

  void OnScalarAccess(Site site, const Place& place, uint64_t bytes, ScalarUse use) override;
  void OnStoredValue(Site site, const void* value) override;
  void OnCacheFlush(Site site, const void* lineOrNull) override;

  void OnThreadsStart(Site site, uint32_t count) override;
  AccessLog* LogOfThreads() override { return &running_->threads->Windows(); }
  void OnThreadBarrier(Site) override { running_->threads->OnBarrier(); }
  void OnWarpMeeting(Site, uint32_t warp) override { running_->threads->OnWarpMeeting(warp); }
  void OnThreadFence(Site, bool acrossBlocks) override { running_->threads->OnFence(acrossBlocks); }
  void OnThreadsPause(Site site) override;
  void OnThreadsResume(Site) override { threadsRun_ = true; }
  void OnThreadsEnd(Site site) override;

  void OnBrokenRule(Site, const Fault& fault) override { context_.Report(fault); }
  void OnBadInputs(Site, const BadInputs& inputs) override;
  void OnDump(Site, const Place& place, std::vector<bool>* isUndefined) override;
  void OnRegisterCode(const RegisterTape& tape) override;
  void OnEnd(bool returned) override;

  const FaultList& Faults() const { return context_.Faults(); }
  CoreLog& Log() { return log_; }

 private:
  // Work of the core's own that it has told others of. An answer from them shows that it is complete.
  struct Announced {
    uint32_t cut;
    uint64_t channel;
    PipeRaces::Clock complete;
  };

  // Only needed while the core runs.
  struct Running {
    Running(CoreContext& context, CoreLog& log, const Shared& launch, std::shared_ptr<IntervalMap<Undefined>> onChip)
        : undefinedOnChip(std::move(onChip)),
          flags(context),
          queues(context),
          pipes(context, launch.autoSync),
          definedness(context, *undefinedOnChip),
          cache(context, log),
          batch(context, pipes, definedness, cache, log, launch.takesFastPaths),
          scalars(pipes, definedness) {}

    const std::shared_ptr<IntervalMap<Undefined>> undefinedOnChip;
    FlagRules flags;
    QueueRules queues;
    PipeRaces pipes;
    Definedness definedness;
    ScalarCache cache;
    AccessBatch batch;
    ScalarRuns scalars;
    std::optional<RedundantFlags> redundantFlags;  // Only under --strict.
    std::optional<RegisterChecker> registers;
    std::optional<ThreadLog> threads;
    std::vector<Announced> announced;
  };

  struct Poll {
    uint64_t channel;
    bool isCached;
  };

  // Finishes what earlier events have left open.
  Running& Settled();
  void AddAccess(const Span& span, bool writes);
  void TakeLoadsAsScatter(const Actor& actor);
  void CheckScalarAccess(Site site, const Place& place, Range range, ScalarUse use);
  void AcquirePolled();

  CoreContext context_;
  CoreLog log_;
  const bool takesFastPaths_;
  Rewrites& rewrites_;
  Rewrites::Store store_;
  CrossCoreRules crossCore_;
  std::unique_ptr<Running> running_;
  // Another core may release to a polled word between its announcement and the load itself.
  std::optional<Poll> polled_;
  uint32_t toldStores_ = 0;
  Range lastStored_;  // The bytes of GM that the last scalar access wrote, if it did.
  bool threadsRun_ = false;
  bool fenced_ = false;  // Nothing has been written to GM since the last barrier or cache flush.
  std::vector<Access> accesses_;
  std::vector<Range> rows_;
};

}  // namespace asctwin
