#include "check/access_batch.h"

namespace asctwin {

AccessBatch::Trail& AccessBatch::TrailOf(const Actor& actor, const Place& place, LoggedAccess::Kind kind,
                                         bool defines) {
  return trails_.try_emplace({actor.site, place.origin, kind}, Trail{actor, place, kind, defines}).first->second;
}

void AccessBatch::Add(Trail& trail, Range range) {
  std::vector<Range>& ranges = trail.ranges;
  // A loop continues its last range. Threads that stride over the data each continue all of them in turn.
  for (const size_t at : {trail.cursor, trail.cursor + 1, size_t{0}}) {
    if (at >= ranges.size() || range.begin < ranges[at].begin || range.begin > ranges[at].end) continue;
    ranges[at].end = std::max(ranges[at].end, range.end);
    trail.cursor = at;
    return;
  }
  if (ranges.empty()) pending_.push_back(&trail);
  trail.cursor = ranges.size();
  ranges.push_back(range);
  constexpr size_t kFewRanges = 1 << 16;
  if (ranges.size() < std::max(trail.joinAt, kFewRanges)) return;
  JoinRanges(ranges);
  trail.joinAt = 2 * ranges.size();
}

void AccessBatch::Flush() {
  for (Trail* trail : pending_) {
    JoinRanges(trail->ranges);
    const bool writes = LoggedAccess::Writes(trail->kind);
    accesses_.clear();
    for (const Range range : trail->ranges) {
      const Access& access = accesses_.emplace_back(Access{&trail->place, range, writes});
      if (writes && trail->defines) definedness_.Define(trail->place, range);
      if (trail->place.space == Space::Local) {
        if (const Range shared = context_.SharedRangeOf(trail->place, range); !shared.Empty())
          log_.Add(shared, trail->kind, trail->actor);
        continue;
      }
      cache_.OnUncachedAccess(trail->actor, access);
      const Range own = writes ? range : range.Within(context_.RegionOf(trail->place).range);
      if (!own.Empty()) log_.Add(own, trail->kind, trail->actor);
    }
    pipes_.OnAccesses(trail->actor, accesses_);
    trail->ranges.clear();
  }
  pending_.clear();
}

}  // namespace asctwin
