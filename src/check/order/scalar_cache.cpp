#include "check/order/scalar_cache.h"

#include <fmt/format.h>

#include <bit>

namespace asctwin {
namespace {

constexpr uint64_t kLineBytes = 64;

uint64_t LineOf(uint64_t address) { return address / kLineBytes * kLineBytes; }

uint64_t BytesWithin(uint64_t line, Range range) {
  const Range part = range.Within({line, line + kLineBytes});
  return ~0ULL >> (kLineBytes - part.Size()) << (part.begin - line);
}

}  // namespace

uint64_t ScalarCache::ChannelOf(uint64_t address) { return LineOf(address); }

void ScalarCache::OnScalarAccess(const Actor& actor, const Access& access) {
  const auto loadKind = IsPoll(access.range) ? LoggedAccess::Kind::AtomicRead : LoggedAccess::Kind::Read;
  justDropped_ = 0;
  for (uint64_t address = LineOf(access.range.begin); address < access.range.end; address += kLineBytes) {
    Line& line = lines_.try_emplace(address, Line{log_.Now(), actor.site}).first->second;
    const uint64_t bytes = BytesWithin(address, access.range);
    // A store keeps the line's other bytes, old as they are, and later writes them back.
    if ((line.stale & (access.writes ? ~bytes : bytes)) != 0) {
      context_.Report(
          {FaultKind::CoreRace,
           actor.site,
           fmt::format(
               "a scalar {} {} finds its cache line out of date, since a copy has written to it after it was cached",
               access.writes ? "store to" : "load of", context_.Describe(*access.place, access.range)),
           {{line.staledAt, "the copy"}, {line.filledAt, "the line was cached here"}},
           "call DataCacheCleanAndInvalid after the copy has finished"});
    }
    if (access.writes) {
      if (line.dirty == 0) {
        line.firstDirtied = log_.Now();
        log_.OnLineDirtied(ChannelOf(address));
      }
      line.dirty |= bytes;
      line.stale &= ~bytes;
      line.dirtiedAt = actor.site;
    } else {
      log_.Add(access.range.Within({address, address + kLineBytes}), loadKind, actor, line.filled);
    }
  }
}

void ScalarCache::OnUncachedAccess(const Actor& actor, const Access& access) {
  for (auto at = lines_.lower_bound(LineOf(access.range.begin)); at != lines_.end() && at->first < access.range.end;
       ++at) {
    auto& [address, line] = *at;
    const uint64_t bytes = BytesWithin(address, access.range);
    if ((line.dirty & (access.writes ? ~0ULL : bytes)) != 0) {
      context_.Report(
          {FaultKind::CoreRace,
           actor.site,
           fmt::format("{} {} {} while a scalar store to that cache line has not been written back, {}", actor.api,
                       access.writes ? "writes" : "reads",
                       context_.Describe(*access.place, access.range.Within({address, address + kLineBytes})),
                       access.writes ? "which will undo this write" : "and so misses it"),
           {{line.dirtiedAt, "the store"}},
           "call DataCacheCleanAndInvalid after the store"});
    } else if (access.writes) {
      line.stale |= bytes;
      line.staledAt = actor.site;
    }
  }
}

bool ScalarCache::HoldsAny(Range range) const {
  const auto first = lines_.lower_bound(LineOf(range.begin));
  return first != lines_.end() && first->first < range.end;
}

void ScalarCache::WriteBack(uint64_t address, const Line& line, bool signals) {
  if (line.dirty == 0) return;
  const auto storeKind = signals ? LoggedAccess::Kind::Signal : LoggedAccess::Kind::Write;
  const Actor store{"a scalar store", line.dirtiedAt, Pipe::S};
  for (uint64_t byte = 0; byte < kLineBytes;) {
    const uint64_t rest = line.dirty >> byte;
    const bool dirty = (rest & 1) != 0;
    const uint64_t end =
        std::min<uint64_t>(kLineBytes, byte + (dirty ? std::countr_one(rest) : std::countr_zero(rest)));
    log_.Add({address + byte, address + end}, dirty ? storeKind : LoggedAccess::Kind::WriteBack, store,
             dirty ? line.firstDirtied : line.filled);
    byte = end;
  }
  log_.OnLineWrittenBack(ChannelOf(address), signals);
}

void ScalarCache::OnPollAcquired(uint64_t channel) { lines_.at(channel).filled = log_.Now(); }

void ScalarCache::Flush(const void* lineOrNull) {
  const auto [first, last] = lineOrNull != nullptr ? lines_.equal_range(LineOf(reinterpret_cast<uintptr_t>(lineOrNull)))
                                                   : std::pair(lines_.begin(), lines_.end());
  for (auto line = first; line != last; ++line) WriteBack(line->first, line->second, lineOrNull != nullptr);
  justDropped_ = ChannelOf(reinterpret_cast<uintptr_t>(lineOrNull));
  lines_.erase(first, last);
}

}  // namespace asctwin
