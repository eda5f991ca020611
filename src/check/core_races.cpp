#include "check/core_races.h"

#include <fmt/core.h>

namespace asctwin {
namespace {

using Kind = LoggedAccess::Kind;

bool Learn(CoreView& view, const CoreView& from) {
  view.releases.resize(std::max(view.releases.size(), from.releases.size()));
  bool learned = false;
  for (size_t core = 0; core < from.releases.size(); ++core) {
    learned |= from.releases[core] > view.releases[core];
    view.releases[core] = std::max(view.releases[core], from.releases[core]);
  }
  view.depth = std::max(view.depth, from.depth);
  return learned;
}

bool IsAtomic(const LoggedAccess& access) { return access.kind == Kind::Atomic || access.kind == Kind::AtomicRead; }

bool Conflict(const LoggedAccess& a, const LoggedAccess& b) {
  if (a.core == b.core || (IsAtomic(a) && IsAtomic(b))) return false;
  if ((a.kind == Kind::Signal && b.kind == Kind::AtomicRead) || (b.kind == Kind::Signal && a.kind == Kind::AtomicRead))
    return false;
  // Writing back bytes that were not changed only harms what another core stored there.
  if (a.kind == Kind::WriteBack || b.kind == Kind::WriteBack) return a.Writes() && b.Writes() && a.kind != b.kind;
  return a.Writes() || b.Writes();
}

bool IsBefore(const LoggedAccess& first, const LoggedAccess& second) {
  const std::vector<uint32_t>& known = second.after->releases;
  return static_cast<size_t>(first.core) < known.size() && known[first.core] >= first.before;
}

Fault Explain(const LoggedAccess& first, const LoggedAccess& second, Range range, const Regions& regions) {
  const auto verb = [](const LoggedAccess& access) {
    return access.kind == Kind::Atomic ? "atomically updates" : access.Writes() ? "writes" : "reads";
  };
  const bool lostUpdate = first.kind == Kind::WriteBack || second.kind == Kind::WriteBack;
  // The line's owner is the subject of a lost update.
  const LoggedAccess& subject = first.kind == Kind::WriteBack ? first : second;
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
  fault.remedy = first.Writes() && second.Writes() ? "give each core bytes of its own, or order the cores with SyncAll"
                                                   : "put SyncAll() between them";
  if (first.cached || second.cached) {
    fault.remedy +=
        "; scalar accesses go through a cache, so also call DataCacheCleanAndInvalid after a store and before a "
        "repeated load";
  }
  return fault;
}

// The accesses to some bytes that later ones must be compared with.
struct Witnesses {
  std::vector<const LoggedAccess*> accesses;
  bool operator==(const Witnesses&) const = default;

  void Add(const LoggedAccess* access) {
    // More than one of each kind for every physical core adds little, and would make many blocks cost quadratic time.
    constexpr size_t kMost = 160;
    std::erase_if(accesses, [&](const LoggedAccess* known) {
      if (known->core == access->core) return known->before <= access->before && known->kind == access->kind;
      // What conflicts with the older access now conflicts with this write, or comes after it.
      return access->kind == Kind::Write && !access->cached && known->kind != Kind::WriteBack &&
             IsBefore(*known, *access);
    });
    if (accesses.size() < kMost) accesses.push_back(access);
  }
};

// Most accesses touch what only their own core writes, or what nobody does.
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

void Channels::Release(uint64_t channel, const CoreView& view) {
  const std::lock_guard lock(mutex_);
  Learn(released_[channel], view);
}

bool Channels::Acquire(uint64_t channel, CoreView& view) {
  const std::lock_guard lock(mutex_);
  const auto found = released_.find(channel);
  return found != released_.end() && Learn(view, found->second);
}

void CoreLog::Add(Range range, LoggedAccess::Kind kind, const Actor& actor, const CoreView* since) {
  const LoggedAccess access{range,        kind,       since != nullptr, core_, since != nullptr ? since : Now(),
                            nextRelease_, actor.site, actor.api};
  // A loop's turns mostly continue each other, and make one entry.
  const auto [latest, isFirst] = latest_.try_emplace({actor.site, kind}, accesses_.size());
  if (!isFirst) {
    LoggedAccess& last = accesses_[latest->second];
    if (last.after == access.after && last.before == access.before && range.begin <= last.range.end &&
        last.range.begin <= range.end) {
      last.range = {std::min(last.range.begin, range.begin), std::max(last.range.end, range.end)};
      return;
    }
    latest->second = accesses_.size();
  }
  accesses_.push_back(access);
}

void CoreLog::Release(uint64_t channel) {
  CoreView view = *Now();
  view.releases.resize(std::max<size_t>(view.releases.size(), core_ + 1));
  view.releases[core_] = nextRelease_++;
  channels_.Release(channel, view);
}

void CoreLog::Acquire(uint64_t channel) {
  CoreView view = *Now();
  if (!channels_.Acquire(channel, view)) return;
  ++view.depth;
  views_.push_back(std::move(view));
}

void FindCoreRaces(std::vector<const LoggedAccess*> accesses, const Regions& regions, FaultList& faults) {
  DropUnshared(accesses);
  // In this order, nothing comes after an access that it happens before.
  std::stable_sort(accesses.begin(), accesses.end(),
                   [](const LoggedAccess* a, const LoggedAccess* b) { return a->after->depth < b->after->depth; });
  IntervalMap<Witnesses> witnesses;
  for (const LoggedAccess* access : accesses) {
    witnesses.ForEach(access->range, [&](Range range, const Witnesses& earlier) {
      const auto other = std::find_if(earlier.accesses.begin(), earlier.accesses.end(), [&](const LoggedAccess* known) {
        return Conflict(*known, *access) && !IsBefore(*known, *access);
      });
      if (other != earlier.accesses.end()) faults.Add(Explain(**other, *access, range, regions));
    });
    witnesses.Update(access->range, [&](Witnesses& known) { known.Add(access); });
  }
}

}  // namespace asctwin
