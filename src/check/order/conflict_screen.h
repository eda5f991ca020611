// Flat shadow memory that rules out races quickly: it tells whether two threads, or two cores, use any byte in ways
// that conflict. It knows nothing of order, so a yes only means that the real check has to run.
#pragma once

#include <bit>

#include "check/order/core_races.h"

namespace asctwin {

// Each owner in turn first tests all its accesses, and then marks them.
class ConflictScreen {
 public:
  // `ends` has every bit that the begin or the end of any access has.
  ConflictScreen(Range hull, uint64_t ends)
      : begin_(hull.begin), shift_(std::countr_zero(ends | hull.begin)), words_((hull.Size() >> shift_) / kEach + 1) {}

  // What it costs to make one, in bytes that are cleared.
  static uint64_t BytesFor(Range hull, uint64_t ends) {
    return (hull.Size() >> std::countr_zero(ends | hull.begin)) / 4;
  }

  bool Conflicts(Range range, LoggedAccess::Kind kind) const {
    const uint64_t use = UseOf(kind);
    const uint64_t rivals = use == kWrites ? kWrites : ~use & kWrites;
    uint64_t met = 0;
    for (uint64_t at = IndexOf(range.begin); at < IndexOf(range.end); ++at) met |= words_[at / kEach] >> at % kEach * 2;
    return (met & rivals) != 0;
  }
  void Mark(Range range, LoggedAccess::Kind kind) {
    for (uint64_t at = IndexOf(range.begin); at < IndexOf(range.end); ++at)
      words_[at / kEach] |= UseOf(kind) << at % kEach * 2;
  }

 private:
  // There are two bits for the shortest stretch that any access has.
  static constexpr uint64_t kEach = 32;
  static constexpr uint64_t kReads = 1;
  static constexpr uint64_t kAtomics = 2;
  static constexpr uint64_t kWrites = kReads | kAtomics;

  static uint64_t UseOf(LoggedAccess::Kind kind) {
    return kind == LoggedAccess::Kind::Read ? kReads : kind == LoggedAccess::Kind::Atomic ? kAtomics : kWrites;
  }
  uint64_t IndexOf(uint64_t address) const { return (address - begin_) >> shift_; }

  const uint64_t begin_;
  const int shift_;
  std::vector<uint64_t> words_;
};

}  // namespace asctwin
