// Counts and times what one core does.
#pragma once

#include "events/observer.h"
#include "profile/model/costs.h"
#include "profile/tally.h"

namespace asctwin::profile {

class LaunchProfiler;

class CoreProfiler final : public CoreObserver, private RegisterTracer {
 public:
  // It keeps its first `mostSlices` instructions for the timeline.
  CoreProfiler(LaunchProfiler& launch, const Costs& costs, const CoreInfo& core, size_t mostSlices);

  void OnInstruction(Site site, const InstructionEvent& instruction) override;
  void OnTiledProduct(Site site, const TiledProduct& product) override;
  void OnBufferClaimed(Site site, const Place& buffer) override;
  void OnFlag(Site site, const FlagEvent& flag) override;
  void OnPipeBarrier(Site site, Pipe pipe, Origin origin) override;
  void OnGlobalBarrier(Site site) override;
  void OnUnitFlag(Site site, const UnitFlagEvent& step) override;
  void OnRelease(Site site, Pipe pipe, uint64_t channel) override;
  void OnAcquire(Site site, uint64_t channel) override;
  void OnScalarAccess(Site site, const Place& place, uint64_t bytes, ScalarUse use) override;
  void OnThreadsStart(Site site, uint32_t count) override;
  void OnThreadBarrier(Site) override { warps_.Barrier(); }
  void OnWarpMeeting(Site, uint32_t) override { warps_.EndWarp(); }
  void OnSplitAccess(Site) override { warps_.SplitNextAccess(); }
  void OnThreadsPause(Site) override { EndThreads(); }
  void OnThreadsResume(Site) override { threadsRun_ = true; }
  void OnThreadsEnd(Site) override { EndThreads(); }
  void OnRegisterCode(const RegisterTape& tape) override { tape.Play(*this, histories_); }
  void OnEnd(bool returned) override;

  const CoreInfo info;
  Tally tally;
  std::vector<Slice> slices;
  bool hasAllSlices = true;
  std::set<Buffer> buffers;
  Cycles end;
  Cycles servedCycles;  // How long its Matmul calls keep the block's AIC busy.

 private:
  // Registers carry no history here.
  void OnVectorFunction(bool begins) override;
  void OnMemoryBarrier(MemoryBarrier) override {}
  History OnFlow(const LaneFlow& flow) override;
  History OnLoad(const LaneTransfer& load) override;
  void OnStore(const LaneTransfer& store, History value) override;
  void OnAddress(const char*, const LaneFlow::Source&) override {}

  // What register code has done since the last instruction.
  struct RegisterWork {
    Site site = nullptr;
    Load load;
    uint64_t operations = 0;
    std::array<uint64_t, 2> transfers = {};  // Loads, and stores.
    std::array<uint64_t, 2> turns = {};
  };
  // Scalar accesses come by the million, so those of a loop are timed together.
  struct ScalarWork {
    Site site = nullptr;
    Load load;
    uintptr_t lastLine = 0;
  };

  Pipeline& PipelineOf(bool isOnAic) { return isOnAic && !info.role.isAic ? server_ : own_; }
  void Run(Site site, const char* api, Pipe pipe, bool isOnAic, const Cost& cost, Load load);
  void Issue(Site site);
  void NoteOverlap(Site site, Pipe pipe);
  void AddTransfer(const LaneTransfer& transfer, bool stores);
  // Times the register code and the scalar accesses that have gathered, since something is about to depend on them.
  void EndLoops();
  void EndScalarWork();
  void EndRegisterWork();
  void EndThreads();

  LaunchProfiler& launch_;
  const Costs& costs_;
  const Timing& timing_;
  const size_t mostSlices_;
  Pipeline own_;
  Pipeline server_;  // The block's AIC, as far as it works for this vector core's Matmul.
  Warps warps_;
  Site threadsSite_ = nullptr;
  bool threadsRun_ = false;
  std::vector<History> histories_;
  RegisterWork registers_;
  ScalarWork scalars_;
  std::optional<Cycles> arithmeticEnd_;  // Of that which came after the last load.
};

}  // namespace asctwin::profile
