// A fast path. Threads scatter millions of accesses over a tensor, as do the rows of copies, and nearly all of them
// meet nothing. So each check first looks at their hull, and only takes them one by one if something there could
// conflict with them.
#pragma once

#include "check/ranges.h"

namespace asctwin {

class Scatter {
 public:
  static constexpr size_t kFewest = 16;
  static bool Suits(std::span<const Range> ranges, Range hull) {
    return ranges.size() >= kFewest && hull.Size() <= UINT32_MAX;
  }

  // The ranges are in any order, and may overlap.
  Scatter(std::span<const Range> ranges, Range hull) : hull_(hull), pieces_(ranges.size()) {
    for (size_t i = 0; i < ranges.size(); ++i) {
      pieces_[i] = {static_cast<uint32_t>(ranges[i].begin - hull.begin), static_cast<uint32_t>(ranges[i].Size())};
      ends_ |= ranges[i].begin | ranges[i].end;
    }
  }

  Range Hull() const { return hull_; }
  size_t Count() const { return pieces_.size(); }
  // Every begin and end, ORed together.
  uint64_t Ends() const { return ends_; }

  template <class Visit>
  void ForEach(Visit visit) const {
    for (const auto [offset, bytes] : pieces_) visit(Range{hull_.begin + offset, hull_.begin + offset + bytes});
  }
  std::vector<Range> Joined() const {
    std::vector<Range> ranges;
    ranges.reserve(Count());
    ForEach([&](Range range) { ranges.push_back(range); });
    JoinRanges(ranges);
    return ranges;
  }

 private:
  struct Piece {
    uint32_t offset;
    uint32_t bytes;
  };

  Range hull_;
  uint64_t ends_ = 0;
  std::vector<Piece> pieces_;
};

}  // namespace asctwin
