#include "check/order/core_races.h"

#include <fmt/format.h>

#include <utility>

namespace asctwin {
namespace {

using AccessKind = LoggedAccess::Kind;

bool Holds(const CoreView& view, const Promise* promise) {
  return std::ranges::find(view.promises, promise) != view.promises.end();
}

void Learn(CoreView& view, const CoreView& from) {
  for (const Promise* promise : from.promises) {
    if (!Holds(view, promise)) view.promises.push_back(promise);
  }
  view.releases.resize(std::max(view.releases.size(), from.releases.size()));
  for (size_t core = 0; core < from.releases.size(); ++core)
    view.releases[core] = std::max(view.releases[core], from.releases[core]);
  view.depth = std::max(view.depth, from.depth);
}

bool IsBefore(const LoggedAccess& first, const LoggedAccess& second) {
  const std::vector<uint32_t>& known = second.after->releases;
  return static_cast<size_t>(first.core) < known.size() && known[first.core] >= first.before;
}

// Null unless the run shows that the order of the two makes no difference.
const char* WhyHarmless(const LoggedAccess& a, const LoggedAccess& b, Range range, const Rewrites& rewrites) {
  const auto isKnownStore = [](const LoggedAccess& access) {
    return access.kind == AccessKind::Write && !access.byThread && (!access.cached || access.log->untoldStores == 0);
  };
  if (a.Writes() && b.Writes())
    return isKnownStore(a) && isKnownStore(b) && rewrites.HadOneValue(range) ? "both store the same values" : nullptr;
  const LoggedAccess& read = a.Writes() ? b : a;
  const bool isCopy = read.kind == AccessKind::Read && !read.cached && !read.byThread;
  return isCopy && read.log->unusedLoads.NeverUses(range) ? "what is read is never used" : nullptr;
}

Fault Explain(const LoggedAccess& first, const LoggedAccess& second, Range range, const Regions& regions,
              const Rewrites& rewrites) {
  const auto verb = [](const LoggedAccess& access) { return LoggedAccess::VerbOf(access.kind); };
  const bool lostUpdate = first.kind == AccessKind::WriteBack || second.kind == AccessKind::WriteBack;
  // The line's owner is the subject of a lost update.
  const LoggedAccess& subject = first.kind == AccessKind::WriteBack ? first : second;
  const LoggedAccess& other = &subject == &first ? second : first;
  Fault fault{FaultKind::CoreRace,
              subject.site,
              "",
              {{other.site, fmt::format("core {} {} them here", other.core, verb(other))}}};
  fault.core = subject.core;
  if (lostUpdate) {
    fault.message = fmt::format(
        "a scalar store on core {} writes back its whole 64-byte cache line, and so can undo core {}'s write to {}",
        subject.core, other.core, regions.Describe(range));
    fault.remedy = "give each core cache lines of its own, or write from the UB with DataCopyPad";
    return fault;
  }
  fault.message = fmt::format("{} on core {} {} {}, which {} on core {} {} with nothing to order them", subject.api,
                              subject.core, verb(subject), regions.Describe(range), other.api, other.core, verb(other));
  if (const char* why = WhyHarmless(first, second, range, rewrites)) {
    fault.severity = Severity::Warning;
    fault.message += fmt::format("; in this run {}", why);
  }
  fault.remedy = first.Writes() && second.Writes() ? "give each core bytes of its own, or order the cores with SyncAll"
                                                   : "put SyncAll() between them";
  if (first.onCube != second.onCube || range.begin >= SharedAddresses::kFirst) {
    fault.remedy =
        "after the earlier one, call CrossCoreSetFlag with the pipe that it runs on; before the later, "
        "CrossCoreWaitFlag";
  } else if (first.byThread && second.byThread) {
    fault.remedy =
        first.Writes() && second.Writes()
            ? "give each block bytes of its own, or use an atomic"
            : "call asc_threadfence() after the write, and then set an atomic or volatile flag for the reader";
  } else if (first.cached || second.cached) {
    fault.remedy +=
        "; scalar accesses go through a cache, so also call DataCacheCleanAndInvalid after a store and before a "
        "repeated load";
  }
  return fault;
}

// The accesses to some bytes that later ones must be compared with.
struct Witnesses {
  std::vector<const LoggedAccess*> accesses;
  std::set<AccessKind> forgotten;
  bool operator==(const Witnesses&) const = default;

