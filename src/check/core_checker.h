// Listens to one core, and hands each event to the checks that need it.
#pragma once

#include <memory>
#include <optional>

#include "check/core_races.h"
#include "check/definedness.h"
#include "check/pipe_races.h"
#include "check/scalar_cache.h"

namespace asctwin {

class CoreChecker final : public CoreListener {
 public:
  CoreChecker(const Core& core, const Regions& regions, Channels& channels, bool autoSync);

  void OnInstruction(const Footprint& footprint) override;
  void OnScalarAccess(const Place& place, uint32_t bytes, ScalarUse use) override;
  void OnRawPointer(const Place& place) override;
  void OnCacheFlush(const void* lineOrNull) override;
  void OnBufferClaimed(const Place& buffer) override;
  void OnSetFlag(FlagKind kind, int slot) override { Settled().pipes.OnSetFlag(kind, slot); }
  void OnWaitFlag(FlagKind kind, int slot) override { Settled().pipes.OnWaitFlag(kind, slot); }
  void OnPipeBarrier(Pipe pipe) override { Settled().pipes.OnPipeBarrier(pipe); }
  void OnRelease(uint64_t channel) override { log_.Release(channel); }
  void OnAcquire(uint64_t channel) override { log_.Acquire(channel); }
  void OnFault(Fault fault) override { context_.Report(std::move(fault)); }
  void OnEnd() override;

  const FaultList& Faults() const { return context_.Faults(); }
  const CoreLog& Log() const { return log_; }

 private:
  // Only needed while the core runs.
  struct Running {
    PipeRaces pipes;
    Definedness definedness;
    ScalarCache cache;
  };
  // A scalar access whose meaning only shows after it has happened: was a reference read or written, and which
  // releases had a polled word seen?
  struct Unsettled {
    Place place;
    Range range;
    ScalarUse use;
    Site site;
    uint64_t oldBits;
  };

  Running& Settled();
  void AddAccess(const Span& span, bool writes);
  void CheckScalarAccess(const Place& place, Range range, ScalarUse use, Site site);

  const Core& core_;
  CoreContext context_;
  CoreLog log_;
  std::unique_ptr<Running> running_;
  std::optional<Unsettled> unsettled_;
  std::vector<Access> accesses_;
};

}  // namespace asctwin
