#include "check/core_checker.h"

#include <cstring>

#include "check/bounds.h"
#include "device/core.h"

namespace asctwin {
namespace {

using Logged = LoggedAccess::Kind;

uint64_t BitsAt(Range range) {
  uint64_t bits = 0;
  std::memcpy(&bits, reinterpret_cast<const void*>(range.begin), std::min(range.Size(), sizeof bits));
  return bits;
}

}  // namespace

CoreChecker::CoreChecker(const Core& core, const Regions& regions, Channels& channels, bool autoSync)
    : core_(core),
      context_(core, regions),
      log_(context_.index, channels),
      running_(new Running{{context_, autoSync}, Definedness(context_), {context_, log_}}) {}

CoreChecker::Running& CoreChecker::Settled() {
  if (!unsettled_) return *running_;
  const Unsettled access = *std::exchange(unsettled_, std::nullopt);
  if (access.use == ScalarUse::UncachedRead) {
    log_.Acquire(ScalarCache::ChannelOf(access.range.begin));
  } else {
    // Undefined memory may have held the stored value by chance, so a reference to it is taken for a store.
    const bool inside = access.place.space == Space::Local || context_.RegionOf(access.place).range.Holds(access.range);
    const bool stored = BitsAt(access.range) != access.oldBits ||
                        (inside && running_->definedness.IsUndefined(access.place, access.range));
    CheckScalarAccess(access.place, access.range, stored ? ScalarUse::Write : ScalarUse::Read, access.site);
  }
  return *running_;
}

// Joins the span to the same operand's last access where they touch.
void CoreChecker::AddAccess(const Span& span, bool writes) {
  if (span.place == nullptr || span.count == 0) return;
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

void CoreChecker::OnInstruction(const Footprint& footprint) {
  Running& checks = Settled();
  accesses_.clear();
  for (const Flow& flow : footprint.flows) {
    for (const Span& source : flow.src) AddAccess(source, false);
    AddAccess(flow.dst, true);
  }
  const Actor actor{footprint.api, core_.site, footprint.pipe, footprint.atomic};
  for (const Access& access : accesses_) {
    CheckBounds(context_, actor, access);
    if (access.place->space == Space::Local) continue;
    checks.cache.OnUncachedAccess(actor, access);
    // A surplus that is read from a neighbour is not a race with that neighbour's writer.
    const Range range = access.writes ? access.range : access.range.Within(context_.RegionOf(*access.place).range);
    if (!range.Empty())
      log_.Add(range, !access.writes ? Logged::Read : footprint.atomic ? Logged::Atomic : Logged::Write, actor);
  }
  checks.pipes.OnAccesses(actor, accesses_);
  checks.definedness.OnInstruction(footprint, core_.site);
}

void CoreChecker::OnScalarAccess(const Place& place, uint32_t bytes, ScalarUse use) {
  Settled();
  const Range range = RangeOf(place.address, bytes);
  const bool polls = use == ScalarUse::UncachedRead || (use == ScalarUse::Read && running_->cache.IsPoll(range));
  if (use != ScalarUse::ReadOrWrite) CheckScalarAccess(place, range, use, core_.site);
  if (use == ScalarUse::ReadOrWrite || polls)
    unsettled_ = {place, range, polls ? ScalarUse::UncachedRead : use, core_.site, BitsAt(range)};
  // A word that is written and polled around the cache is a signal between cores.
  if (use == ScalarUse::UncachedWrite) log_.Release(ScalarCache::ChannelOf(range.begin));
}

void CoreChecker::CheckScalarAccess(const Place& place, Range range, ScalarUse use, Site site) {
  const bool reads = use == ScalarUse::Read || use == ScalarUse::UncachedRead;
  const bool atomic = use == ScalarUse::Atomic;
  const Actor actor{reads ? "a scalar load" : atomic ? "a scalar atomic" : "a scalar store", site, Pipe::S, atomic};
  const Access access{&place, range, !reads};
  CheckBounds(context_, actor, access);
  running_->pipes.OnAccesses(actor, {&access, 1});
  if (reads || atomic) running_->definedness.OnScalarRead(actor, access);
  if (!reads) running_->definedness.Define(place, range);
  if (place.space == Space::Local) return;
  if (use == ScalarUse::Read || use == ScalarUse::Write) return running_->cache.OnScalarAccess(actor, access);
  running_->cache.OnUncachedAccess(actor, access);
  log_.Add(range, reads ? Logged::AtomicRead : Logged::Atomic, actor);
}

// What goes through the pointer cannot be seen, so the buffer gets the benefit of the doubt.
void CoreChecker::OnRawPointer(const Place& place) {
  Settled().definedness.Define(place, RangeOf(place.origin, place.bufferBytes));
}

void CoreChecker::OnCacheFlush(const void* lineOrNull) { Settled().cache.Flush(lineOrNull); }

void CoreChecker::OnBufferClaimed(const Place& buffer) {
  context_.NoteBuffer(buffer, core_.site);
  Settled().definedness.OnBufferClaimed(buffer, core_.site);
}

void CoreChecker::OnEnd() {
  // The compiler ends every kernel with a flush.
  OnCacheFlush(nullptr);
  running_.reset();
  accesses_ = {};
}

}  // namespace asctwin
