#include "check/access_batch.h"

namespace asctwin {

AccessBatch::Series& AccessBatch::SeriesOf(const Actor& actor, const Place& place, LoggedAccess::Kind kind,
                                           bool defines) {
  return allSeries_.try_emplace({actor.site, place.origin, kind}, Series{actor, place, kind, defines}).first->second;
}

// Ranges are joined once there are so many that some must repeat, which bounds their memory by the buffer's.
void AccessBatch::OnGrown(Series& series) {
  constexpr size_t kFewRanges = 1 << 16;
  constexpr size_t kManyRanges = 1 << 24;
  if (series.ranges.size() == 1)
    pending_.push_back(&series);
  else
    JoinRanges(series.ranges);
  const size_t words = context_.BoundsOf(series.place).Size() / sizeof(uint32_t);
  series.joinAt = std::max(2 * series.ranges.size(), std::clamp(words, kFewRanges, kManyRanges));
}

void AccessBatch::DefineLocalWrites() {
  for (Series* series : pending_) {
    if (series->place.space != Space::Local || !LoggedAccess::Writes(series->kind) || !series->defines) continue;
    JoinRanges(series->ranges);
    for (const Range range : series->ranges) definedness_.Define(series->place, range);
  }
}

bool AccessBatch::FlushAsScatter(const Series& series) {
  if (!takesFastPaths_ || series.place.space == Space::Local) return false;
  const Range hull = HullOf(series.ranges);
  const bool writes = LoggedAccess::Writes(series.kind);
  if (!Scatter::Suits(series.ranges, hull) || !context_.RegionOf(series.place).range.Holds(hull) ||
      cache_.HoldsAny(hull) || (writes && context_.undefinedGm.HoldsAny(BitsOf(hull))))
    return false;
  const auto scatter = std::make_shared<const Scatter>(series.ranges, hull);
  if (!pipes_.TakesWhole(series.actor, series.place, scatter, writes)) return false;
  log_.Add(scatter, series.kind, series.actor);
  return true;
}

std::vector<AccessBatch::Series> AccessBatch::Pending() {
  std::vector<Series> all;
  all.reserve(pending_.size());
  for (Series* series : pending_) {
    JoinRanges(series->ranges);
    all.push_back(*series);
  }
  return all;
}

void AccessBatch::Flush() {
  for (Series* series : pending_) {
    if (FlushAsScatter(*series)) {
      series->ranges.clear();
      continue;
    }
    JoinRanges(series->ranges);
    const bool writes = LoggedAccess::Writes(series->kind);
    accesses_.clear();
    for (const Range range : series->ranges) {
      const Access& access = accesses_.emplace_back(Access{&series->place, range, writes});
      if (writes && series->defines) definedness_.Define(series->place, range);
      if (series->place.space == Space::Local) {
        if (const Range shared = context_.SharedRangeOf(series->place, range); !shared.Empty())
          log_.Add(shared, series->kind, series->actor);
        continue;
      }
      cache_.OnUncachedAccess(series->actor, access);
      const Range own = writes ? range : range.Within(context_.RegionOf(series->place).range);
      if (!own.Empty()) log_.Add(own, series->kind, series->actor);
    }
    pipes_.OnAccesses(series->actor, accesses_);
    series->ranges.clear();
  }
  pending_.clear();
}

}  // namespace asctwin
