// Shadow memory by ranges, so that work and size go with the number of accesses and not with their bytes.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>

#include "check/ranges.h"

namespace asctwin {

// The value of a map that is only a set.
struct Present {
  bool operator==(const Present&) const = default;
};

// Neighbouring ranges with equal values merge.
template <class Value>
class IntervalMap {
 public:
  // Calls visit(range, value) for each stored piece, cut to `range`.
  template <class Visit>
  void ForEach(Range range, Visit visit) const {
    auto piece = pieces_.upper_bound(range.begin);
    for (; !range.Empty() && piece != pieces_.end() && piece->second.begin < range.end; ++piece) {
      visit(range.Within({piece->second.begin, piece->first}), piece->second.value);
    }
  }

  bool HoldsAny(Range range) const {
    const auto piece = pieces_.upper_bound(range.begin);
    return !range.Empty() && piece != pieces_.end() && piece->second.begin < range.end;
  }

  // The stretch around `at` in which nothing is stored. Empty if something is stored there.
  Range GapAround(uint64_t at) const {
    const auto next = pieces_.upper_bound(at);
    const Range gap{next != pieces_.begin() ? std::prev(next)->first : 0,
                    next != pieces_.end() ? next->second.begin : ~0ULL};
    return at < gap.end ? gap : Range();
  }

  void Erase(Range range) {
    if (range.Empty()) return;
    auto piece = SplitAt(range.begin);
    while (piece != pieces_.end() && piece->first <= range.end) piece = pieces_.erase(piece);
    if (piece != pieces_.end()) piece->second.begin = std::max(piece->second.begin, range.end);
  }

  void Assign(Range range, const Value& value) {
    Update(range, [&](Value& stored) { stored = value; });
  }

  // Calls change(value) for all of `range`; where nothing is stored, on a new default value.
  template <class Change>
  void Update(Range range, Change change) {
    if (range.Empty()) return;
    auto piece = SplitAt(range.begin);
    for (uint64_t at = range.begin; at < range.end; ++piece) {
      if (piece == pieces_.end() || piece->second.begin > at) {
        const uint64_t end = piece == pieces_.end() ? range.end : std::min(range.end, piece->second.begin);
        piece = pieces_.emplace_hint(piece, end, Piece{at, Value{}});
      } else if (piece->first > range.end) {
        piece = std::prev(Split(piece, range.end));
      }
      change(piece->second.value);
      at = piece->first;
      AbsorbPrevious(piece);
    }
    if (piece != pieces_.end()) AbsorbPrevious(piece);
  }

  size_t PieceCount() const { return pieces_.size(); }

 private:
  struct Piece {
    uint64_t begin;
    Value value;
  };
  using Iterator = typename std::map<uint64_t, Piece>::iterator;

  // Both return the piece after the cut.
  Iterator Split(Iterator piece, uint64_t at) {
    pieces_.emplace_hint(piece, at, piece->second);
    piece->second.begin = at;
    return piece;
  }
  Iterator SplitAt(uint64_t at) {
    const auto piece = pieces_.upper_bound(at);
    return piece != pieces_.end() && piece->second.begin < at ? Split(piece, at) : piece;
  }

  void AbsorbPrevious(Iterator piece) {
    if (piece == pieces_.begin()) return;
    const auto previous = std::prev(piece);
    if (previous->first != piece->second.begin || !(previous->second.value == piece->second.value)) return;
    piece->second.begin = previous->second.begin;
    pieces_.erase(previous);
  }

  std::map<uint64_t, Piece> pieces_;  // By their end.
};

}  // namespace asctwin
