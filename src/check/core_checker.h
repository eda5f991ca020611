// Listens to one core, and hands each event to the checks that need it.
#pragma once

#include <memory>
#include <optional>

#include "check/register_checker.h"
#include "check/thread_checker.h"

namespace asctwin {

class CoreChecker final : public CoreListener {
 public:
  CoreChecker(const Core& core, const Regions& regions, Channels& channels, bool autoSync);

  void OnInstruction(const Footprint& footprint) override;
  void OnScalarAccess(const Place& place, uint64_t bytes, ScalarUse use) override;
  RegisterListener& Registers() override;
  ThreadListener& OnThreadsStart(uint32_t count) override;
  void OnThreadsEnd() override;
  void OnCacheFlush(const void* lineOrNull) override;
  void OnBufferClaimed(const Place& buffer) override;
  void OnSetFlag(FlagKind kind, int slot) override { Settled().pipes.OnSetFlag(kind, slot); }
  void OnWaitFlag(FlagKind kind, int slot) override { Settled().pipes.OnWaitFlag(kind, slot); }
  void OnPipeBarrier(Pipe pipe) override;
  void OnRelease(uint64_t channel) override { log_.Release(channel); }
  void OnReleaseAfter(Pipe pipe, uint64_t channel) override;
  void OnAcquire(uint64_t channel) override;
  void OnFault(Fault fault) override { context_.Report(std::move(fault)); }
  void OnEnd() override;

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
    Running(CoreContext& context, CoreLog& log, bool autoSync)
        : pipes(context, autoSync),
          definedness(context),
          cache(context, log),
          batch(context, pipes, definedness, cache, log) {}

    PipeRaces pipes;
    Definedness definedness;
    ScalarCache cache;
    AccessBatch batch;
    std::optional<RegisterChecker> registers;
    std::optional<ThreadChecker> threads;
    std::vector<Announced> announced;
  };

  struct Poll {
    uint64_t channel;
    bool isCached;
  };

  // Finishes what earlier events have left open.
  Running& Settled();
  void AddAccess(const Span& span, bool writes);
  void CheckScalarAccess(const Place& place, Range range, ScalarUse use);
  void AcquirePolled();

  const Core& core_;
  CoreContext context_;
  CoreLog log_;
  std::unique_ptr<Running> running_;
  // Another core may release to a polled word between its announcement and the load itself.
  std::optional<Poll> polled_;
  bool fenced_ = false;  // Nothing has been written to GM since the last barrier or cache flush.
  std::vector<Access> accesses_;
};

}  // namespace asctwin
