#include "check/access_batch.h"

namespace asctwin {

AccessBatch::Series& AccessBatch::SeriesOf(const Actor& actor, const Place& place, LoggedAccess::Kind kind,
                                           bool defines) {
  return allSeries_.try_emplace({actor.site, place.origin, kind}, Series{actor, place, kind, defines}).first->second;
}

void AccessBatch::Add(Series& series, Range range) {
  std::vector<Range>& ranges = series.ranges;
  // A loop continues its last range. Threads that stride over the data each continue all of them in turn.
  for (const size_t at : {series.cursor, series.cursor + 1, size_t{0}}) {
    if (at >= ranges.size() || range.begin < ranges[at].begin || range.begin > ranges[at].end) continue;
    ranges[at].end = std::max(ranges[at].end, range.end);
    series.cursor = at;
    return;
  }
  if (ranges.empty()) pending_.push_back(&series);
  series.cursor = ranges.size();
  ranges.push_back(range);
  constexpr size_t kFewRanges = 1 << 16;
  if (ranges.size() < std::max(series.joinAt, kFewRanges)) return;
  JoinRanges(ranges);
  series.joinAt = 2 * ranges.size();
}

void AccessBatch::Flush() {
  for (Series* series : pending_) {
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
