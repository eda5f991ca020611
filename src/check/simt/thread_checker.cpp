#include "check/simt/thread_checker.h"

#include <fmt/format.h>

#include <utility>

#include "check/memory/bounds.h"

namespace asctwin {
namespace {

using AccessKind = LoggedAccess::Kind;

constexpr uint64_t kThreadLineBytes = 64;
// Past either, older accesses are forgotten.
constexpr size_t kMostLines = 1 << 19;
constexpr size_t kMostRecords = 1 << 22;

AccessKind KindOf(ScalarUse use) {
  switch (use) {
    case ScalarUse::Write: return AccessKind::Write;
    case ScalarUse::UncachedRead: return AccessKind::AtomicRead;
    case ScalarUse::UncachedWrite: return AccessKind::Volatile;
    case ScalarUse::Atomic: return AccessKind::Atomic;
    default: return AccessKind::Read;
  }
}

const char* NameOf(AccessKind kind) {
  return kind == AccessKind::Atomic   ? "a thread's atomic"
         : LoggedAccess::Writes(kind) ? "a thread's store"
                                      : "a thread's load";
}

Actor ActorOf(AccessKind kind, Site site) { return {NameOf(kind), site, Pipe::V, kind == AccessKind::Atomic}; }

size_t Hashed(uint64_t key) { return key * 0x9E3779B97F4A7C15 >> 32; }

}  // namespace

ThreadChecker::ThreadChecker(CoreContext& context, AccessBatch& batch, Definedness& definedness, CoreLog& log,
                             uint32_t count)
    : context_(context),
      batch_(batch),
      definedness_(definedness),
      log_(log),
      lines_(256),
      records_(1),
      threads_(count),
      warps_((count + kWarpSize - 1) / kWarpSize) {}

AccessBatch::Series& ThreadChecker::SeriesFor(AccessBatch& batch, const Place& place, ScalarUse use, Site site) {
  return batch.SeriesOf(ActorOf(KindOf(use), site), place, KindOf(use), true);
}

ThreadChecker::Line& ThreadChecker::LineAt(uint64_t address) {
  // Neighbouring lines stay neighbours.
  const auto slotOf = [](std::vector<Line>& lines, uint64_t wanted) -> Line& {
    size_t slot = Hashed(wanted / (8 * kThreadLineBytes)) * 8 + wanted / kThreadLineBytes % 8;
    while (lines[slot &= lines.size() - 1].address != wanted && lines[slot].address != 0) ++slot;
    return lines[slot];
  };
  if (Line& line = slotOf(lines_, address); line.address != 0) return line;
  if (lineCount_ == kMostLines) {
    std::fill(lines_.begin(), lines_.end(), Line{});
    lineCount_ = 0;
    ForgetRecordsAtLimit();
  }
  if (++lineCount_ > lines_.size() / 2) {
    for (const Line& line : std::exchange(lines_, std::vector<Line>(4 * lines_.size()))) {
      if (line.address != 0) slotOf(lines_, line.address) = line;
    }
  }
  return slotOf(lines_, address) = {address};
}

void ThreadChecker::ForgetRecordsAtLimit() {
  Reporter::Instance().NoteLimit(
      "a block's threads touched more than 32 MiB, or made more than 4M accesses, so races between accesses that lie "
      "far apart may have been missed");
  ForgetRecords();
}

void ThreadChecker::ForgetRecords() {
  ++barriers_;
  records_.resize(1);
}

AccessBatch::Series* ThreadChecker::SeriesOf(const Place& given, Range range, AccessKind kind, Site site) {
  Known& known = known_[Hashed(reinterpret_cast<uintptr_t>(site) + static_cast<int>(kind)) % known_.size()];
  if (known.buffer.Holds(range) && known.series->actor.site == site && known.series->kind == kind &&
      (given.origin == nullptr || given.origin == known.series->place.origin))
    return known.series;

  const Place place = given.origin != nullptr ? given : context_.WithOrigin(given);
  const Actor actor = ActorOf(kind, site);
  if (!CheckBounds(context_, actor, {&place, range, LoggedAccess::Writes(kind)})) return nullptr;
  known = {&batch_.SeriesOf(actor, place, kind, true), context_.BoundsOf(place)};
  return known.series;
}

bool ThreadChecker::IsBefore(uint32_t earlier, uint32_t time, uint32_t thread) const {
  const Warp& warp = warps_[earlier / kWarpSize];
  const bool warpKnows = warp.met > time;
  if (earlier == thread || (warpKnows && earlier / kWarpSize == thread / kWarpSize)) return true;
  const bool released = threads_[earlier].released > time || (warpKnows && warp.released > time);
  return released && threads_[thread].acquired > time;
}

void ThreadChecker::ReportRace(const ThreadAccess& access, const AccessBatch::Series& other, uint32_t otherThread) {
  const AccessBatch::Series& series = *access.series;
  const char* otherVerb = LoggedAccess::VerbOf(other.kind);
  context_.Report({FaultKind::CoreRace,
                   series.actor.site,
                   fmt::format("thread {} {} {}, which thread {} of the same block {} with nothing to order them",
                               access.thread, LoggedAccess::VerbOf(series.kind),
                               context_.Describe(series.place, access.range), otherThread, otherVerb),
                   {{other.actor.site, fmt::format("thread {} {} them here", otherThread, otherVerb)}},
                   LoggedAccess::Writes(series.kind) && LoggedAccess::Writes(other.kind)
                       ? "give each thread bytes of its own, use an atomic, or put asc_syncthreads() between them"
                       : "put asc_syncthreads() between them, or a fence and an atomic or volatile flag"});
}

void ThreadChecker::CheckDefined(const ThreadAccess& access, Line& line, uint64_t bytes) {
  const Place& place = access.series->place;
  line.defined |= definedness_.DefinedBytes(place, line.address);
  if ((line.defined & bytes) != 0) return;
  // The store may have been forgotten here, and still be in the batch.
  batch_.Flush();
  definedness_.OnScalarRead(access.series->actor, {&place, access.range, false});
}

bool ThreadChecker::CheckRaces(const ThreadAccess& access, const Line& line, uint64_t bytes) {
  const AccessKind kind = access.series->kind;
  uint64_t rivals = 0;
  for (size_t other = 0; other < kKinds; ++other) {
    if (LoggedAccess::Conflict(static_cast<AccessKind>(other), kind)) rivals |= line.touched[other] & bytes;
  }
  if (rivals == 0 && (line.touched[static_cast<size_t>(kind)] & bytes) != bytes) return true;

  // Two accesses like this one are witnesses enough, since whoever comes later differs from one of them.
  int witnesses = 0;
  for (uint32_t at = line.newest; at != 0 && (rivals != 0 || witnesses < 2); at = records_[at].older) {
    const Record& record = records_[at];
    const uint64_t shared = record.bytes & bytes;
    if (shared == 0) continue;
    const uint32_t first = record.ThreadAt(std::countr_zero(shared));
    const uint32_t other = first != access.thread ? first : record.ThreadAt(63 - std::countl_zero(shared));
    const bool conflicts = LoggedAccess::Conflict(record.series->kind, kind);
    if (conflicts && !IsBefore(other, record.time, access.thread)) {
      ReportRace(access, *record.series, other);
      break;
    }
    if (shared != bytes) continue;
    if (record.series->kind == kind)
      witnesses += other == access.thread && record.time == time_ ? 2 : conflicts ? 0 : 1;
    // All that is older has been compared with that store.
    if (record.series->kind == AccessKind::Write) break;
  }
  return witnesses < 2;
}

bool ThreadChecker::Record::Extend(uint64_t more, uint32_t by) {
  const int size = std::popcount(more);
  const int end = 64 - std::countl_zero(bytes);
  if (std::countr_zero(more) != end) return false;
  if (bytesEach == 0 && by == thread + 1U && std::popcount(bytes) == size) bytesEach = size;
  if (by != ThreadAt(end) || (bytesEach != 0 && bytesEach != size)) return false;
  bytes |= more;
  return true;
}

void ThreadChecker::CheckLine(const ThreadAccess& access, Range range) {
  const AccessKind kind = access.series->kind;
  const uint64_t address = range.begin / kThreadLineBytes * kThreadLineBytes;
  const uint64_t bytes = ~0ULL >> (kThreadLineBytes - range.Size()) << (range.begin - address);
  if (records_.size() == kMostRecords) ForgetRecordsAtLimit();
  Line& line = LineAt(address);
  if (line.barriers != barriers_) line = {address, line.defined, barriers_};

  if (kind != AccessKind::Write && kind != AccessKind::Volatile && (line.defined & bytes) == 0)
    CheckDefined(access, line, bytes);
  if (LoggedAccess::Writes(kind)) line.defined |= bytes;
  uint64_t& touched = line.touched[static_cast<size_t>(kind)];
  const bool isWitness = CheckRaces(access, line, bytes);
  touched |= bytes;

  Record& newest = records_[line.newest];
  if (!isWitness || (newest.series == access.series && newest.time == time_ && newest.Extend(bytes, access.thread)))
    return;
  records_.push_back({bytes, access.series, line.newest, time_, static_cast<uint16_t>(access.thread)});
  line.newest = records_.size() - 1;
}

void ThreadChecker::PassFlag(const ThreadAccess& access) {
  const AccessKind kind = access.series->kind;
  Thread& thread = threads_[access.thread];
  const uint64_t channel = ScalarCache::ChannelOf(access.range.begin);
  const bool global = access.series->place.space == Space::Global;
  if (kind != AccessKind::Volatile) {
    if (const auto flag = flags_.find(channel); flag != flags_.end())
      thread.acquired = std::max(thread.acquired, flag->second);
    if (global) lastPolled_ = channel;
  }
  if (kind == AccessKind::AtomicRead || thread.fenced == 0) return;
  thread.released = thread.fenced;
  uint32_t& byWarp = warps_[access.thread / kWarpSize].released;
  byWarp = std::max(byWarp, thread.fenced);
  flags_[channel] = time_;
  if (global && thread.cut) log_.Release(channel, *thread.cut);
}

void ThreadChecker::Check(const ThreadAccess& access) {
  if (access.series->kind != AccessKind::Read && access.series->kind != AccessKind::Write) PassFlag(access);
  for (uint64_t begin = access.range.begin, end = 0; begin < access.range.end; begin = end) {
    end = std::min(access.range.end, begin / kThreadLineBytes * kThreadLineBytes + kThreadLineBytes);
    CheckLine(access, {begin, end});
  }
  batch_.Add(*access.series, access.range);
}

void ThreadChecker::Settle() {
  if (lastPolled_ && log_.HasNews(*lastPolled_)) {
    batch_.Flush();
    log_.AcquireFlag(*lastPolled_);
  }
  lastPolled_.reset();
  if (lastLoad_) Check(*lastLoad_);
  lastLoad_.reset();
}

void ThreadChecker::OnAccess(const Place& place, Range range, ScalarUse use, Site site, uint32_t thread) {
  const AccessKind kind = KindOf(use);
  const ThreadAccess access{SeriesOf(place, range, kind, site), range, thread};
  if (kind == AccessKind::Atomic && lastLoad_ && lastLoad_->thread == access.thread && range.Holds(lastLoad_->range))
    lastLoad_.reset();
  Settle();
  if (access.series == nullptr) return;
  if (kind == AccessKind::Read)
    lastLoad_ = access;
  else
    Check(access);
}

void ThreadChecker::OnBarrier() {
  Settle();
  ForgetRecords();
  // One thread may now set the flag for what the others have fenced.
  const Thread latest = *std::max_element(threads_.begin(), threads_.end(),
                                          [](const Thread& a, const Thread& b) { return a.cut < b.cut; });
  if (latest.cut) std::fill(threads_.begin(), threads_.end(), latest);
}

void ThreadChecker::OnWarpMeeting(uint32_t warp) {
  Settle();
  warps_[warp].met = ++time_;
  const auto lanes = std::span(threads_).subspan(size_t{warp} * kWarpSize);
  Thread known;
  for (const Thread& lane : lanes.first(std::min<size_t>(lanes.size(), kWarpSize))) {
    known = {std::max(known.fenced, lane.fenced), 0, std::max(known.acquired, lane.acquired),
             std::max(known.cut, lane.cut)};
  }
  for (Thread& lane : lanes.first(std::min<size_t>(lanes.size(), kWarpSize)))
    lane = {known.fenced, lane.released, known.acquired, known.cut};
}

void ThreadChecker::OnFence(bool acrossBlocks) {
  Settle();
  Thread& thread = threads_[ThreadRank()];
  thread.fenced = ++time_;
  if (!acrossBlocks) return;
  batch_.Flush();
  thread.cut = log_.Cut();
}

void ThreadChecker::OnPause() {
  Settle();
  batch_.Flush();
}

}  // namespace asctwin
