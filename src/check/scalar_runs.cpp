#include "check/scalar_runs.h"

#include <bit>

namespace asctwin {

void ScalarRuns::Extend(const Actor& actor, const Access& access) {
  // Looking around costs as much as the buffer has history, so it must neither come at once nor come often.
  constexpr uint64_t kFirstLook = 4;
  constexpr uint64_t kFreeLooks = 64;
  if (definedness_.HasUnsettledLoad()) return End();
  if (++seen_ < kFirstLook || (seen_ > kFreeLooks && std::popcount(seen_) > 2)) return;
  const Place& place = *access.place;
  Range sound = RangeOf(place.origin, place.bufferBytes);
  if (!access.writes) sound = sound.Within(definedness_.DefinedAround(place, access.range.begin));
  if (!sound.Holds(access.range)) return;
  sound = pipes_.OrderedAround(actor.pipe, access, sound);
  if (!sound.Holds(access.range)) return;

  const auto runs = std::span(runs_).first(count_);
  auto run = std::ranges::find_if(
      runs, [&](const Run& known) { return known.actor == actor && known.place.origin == place.origin; });
  Run& chosen = run != runs.end() ? *run : count_ < runs_.size() ? runs_[count_++] : runs_[seen_ % runs_.size()];
  chosen.actor = actor;
  chosen.place = place;
  chosen.writes = access.writes;
  chosen.sound = sound;
}

void ScalarRuns::Note(Run& run, Range range) {
  constexpr size_t kMostStores = 1 << 18;
  // A later race names the last store to its bytes, so those of two instructions must keep their order.
  const auto isInTheWay = [&](const Run& other) {
    return &other != &run && !other.stores.empty() && other.hull.Meets(range);
  };
  if (run.stores.size() == kMostStores || std::ranges::any_of(std::span(runs_).first(count_), isInTheWay)) Flush();
  run.hull =
      run.stores.empty() ? range : Range{std::min(run.hull.begin, range.begin), std::max(run.hull.end, range.end)};
  if (!run.stores.empty() && run.stores.back().end == range.begin)
    run.stores.back().end = range.end;
  else
    run.stores.push_back(range);
}

void ScalarRuns::Flush() {
  for (Run& run : std::span(runs_).first(count_)) {
    if (run.stores.empty()) continue;
    JoinRanges(run.stores);
    accesses_.clear();
    for (const Range range : run.stores) {
      definedness_.Define(run.place, range);
      accesses_.push_back({&run.place, range, true});
    }
    pipes_.OnAccesses(run.actor, accesses_);
    run.stores.clear();
  }
}

}  // namespace asctwin
