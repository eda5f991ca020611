#include "check/core_checker.h"

#include <utility>

#include "check/memory/bounds.h"

namespace asctwin {
namespace {

using Logged = LoggedAccess::Kind;

}  // namespace

CoreChecker::CoreChecker(const CoreInfo& core, const Shared& launch,
                         std::shared_ptr<IntervalMap<Undefined>> undefinedOnChip)
    : context_(core, launch.regions, launch.undefinedGm),
      log_(context_.index, core.role.isAic, launch.channels),
      takesFastPaths_(launch.takesFastPaths),
      rewrites_(launch.rewrites),
      crossCore_(context_, launch.signals),
      running_(std::make_unique<Running>(context_, log_, launch, std::move(undefinedOnChip))) {
  if (Reporter::Instance().IsStrict()) running_->redundantFlags.emplace(context_);
}

void CoreChecker::AcquirePolled() {
  if (!polled_) return;
  log_.Acquire(polled_->channel);
  if (polled_->isCached) running_->cache.OnPollAcquired(polled_->channel);
  polled_.reset();
}

CoreChecker::Running& CoreChecker::Settled() {
  AcquirePolled();
  running_->scalars.End();
  running_->definedness.SettleLoad();
  if (running_->registers) running_->registers->OnOtherWork();
  return *running_;
}

// Joins the span to the same operand's last access where they touch.
void CoreChecker::AddAccess(const Span& span, bool writes) {
  if (span.count == 0) return;
  constexpr size_t kMostOperands = 5;
  const Range range{span.firstBit / 8, (span.EndBit() + 7) / 8};
  for (size_t back = 1; back <= std::min(accesses_.size(), kMostOperands); ++back) {
    Access& last = accesses_[accesses_.size() - back];
    if (last.place != span.place || last.writes != writes || range.begin < last.range.begin ||
        range.begin > last.range.end)
      continue;
    last.range.end = std::max(last.range.end, range.end);
    return;
  }
  accesses_.push_back({span.place, range, writes});
}

void CoreChecker::OnInstruction(Site site, const InstructionEvent& instruction) {
  const Footprint& footprint = instruction.TheFootprint();
  Running& checks = Settled();
  rewrites_.End(store_, false);
  accesses_.clear();
  for (const Flow& flow : footprint.flows) {
    for (const Span& source : flow.src) {
      if (source.place != nullptr) AddAccess(source, false);
    }
    if (flow.dst.place != nullptr) AddAccess(flow.dst, true);
  }
  const Actor actor{instruction.work.api, site, instruction.work.pipe, footprint.atomic, true};
  if (takesFastPaths_ && accesses_.size() >= Scatter::kFewest) TakeLoadsAsScatter(actor);
  bool readsSurplus = false;
  for (Access& access : accesses_) {
    checks.queues.OnUse(site, actor.api, *access.place);
    CheckBounds(context_, actor, access);
    if (const Range own = RangeOf(access.place->origin, access.place->bufferBytes);
        access.range.end > own.end && IsRoundedUpRead(actor, access)) {
      // The surplus is followed as undefined data, so it races with nothing.
      access.range.end = own.end;
      readsSurplus = true;
    }
    Range range = access.range;
    if (access.place->space == Space::Local) {
      range = context_.SharedRangeOf(*access.place, range);
    } else {
      fenced_ &= !access.writes;
      checks.cache.OnUncachedAccess(actor, access);
      // A surplus that is read from a neighbour is not a race with that neighbour's writer.
      if (!access.writes) range = range.Within(context_.RegionOf(*access.place).range);
    }
    if (range.Empty()) continue;
    if (context_.core.role.isMixed) log_.SetEpoch(checks.pipes.EpochOf(actor.pipe));
    log_.Add(range, !access.writes ? Logged::Read : footprint.atomic ? Logged::Atomic : Logged::Write, actor);
    if (access.writes && !footprint.atomic && actor.pipe != Pipe::V)
      store_.targets.push_back({range, reinterpret_cast<const std::byte*>(access.range.begin)});
  }
  if (!store_.targets.empty()) rewrites_.Begin(store_);
  checks.pipes.OnAccesses(actor, accesses_);
  checks.definedness.OnInstruction(actor.api, footprint, site, readsSurplus);
  // The other cores of a mixed block may use what this one has loaded.
  if (!context_.core.role.isMixed) log_.unusedLoads.OnInstruction(footprint, accesses_);
}

// A copy from GM has an access for each row. If they are sound, this takes them off the instruction's list.
void CoreChecker::TakeLoadsAsScatter(const Actor& actor) {
  const Place* source = nullptr;
  rows_.clear();
  for (const Access& access : accesses_) {
    if (access.place->space != Space::Global) continue;
    if (access.writes || (source != nullptr && access.place != source)) return;
    source = access.place;
    rows_.push_back(access.range);
  }
  const Range hull = HullOf(rows_);
  if (!Scatter::Suits(rows_, hull) || !context_.RegionOf(*source).range.Holds(hull) || running_->cache.HoldsAny(hull))
    return;
  const auto scatter = std::make_shared<const Scatter>(rows_, hull);
  if (!running_->pipes.TakesWhole(actor, *source, scatter, false)) return;
  if (context_.core.role.isMixed) log_.SetEpoch(running_->pipes.EpochOf(actor.pipe));
  log_.Add(scatter, Logged::Read, actor);
  std::erase_if(accesses_, [&](const Access& access) { return access.place == source; });
}

void CoreChecker::OnScalarAccess(Site site, const Place& given, uint64_t bytes, ScalarUse use) {
  const Range range = RangeOf(given.address, bytes);
  running_->queues.OnUse(site, "a scalar access", given);
  if (threadsRun_) return running_->threads->OnAccess(given, range, use, site, !running_->queues.IsFree(given));

  AcquirePolled();
  const bool isPlain = given.space == Space::Local && (use == ScalarUse::Read || use == ScalarUse::Write);
  if (isPlain && running_->scalars.Take(site, given, range, use == ScalarUse::Write)) {
    lastStored_ = {};
    return log_.unusedLoads.OnLocalAccess(range, use == ScalarUse::Write);
  }
  const Place place = given.origin != nullptr ? given : context_.WithOrigin(given);
  if (place.space == Space::Local) running_->scalars.Flush();
  running_->batch.Flush();
  const bool atomic = use == ScalarUse::Atomic;
  const bool polls =
      atomic || use == ScalarUse::UncachedRead || (use == ScalarUse::Read && running_->cache.IsPoll(range));
  CheckScalarAccess(site, place, range, use);
  if (place.space == Space::Local) return;
  // A word that is written and polled around the cache is a signal between cores.
  if (polls) polled_ = {ScalarCache::ChannelOf(range.begin), use == ScalarUse::Read};
  if (use == ScalarUse::UncachedWrite || (atomic && fenced_)) log_.Release(ScalarCache::ChannelOf(range.begin));
  fenced_ &= use != ScalarUse::Write;
}

void CoreChecker::CheckScalarAccess(Site site, const Place& place, Range range, ScalarUse use) {
  const bool reads = use == ScalarUse::Read || use == ScalarUse::UncachedRead;
  const bool atomic = use == ScalarUse::Atomic;
  const Actor actor{reads ? "a scalar load" : atomic ? "a scalar atomic" : "a scalar store", site, Pipe::S, atomic};
  const Access access{&place, range, !reads};
  CheckBounds(context_, actor, access);
  const bool isInVectorFunction = running_->registers && running_->registers->InVectorFunction();
  if (place.space == Space::Local && isInVectorFunction)
    running_->pipes.OnScalarAccessInVectorFunction(actor, access);
  else
    running_->pipes.OnAccesses(actor, {&access, 1});
  if (reads || atomic) running_->definedness.OnScalarRead(actor, access);
  if (!reads) running_->definedness.OnScalarWrite(access);
  lastStored_ = use == ScalarUse::Write && place.space == Space::Global ? range : Range();
  if (use == ScalarUse::Write && place.space == Space::Global) ++log_.untoldStores;
  if (place.space == Space::Local) {
    if (takesFastPaths_ && !isInVectorFunction) running_->scalars.Extend(actor, access);
    return log_.unusedLoads.OnLocalAccess(range, use == ScalarUse::Write);
  }
  if (use == ScalarUse::Read || use == ScalarUse::Write) return running_->cache.OnScalarAccess(actor, access);
  running_->cache.OnUncachedAccess(actor, access);
  log_.Add(range, reads ? Logged::AtomicRead : Logged::Atomic, actor);
}

void CoreChecker::OnStoredValue(Site, const void* value) {
  // This keeps the cost of a large launch flat. Beyond it, a race between scalar stores stays an error.
  constexpr uint32_t kMostToldStores = 64;
  if (lastStored_.Empty() || threadsRun_ || toldStores_ == kMostToldStores) return;
  ++toldStores_;
  --log_.untoldStores;
  rewrites_.OnScalarStore(std::exchange(lastStored_, {}), value);
}

void CoreChecker::OnBadInputs(Site, const BadInputs& inputs) {
  Definedness& definedness = Settled().definedness;
  for (const BadInputs::Element& element : inputs.elements) {
    const bool isDefined =
        (definedness.DefinedBytes(inputs.place, reinterpret_cast<uintptr_t>(element.address)) & 1) != 0;
    if (isDefined) return context_.Report(inputs.faultOf(element));
  }
}

void CoreChecker::OnDump(Site, const Place& place, std::vector<bool>* isUndefined) {
  Definedness& definedness = Settled().definedness;
  uint64_t defined = 0;
  for (size_t at = 0; at < isUndefined->size(); ++at, defined >>= 1) {
    if (at % 64 == 0) defined = definedness.DefinedBytes(place, reinterpret_cast<uintptr_t>(place.address + at));
    (*isUndefined)[at] = (defined & 1) == 0;
  }
}

void CoreChecker::OnRegisterCode(const RegisterTape& tape) {
  Running& checks = *running_;
  checks.scalars.End();
  checks.definedness.SettleLoad();
  log_.unusedLoads.OnUnknownUse();
  if (!checks.registers) checks.registers.emplace(context_, checks.queues, checks.batch, checks.definedness);
  if (!tape.IsWholeFunction()) return checks.registers->Check(tape);
  if (takesFastPaths_)
    return KnownFunctions(context_, checks.queues, checks.batch, checks.definedness).Check(tape, *checks.registers);
  checks.registers->OnOtherWork();
  checks.registers->Check(tape);
  checks.batch.Flush();
}

void CoreChecker::OnThreadsStart(Site, uint32_t count) {
  Running& checks = Settled();
  fenced_ = false;
  threadsRun_ = true;
  log_.unusedLoads.OnUnknownUse();
  checks.threads.emplace(context_, checks.batch, checks.definedness, log_, count, takesFastPaths_);
}

void CoreChecker::OnThreadsPause(Site) {
  threadsRun_ = false;
  running_->threads->OnPause();
}

void CoreChecker::OnThreadsEnd(Site) {
  threadsRun_ = false;
  running_->threads->OnEnd();
  running_->threads.reset();
}

void CoreChecker::OnFlag(Site site, const FlagEvent& flag) {
  running_->flags.OnFlag(site, flag);
  if (running_->redundantFlags) running_->redundantFlags->OnFlag(site, flag, Settled().pipes.Progress());
  if (flag.action == FlagEvent::Action::Set) Settled().pipes.OnSetFlag(flag.kind, flag.slot);
  if (flag.action == FlagEvent::Action::Wait) Settled().pipes.OnWaitFlag(flag.kind, flag.slot);
}

void CoreChecker::OnPipeBarrier(Site, Pipe pipe, Origin) {
  Settled().pipes.OnPipeBarrier(pipe);
  fenced_ |= pipe == Pipe::All;
}

void CoreChecker::OnGlobalBarrier(Site) {
  Settled().pipes.OnGlobalBarrier();
  fenced_ = true;
}

void CoreChecker::OnRelease(Site, Pipe pipe, uint64_t channel) {
  crossCore_.OnRelease(channel);
  if (pipe == Pipe::All) return log_.Release(channel);
  const PipeRaces::Clock& complete = Settled().pipes.KnownTo(pipe);
  running_->announced.push_back({log_.ReleaseUpTo(channel, complete), channel, complete});
}

void CoreChecker::OnAcquire(Site, uint64_t channel) {
  // Past this, signals that are never answered would make each wait slow.
  constexpr size_t kMostAnnounced = 64;
  crossCore_.OnAcquire(channel);
  log_.Acquire(channel);
  auto& announced = Settled().announced;
  std::erase_if(announced, [&](const Announced& one) {
    const bool isAnswered = one.channel == channel || one.cut <= log_.Echo();
    if (isAnswered) running_->pipes.OnKnownComplete(one.complete);
    return isAnswered;
  });
  if (announced.size() > kMostAnnounced) announced.erase(announced.begin(), announced.end() - kMostAnnounced);
}

void CoreChecker::OnCacheFlush(Site, const void* lineOrNull) {
  Settled().cache.Flush(lineOrNull);
  fenced_ = true;
}

void CoreChecker::OnBufferClaimed(Site site, const Place& buffer) {
  context_.NoteBuffer(buffer, site);
  Settled().definedness.OnBufferClaimed(buffer, site);
}

void CoreChecker::OnEnd(bool returned) {
  rewrites_.End(store_, false);
  if (returned) {
    running_->queues.RequireEmptyQueues();
    running_->flags.OnReturn();
    if (running_->redundantFlags) running_->redundantFlags->OnReturn();
  }
  // A fault may have ended the core within a vector function.
  if (running_->threads) OnThreadsEnd(nullptr);
  running_->batch.Flush();
  // The compiler ends every kernel with a flush.
  OnCacheFlush(nullptr, nullptr);
  log_.OnEnd();
  if (!returned) log_.unusedLoads.OnUnknownUse();
  log_.unusedLoads.OnEnd();
  running_.reset();
  accesses_ = {};
  rows_ = {};
}

}  // namespace asctwin
