#include "check/ranges.h"

#include <bit>

namespace asctwin {
namespace {

// Notes where the ranges are in a bit for each address, which takes linear time where sorting would not.
void JoinThroughBits(std::vector<Range>& ranges, Range hull) {
  std::vector<uint64_t> words(hull.Size() / 64 + 1);
  for (const Range range : ranges) {
    for (uint64_t at = range.begin - hull.begin, end = range.end - hull.begin; at < end; at = (at | 63) + 1)
      words[at / 64] |= (end - at < 64 ? (1ULL << (end - at)) - 1 : ~0ULL) << at % 64;
  }
  ranges.clear();
  uint64_t isInside = 0;
  for (size_t word = 0; word < words.size(); ++word) {
    for (uint64_t edges = words[word] ^ (words[word] << 1 | isInside); edges != 0; edges &= edges - 1) {
      const uint64_t at = hull.begin + 64 * word + std::countr_zero(edges);
      ((isInside ^= 1) != 0 ? ranges.emplace_back().begin : ranges.back().end) = at;
    }
  }
}

}  // namespace

Range HullOf(std::span<const Range> ranges) {
  Range hull{~0ULL, 0};
  for (const Range range : ranges) hull = {std::min(hull.begin, range.begin), std::max(hull.end, range.end)};
  return hull;
}

void JoinRanges(std::vector<Range>& ranges) {
  if (ranges.size() < 2) return;
  if (!std::ranges::is_sorted(ranges, {}, &Range::begin)) {
    constexpr uint64_t kShortRange = 512;
    const Range hull = HullOf(ranges);
    const auto isShort = [](Range range) { return !range.Empty() && range.Size() <= kShortRange; };
    if (hull.Size() / kShortRange <= ranges.size() && std::ranges::all_of(ranges, isShort))
      return JoinThroughBits(ranges, hull);
    std::sort(ranges.begin(), ranges.end(), [](Range a, Range b) { return a.begin < b.begin; });
  }
  auto last = ranges.begin();
  for (const Range range : ranges) {
    if (range.begin > last->end) *++last = range;
    last->end = std::max(last->end, range.end);
  }
  ranges.erase(last + 1, ranges.end());
}

}  // namespace asctwin
