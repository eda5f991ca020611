#include "profile/core_profiler.h"

#include "chip/memories.h"
#include "events/lane_bits.h"
#include "profile/launch_profiler.h"

namespace asctwin::profile {

CoreProfiler::CoreProfiler(LaunchProfiler& launch, const Costs& costs, const CoreInfo& core, size_t mostSlices)
    : info(core),
      launch_(launch),
      costs_(costs),
      timing_(costs.timing),
      mostSlices_(mostSlices),
      warps_(tally.traffic, timing_.gmLineBytes) {}

// ---- Instructions

void CoreProfiler::Run(Site site, const char* api, Pipe pipe, bool isOnAic, const Cost& cost, Load load) {
  const auto [start, finish] = PipelineOf(isOnAic).Run(pipe, cost);
  load.AddBusy(finish - start);
  tally.pipes[isOnAic ? 1 : 0][IndexOf(pipe)] += load;
  SiteTally& here = tally.sites[site];
  here.pipes[IndexOf(pipe)] += load;
  const Cycles whole = cost.occupies + cost.latency;
  for (int world = kNoPipeAll; world < kWorlds; ++world)
    here.waste[world] += static_cast<uint64_t>(whole[kAlone] - whole[world]);
  if (api == nullptr) return;
  hasAllSlices = slices.size() < mostSlices_;
  if (hasAllSlices) slices.push_back({site, api, pipe, isOnAic, start, finish});
}

void CoreProfiler::EndLoops() {
  EndRegisterWork();
  EndScalarWork();
}

void CoreProfiler::Issue(Site site) {
  EndLoops();
  Run(site, nullptr, Pipe::S, info.role.isAic, {timing_.issue}, {});
}

// With two buffers, the next load starts while the arithmetic on the last one is still at work. A load that only
// PIPE_ALL holds back needs other advice.
void CoreProfiler::NoteOverlap(Site site, Pipe pipe) {
  if (pipe != Pipe::MTE2 || !arithmeticEnd_) return;
  ++tally.loadsAfterArithmetic;
  const double start = own_.Free(pipe)[kNoPipeAll];
  if (start >= (*arithmeticEnd_)[kNoPipeAll]) {
    ++tally.serialLoads;
    tally.sites[site].serialWait += static_cast<uint64_t>(std::max(start - own_.LastEnd(pipe)[kNoPipeAll], 0.0));
  }
  arithmeticEnd_.reset();
}

void CoreProfiler::OnInstruction(Site site, const InstructionEvent& instruction) {
  const Work& work = instruction.work;
  const bool isModelled = work.origin == Origin::Model;
  // A Matmul has told of its products by their tiling.
  if (work.operation == Operation::Scratch || (isModelled && work.operation == Operation::Mmad)) return;
  Issue(site);
  NoteOverlap(site, work.pipe);
  const bool isOnAic = info.role.isAic || work.pipe == Pipe::FIX;
  const bool isResultOfMatmul = isModelled && work.operation == Operation::Fixpipe;
  Pipeline& pipeline = PipelineOf(isOnAic);
  if (isResultOfMatmul) pipeline.Hold(Pipe::FIX, Later(pipeline.Done(Pipe::M), own_.Now()));

  Load load{.instructions = 1, .bytes = work.Bytes()};
  if (work.operation == Operation::Mmad) {
    load.multiplyAdds = uint64_t{work.product.m} * work.product.n * work.product.k;
    tally.kinds |= kCubeCode;
  } else if (work.pipe == Pipe::V) {
    load.lanes = work.elements;
    tally.kinds |= kVectorCode;
  }
  if (work.operation == Operation::Copy || work.operation == Operation::Fixpipe)
    tally.routeBytes[{work.route.from, work.route.to}] += load.bytes;
  if (const Work::Transfer& transfer = work.transfer; transfer.address != nullptr)
    tally.traffic.Add(transfer.address, load.bytes, work.route.to == Memory::GM, transfer.isPastL2);
  Run(site, work.api, work.pipe, isOnAic, costs_.Of(work), load);

  if (work.pipe == Pipe::V || work.pipe == Pipe::M) arithmeticEnd_ = own_.LastEnd(work.pipe);
  if (isResultOfMatmul && !info.role.isAic) own_.Hold(Pipe::S, server_.Done(Pipe::FIX));
}

// The three pipes work side by side, tile by tile, so the product ends a step after the slowest of them.
void CoreProfiler::OnTiledProduct(Site site, const TiledProduct& product) {
  Issue(site);
  tally.kinds |= kCubeCode;
  Pipeline& pipeline = PipelineOf(true);
  const auto steps = static_cast<double>(product.steps);
  const double step = costs_.OfProduct(product.tile, product.type);
  const uint64_t bytesOfA = uint64_t{product.tile.m} * product.tile.k * BitsOf(product.type) / 8;
  const uint64_t bytesOfB = uint64_t{product.tile.n} * product.tile.k * BitsOf(product.type) / 8;

  // Without preloading, each step waits for its own copies.
  Cost loading{product.preloads ? 0 : steps * timing_.gmLatency, timing_.gmLatency};
  Load loaded;
  for (const TiledProduct::Operand& operand : product.operands) {
    if (operand.transfer.address == nullptr) continue;
    loading.occupies += costs_.OfTransfer(operand.transfer, operand.loadedBytes, false).occupies;
    loaded += {.instructions = operand.copies, .bytes = operand.loadedBytes};
    const uint64_t distinct = std::min(operand.bytes, operand.loadedBytes);
    tally.traffic.Add(operand.transfer.address, distinct, false, operand.transfer.isPastL2);
    tally.traffic.AddHits(operand.loadedBytes - distinct);
  }
  pipeline.Hold(Pipe::MTE2, own_.Now());
  const Cycles firstTile = pipeline.Free(Pipe::MTE2) + timing_.gmLatency;
  if (loaded.bytes != 0) {
    tally.routeBytes[{Memory::GM, Memory::L1}] += loaded.bytes;
    Run(site, product.api, Pipe::MTE2, true, loading, loaded);
  }

  tally.routeBytes[{Memory::L1, Memory::L0A}] += product.steps * bytesOfA;
  tally.routeBytes[{Memory::L1, Memory::L0B}] += product.steps * bytesOfB;
  pipeline.Hold(Pipe::MTE1, firstTile);
  pipeline.Hold(Pipe::M, firstTile);
  Run(site, product.api, Pipe::MTE1, true,
      {steps * (costs_.OfLoad(Memory::L0A, bytesOfA) + costs_.OfLoad(Memory::L0B, bytesOfB))},
      {.instructions = 2 * product.steps, .bytes = product.steps * (bytesOfA + bytesOfB)});
  Run(site, product.api, Pipe::M, true, {steps * step},
      {.instructions = product.steps, .multiplyAdds = product.multiplyAdds});
  pipeline.Hold(Pipe::M, Later(pipeline.LastEnd(Pipe::MTE2), pipeline.LastEnd(Pipe::MTE1)) + step);
  // L1 holds only so much, so loads cannot run ahead by a whole product.
  pipeline.Hold(Pipe::MTE2, pipeline.Done(Pipe::M) - (timing_.gmLatency + 2 * step));
}

void CoreProfiler::OnBufferClaimed(Site site, const Place& buffer) {
  constexpr size_t kMostBuffers = 256;
  if (info.block != 0 || buffers.size() == kMostBuffers) return;
  buffers.insert({buffer.memory, static_cast<uint64_t>(OffsetOf(buffer)), buffer.bufferBytes, site});
}

// ---- Order

void CoreProfiler::OnFlag(Site, const FlagEvent& flag) {
  // A Matmul orders its own work above. Within other APIs, the scalar unit really waits for the vector unit.
  const bool isReal = flag.owner != FlagEvent::Owner::Model || (flag.kind.from == Pipe::V && flag.kind.to == Pipe::S);
  if (flag.action == FlagEvent::Action::ReleaseId || !isReal) return;
  EndLoops();
  if (flag.action == FlagEvent::Action::Set)
    own_.SetFlag(flag.kind, flag.slot, flag.owner != FlagEvent::Owner::Kernel);
  else
    own_.WaitFlag(flag.kind, flag.slot);
}

void CoreProfiler::OnPipeBarrier(Site site, Pipe pipe, Origin origin) {
  if (origin == Origin::Model) return;
  EndLoops();
  const Cycles done = own_.Done(pipe);
  if (pipe != Pipe::All) return own_.Hold(pipe, done);
  tally.sites[site].waste[kNoPipeAll] += static_cast<uint64_t>(done[kAlone] - own_.Now()[kAlone]);
  own_.Hold(Pipe::S, done.With(kNoPipeAll, 0));
}

void CoreProfiler::OnGlobalBarrier(Site) {
  for (const Pipe pipe : {Pipe::MTE2, Pipe::MTE3, Pipe::FIX}) own_.Hold(Pipe::S, own_.Done(pipe));
}

// Fixpipe follows the last Mmad fractal by fractal, and the next Mmad follows it in turn.
void CoreProfiler::OnUnitFlag(Site, const UnitFlagEvent& step) {
  if (step.pipe == Pipe::FIX) own_.Hold(Pipe::FIX, own_.Done(Pipe::M));
}

void CoreProfiler::OnRelease(Site, Pipe pipe, uint64_t channel) {
  EndLoops();
  launch_.Release(channel, own_.Done(pipe) + timing_.crossCoreLatency);
}

void CoreProfiler::OnAcquire(Site, uint64_t channel) {
  EndLoops();
  own_.Hold(Pipe::S, launch_.Acquire(channel));
}

// ---- The scalar unit, and threads

void CoreProfiler::OnScalarAccess(Site site, const Place& place, uint64_t bytes, ScalarUse use) {
  if (threadsRun_) return warps_.Access(site, ThreadRank(), place, bytes, use);
  if (scalars_.load.instructions++ == 0) scalars_.site = site;
  scalars_.load.bytes += bytes;
  const uintptr_t line = reinterpret_cast<uintptr_t>(place.address) / timing_.gmLineBytes;
  if (place.space == Space::Global && std::exchange(scalars_.lastLine, line) != line)
    tally.traffic.Add(place.address, bytes, use == ScalarUse::Write, false);
}

void CoreProfiler::EndScalarWork() {
  const Load load = std::exchange(scalars_.load, {});
  if (load.instructions == 0) return;
  // Fewer are the reading of a few parameters, which no vector instruction could do.
  constexpr uint64_t kShortestLoop = 32;
  Cycles cycles = static_cast<double>(load.instructions) * timing_.scalarAccess;
  if (load.instructions >= kShortestLoop) cycles[kNoScalarLoops] = timing_.issue;
  Run(scalars_.site, "scalar accesses", Pipe::S, info.role.isAic, {cycles}, load);
}

void CoreProfiler::OnThreadsStart(Site site, uint32_t count) {
  Issue(site);
  tally.kinds |= kSimtCode;
  threadsSite_ = site;
  threadsRun_ = true;
  warps_.Start(count);
}

void CoreProfiler::EndThreads() {
  threadsRun_ = false;
  const WarpCounts counts = warps_.Take();
  tally.threads += counts;
  const auto times = [](uint64_t count, double cycles) { return static_cast<double>(count) * cycles; };
  const double unhindered = times(counts.warps, timing_.warpStart) + times(counts.accesses, timing_.warpAccess) +
                            times(counts.lines, timing_.warpLine) + times(counts.barriers, timing_.warpBarrier);
  const Cycles cycles =
      Cycles(unhindered + times(counts.bankConflicts, timing_.warpBankConflict)).With(kNoBankConflicts, unhindered);
  // Many warps hide each other's waits for GM, but not the first.
  const Cost cost{cycles + costs_.Crowding(counts.lines * timing_.gmLineBytes),
                  counts.lines != 0 ? timing_.gmLatency : 0};
  Run(threadsSite_, "SIMT threads", Pipe::V, false, cost, {.instructions = counts.accesses});
  arithmeticEnd_ = own_.LastEnd(Pipe::V);
}

// ---- Register code

void CoreProfiler::OnVectorFunction(bool begins) { begins ? Issue(site) : EndRegisterWork(); }

History CoreProfiler::OnFlow(const LaneFlow& flow) {
  if (registers_.load.instructions++ == 0) registers_.site = site;
  ++registers_.operations;
  registers_.load.lanes += kRegisterBytes / std::max(flow.laneBytes, 1U);
  return kConstant;
}

void CoreProfiler::AddTransfer(const LaneTransfer& transfer, bool stores) {
  if (registers_.load.instructions++ == 0) registers_.site = site;
  uint32_t turns = 1;
  if (transfer.offsets != nullptr) {
    std::array<uint64_t, kRegisterBytes> blocks;
    size_t count = 0;
    ForEachBit(transfer.positions & LaneBits::Leads(transfer.laneBytes), [&](uint32_t byte) {
      blocks[count++] =
          reinterpret_cast<uintptr_t>(transfer.place.address + transfer.offsets[byte / transfer.laneBytes]) /
          kBlockBytes;
    });
    turns = std::max(costs_.TurnsAtBanks({blocks.data(), count}), 1U);
  }
  ++registers_.transfers[stores ? 1 : 0];
  registers_.turns[stores ? 1 : 0] += turns;
  if (!stores) return;
  uint64_t positions = 0;
  for (const uint64_t word : transfer.positions.words) positions += std::popcount(word);
  registers_.load.bytes += positions * transfer.positionBits / 8;
}

History CoreProfiler::OnLoad(const LaneTransfer& load) {
  AddTransfer(load, false);
  return kConstant;
}

void CoreProfiler::OnStore(const LaneTransfer& store, History) { AddTransfer(store, true); }

// Loads, stores and arithmetic have units of their own, so the slowest sets the pace.
void CoreProfiler::EndRegisterWork() {
  if (registers_.load.instructions == 0) return;
  const RegisterWork work = std::exchange(registers_, {});
  const auto cyclesWith = [&](const std::array<uint64_t, 2>& transfers) {
    return timing_.vectorFunctionStart + std::max(static_cast<double>(work.operations) * timing_.registerOperation,
                                                  static_cast<double>(std::ranges::max(transfers)));
  };
  tally.kinds |= kRegisterCode;
  Run(work.site, "vector function", Pipe::V, false,
      {Cycles(cyclesWith(work.turns)).With(kNoBankConflicts, cyclesWith(work.transfers))}, work.load);
  arithmeticEnd_ = own_.LastEnd(Pipe::V);
}

void CoreProfiler::OnEnd(bool) {
  EndLoops();
  end = Later(own_.Done(Pipe::All), server_.Done(Pipe::All));
  servedCycles = Later(server_.Busy(Pipe::M), server_.Busy(Pipe::MTE2));
  launch_.OnCoreEnd(*this);
}

}  // namespace asctwin::profile
