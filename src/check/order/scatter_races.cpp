#include "check/order/scatter_races.h"

#include "check/order/conflict_screen.h"

namespace asctwin {
namespace {

// The accesses that meet a stretch of overlapping hulls.
struct Cluster {
  Range hull;
  std::vector<const LoggedAccess*> scatters = {};
  std::vector<const LoggedAccess*> others = {};
};

template <class Visit>
void ForEachRangeOf(const LoggedAccess& access, Range hull, Visit visit) {
  access.scatter ? access.scatter->ForEach(visit) : visit(access.range.Within(hull));
}

bool ShareBytes(std::vector<const LoggedAccess*> accesses, Range hull) {
  std::ranges::stable_sort(accesses, {}, &LoggedAccess::core);
  if (accesses.front()->core == accesses.back()->core) return false;
  uint64_t ends = 0;
  for (const LoggedAccess* access : accesses) {
    const Range own = access->range.Within(hull);
    ends |= access->scatter ? access->scatter->Ends() : own.begin | own.end;
  }
  ConflictScreen screen(hull, ends);
  for (auto first = accesses.begin(), next = first; first != accesses.end();) {
    bool conflicts = false;
    for (; next != accesses.end() && (*next)->core == (*first)->core; ++next)
      ForEachRangeOf(**next, hull, [&](Range range) { conflicts |= screen.Conflicts(range, (*next)->kind); });
    if (conflicts) return true;
    for (; first != next; ++first)
      ForEachRangeOf(**first, hull, [&](Range range) { screen.Mark(range, (*first)->kind); });
  }
  return false;
}

bool MayRace(const Cluster& cluster) {
  const auto writes = [](const LoggedAccess* access) { return access->Writes(); };
  const bool scattersWrite = std::ranges::any_of(cluster.scatters, writes);
  size_t budget = 1 << 16;
  for (const LoggedAccess* access : cluster.scatters) budget += access->scatter->Count();

  std::vector<const LoggedAccess*> suspects = cluster.scatters;
  for (const LoggedAccess* other : cluster.others) {
    if (!scattersWrite && !other->Writes()) continue;
    const auto races = [&](const LoggedAccess* access) {
      return access->range.Meets(other->range) && Race(*access, *other);
    };
    // Comparing every pair must not cost more than the screen would.
    const bool canCompare = budget >= cluster.scatters.size();
    budget -= canCompare ? cluster.scatters.size() : 0;
    if (!canCompare || std::ranges::any_of(cluster.scatters, races)) suspects.push_back(other);
  }
  return std::ranges::any_of(suspects, writes) && ShareBytes(std::move(suspects), cluster.hull);
}

}  // namespace

std::vector<const LoggedAccess*> WithoutScatters(std::vector<const LoggedAccess*> accesses,
                                                 std::deque<LoggedAccess>& made) {
  std::vector<Range> hulls;
  for (const LoggedAccess* access : accesses) {
    if (access->scatter) hulls.push_back(access->range);
  }
  if (hulls.empty()) return accesses;
  JoinRanges(hulls);
  std::vector<Cluster> clusters;
  clusters.reserve(hulls.size());
  for (const Range hull : hulls) clusters.push_back({hull});
  const auto firstThatMeets = [&](const LoggedAccess& access) -> size_t {
    return std::ranges::upper_bound(hulls, access.range.begin, {}, &Range::end) - hulls.begin();
  };
  for (const LoggedAccess* access : accesses) {
    for (size_t i = firstThatMeets(*access); i < hulls.size() && hulls[i].Meets(access->range); ++i)
      (access->scatter ? clusters[i].scatters : clusters[i].others).push_back(access);
  }
  std::vector<bool> mayRace(clusters.size());
  std::transform(clusters.begin(), clusters.end(), mayRace.begin(), MayRace);

  std::vector<const LoggedAccess*> plain;
  for (const LoggedAccess* access : accesses) {
    if (!access->scatter) plain.push_back(access);
    if (!access->scatter || !mayRace[firstThatMeets(*access)]) continue;
    for (const Range range : access->Ranges()) {
      LoggedAccess& part = made.emplace_back(*access);
      part.range = range;
      part.scatter = nullptr;
      plain.push_back(&part);
    }
  }
  return plain;
}

}  // namespace asctwin
