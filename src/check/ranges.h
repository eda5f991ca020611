#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace asctwin {

struct Range {
  uint64_t begin = 0;
  uint64_t end = 0;

  bool Empty() const { return begin >= end; }
  uint64_t Size() const { return end - begin; }
  Range Within(Range other) const { return {std::max(begin, other.begin), std::min(end, other.end)}; }
  bool Holds(Range other) const { return begin <= other.begin && other.end <= end; }
  bool Meets(Range other) const { return !Within(other).Empty(); }
  bool operator==(const Range&) const = default;
};

inline Range RangeOf(const void* address, uint64_t bytes) {
  const auto begin = reinterpret_cast<uintptr_t>(address);
  return {begin, begin + bytes};
}

// From the first byte of any to the last.
Range HullOf(std::span<const Range> ranges);
// Sorts them, and makes one of those that touch.
void JoinRanges(std::vector<Range>& ranges);

}  // namespace asctwin