  void Add(const LoggedAccess* access) {
    // More than one of each kind for every physical core adds little, and would make many blocks cost quadratic time.
    constexpr size_t kMost = 160;
    std::erase_if(accesses, [&](const LoggedAccess* known) {
      if (known->core == access->core) return known->before <= access->before && known->kind == access->kind;
      // What conflicts with the older access now conflicts with this write, or comes after it.
      return access->kind == AccessKind::Write && !access->cached && known->kind != AccessKind::WriteBack &&
             IsBefore(*known, *access);
    });
    if (accesses.size() < kMost)
      accesses.push_back(access);
    else
      forgotten.insert(access->kind);
  }

  bool MayHaveForgottenARaceWith(const LoggedAccess& access) const {
    return std::ranges::any_of(forgotten, [&](AccessKind kind) { return LoggedAccess::Conflict(kind, access.kind); });
  }
};

// Sorting is quicker than a map, and shows which stretches of overlapping accesses are one core's alone, or only read.
void DropPrivate(std::vector<const LoggedAccess*>& accesses) {
  struct Extent {
    Range range;
    uint32_t index;
    int core : 31;
    bool writes : 1;
  };
  std::vector<Extent> extents;
  extents.reserve(accesses.size());
  for (const LoggedAccess* access : accesses)
    extents.push_back({access->range, static_cast<uint32_t>(extents.size()), access->core, access->Writes()});
  std::stable_sort(extents.begin(), extents.end(),
                   [](const Extent& a, const Extent& b) { return a.range.begin < b.range.begin; });
  for (auto first = extents.begin(), next = first; first != extents.end(); first = next) {
    bool isShared = false;
    bool isWritten = false;
    uint64_t end = 0;
    do {
      end = std::max(end, next->range.end);
      isShared |= next->core != first->core;
      isWritten |= next->writes;
    } while (++next != extents.end() && next->range.begin < end);
    for (auto one = first; one != next && !(isShared && isWritten); ++one) accesses[one->index] = nullptr;
  }
  std::erase(accesses, nullptr);
}

// Of the rest, most reads are of what only their own core writes.
void DropUnshared(std::vector<const LoggedAccess*>& accesses) {
  constexpr int kSeveral = -1;
  struct Writer {
    std::optional<int> core;
    bool operator==(const Writer&) const = default;
  };
  IntervalMap<Writer> writers;
  for (const LoggedAccess* access : accesses) {
    if (access->Writes())
      writers.Update(access->range, [&](Writer& writer) {
        writer.core = writer.core.value_or(access->core) == access->core ? access->core : kSeveral;
      });
  }
  std::erase_if(accesses, [&](const LoggedAccess* access) {
    bool shared = access->Writes();
    if (!shared)
      writers.ForEach(access->range, [&](Range, const Writer& writer) { shared |= writer.core != access->core; });
    return !shared;
  });
}

}  // namespace

bool Race(const LoggedAccess& a, const LoggedAccess& b) {
  return a.core != b.core && LoggedAccess::Conflict(a.kind, b.kind) && !IsBefore(a, b) && !IsBefore(b, a);
}

void CoreView::Redeem() {
  // What a promise released may hold further ones, which makes the list grow.
  for (size_t done = 0; done < promises.size();) {
    if (const auto& released = promises[done++]->released) Learn(*this, *released);
  }
  std::erase_if(promises, [](const Promise* promise) { return promise->released.has_value(); });
}

void Channels::Release(uint64_t channel, const CoreView& view) {
  const std::lock_guard lock(mutex_);
  used_ = true;
  CoreView& released = released_[channel];
  Learn(released, view);
  released.Redeem();
}

bool Channels::HasNews(uint64_t channel, const CoreView& view, int core) {
  if (!used_) return false;
  const std::lock_guard lock(mutex_);
  for (auto [line, end] = dirty_.equal_range(channel); line != end; ++line) {
    if (line->second.core != core && !Holds(view, line->second.promise)) return true;
  }
  const auto found = released_.find(channel);
  if (found == released_.end()) return false;
  CoreView& released = found->second;
  released.Redeem();
  for (size_t other = 0; other < released.releases.size(); ++other) {
    const uint32_t known = other < view.releases.size() ? view.releases[other] : 0;
    if (released.releases[other] > known && other != static_cast<size_t>(core)) return true;
  }
  return std::ranges::any_of(released.promises, [&](const Promise* promise) { return !Holds(view, promise); });
}

void Channels::Acquire(uint64_t channel, CoreView& view, int core) {
  const std::lock_guard lock(mutex_);
  Learn(view, released_[channel]);
  for (auto [line, end] = dirty_.equal_range(channel); line != end; ++line) {
    auto& [writer, promise] = line->second;
    if (writer == core || Holds(view, promise)) continue;
    if (promise == nullptr) promise = &promises_.emplace_back();
    view.promises.push_back(promise);
  }
  view.Redeem();
  ++view.depth;
}

void Channels::OpenPromise(uint64_t channel, int core) {
  const std::lock_guard lock(mutex_);
  used_ = true;
  dirty_.emplace(channel, DirtyLine{core});
}

void Channels::SettlePromise(uint64_t channel, int core, CoreView released) {
  const std::lock_guard lock(mutex_);
  const auto [first, end] = dirty_.equal_range(channel);
  const auto line = std::find_if(first, end, [&](const auto& entry) { return entry.second.core == core; });
  ++released.depth;
  if (Promise* promise = line->second.promise) promise->released = std::move(released);
  dirty_.erase(line);
}

void CoreLog::Add(Range range, LoggedAccess::Kind kind, const Actor& actor, const CoreView* since) {
  const LoggedAccess access{range,
                            kind,
                            since != nullptr,
                            actor.pipe == Pipe::V,
                            isCube_,
                            core_,
                            since != nullptr ? since : Now(),
                            nextRelease_,
                            actor.site,
                            actor.api,
                            this};
  addedSinceCut_ = true;
  // A loop's turns mostly continue each other, and make one entry.
  const UnderWay entry{accesses_.size(), IndexOf(actor.pipe), std::exchange(epoch_, 0)};
  const auto [latest, isFirst] = latest_.try_emplace({actor.site, kind}, entry);
  if (!isFirst) {
    LoggedAccess& last = accesses_[latest->second.access];
    if (last.after == access.after && last.before == access.before && latest->second.epoch == entry.epoch &&
        range.begin <= last.range.end && last.range.begin <= range.end) {
      last.range = {std::min(last.range.begin, range.begin), std::max(last.range.end, range.end)};
      return;
    }
    latest->second = entry;
  }
  if (entry.epoch != 0) underWay_.push_back(entry);
  accesses_.push_back(access);
}

void CoreLog::Add(std::shared_ptr<const Scatter> scatter, LoggedAccess::Kind kind, const Actor& actor) {
  latest_.erase({actor.site, kind});
  Add(scatter->Hull(), kind, actor);
  latest_.erase({actor.site, kind});
  accesses_.back().scatter = std::move(scatter);
}

uint32_t CoreLog::Cut() {
  underWay_.clear();
  return std::exchange(addedSinceCut_, false) ? nextRelease_++ : nextRelease_ - 1;
}

uint32_t CoreLog::ReleaseUpTo(uint64_t channel, std::span<const uint32_t> complete) {
  // Past this, a pipe that nothing waits for would make each release slow.
  constexpr size_t kMostUnderWay = 16384;
  std::vector<UnderWay> left = std::exchange(underWay_, {});
  std::erase_if(left, [&](const UnderWay& one) { return one.epoch <= complete[one.pipe]; });
  // Each is a cut of its own, so that Echo tells them apart.
  addedSinceCut_ = true;
  const uint32_t cut = Cut();
  Release(channel, cut);
  if (left.size() > kMostUnderWay) {
    Reporter::Instance().NoteLimit(
        "a core had more than 16,384 unfinished accesses at a cross-core flag, so the flag was taken to cover them");
    return cut;
  }
  if (left.empty()) return cut;
  for (const UnderWay& one : left) accesses_[one.access].before = nextRelease_;
  underWay_ = std::move(left);
  addedSinceCut_ = true;
  return cut;
}

CoreView CoreLog::ViewAt(uint32_t cut) const {
  CoreView view = *Now();
  view.releases.resize(std::max<size_t>(view.releases.size(), core_ + 1));
  view.releases[core_] = cut;
  return view;
}

void CoreLog::Release(uint64_t channel, uint32_t cut) { channels_.Release(channel, ViewAt(cut)); }

void CoreLog::OnLineWrittenBack(uint64_t channel, bool signals) {
  if (signals) Release(channel);
  channels_.SettlePromise(channel, core_, signals ? ViewAt(Cut()) : CoreView());
}

void CoreLog::Acquire(uint64_t channel) {
  if (HasNews(channel)) channels_.Acquire(channel, views_.emplace_back(*Now()), core_);
}

void CoreLog::AcquireFlag(uint64_t channel) {
  constexpr size_t kMostNumbers = 16384;
  if (views_.size() * Now()->releases.size() < kMostNumbers) return Acquire(channel);
  if (!HasNews(channel)) return;
  Reporter::Instance().NoteLimit(
      "threads read the flags of so many other blocks that some earlier accesses were taken to follow those flags");
  channels_.Acquire(channel, views_.back(), core_);
}

// Most blocks that count themselves in at a flag do nothing more, and need not keep what they learned there.
void CoreLog::OnEnd() {
  if (std::none_of(accesses_.begin(), accesses_.end(),
                   [&](const LoggedAccess& access) { return access.after == Now(); }))
    views_.back() = {};
}

void CoreLog::RedeemPromises() {
  for (CoreView& view : views_) view.Redeem();
}

void FindCoreRaces(std::vector<const LoggedAccess*> accesses, const Regions& regions, const Rewrites& rewrites,
                   FaultList& faults) {
  DropPrivate(accesses);
  DropUnshared(accesses);
  // In this order, nothing comes after an access that it happens before.
  std::stable_sort(accesses.begin(), accesses.end(),
                   [](const LoggedAccess* a, const LoggedAccess* b) { return a->after->depth < b->after->depth; });
  IntervalMap<Witnesses> witnesses;
  for (const LoggedAccess* access : accesses) {
    witnesses.ForEach(access->range, [&](Range range, const Witnesses& earlier) {
      // A harmless race must not hide another.
      const auto races = [&](const LoggedAccess* known) { return Race(*known, *access); };
      const auto first = std::ranges::find_if(earlier.accesses, races);
      auto other = std::find_if(first, earlier.accesses.end(), [&](const LoggedAccess* known) {
        return races(known) && WhyHarmless(*known, *access, range, rewrites) == nullptr;
      });
      if (other == earlier.accesses.end()) other = first;
      if (other != earlier.accesses.end()) {
        faults.Add(Explain(**other, *access, range, regions, rewrites));
      } else if (earlier.MayHaveForgottenARaceWith(*access)) {
        Reporter::Instance().NoteLimit(
            "more than 160 cores accessed the same bytes, so later accesses were compared with only the first 160");
      }
    });
    witnesses.Update(access->range, [&](Witnesses& known) { known.Add(access); });
  }
}

}  // namespace asctwin
