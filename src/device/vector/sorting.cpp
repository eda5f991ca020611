// Runs Sort32, Sort and MrgSort. They order keys, and then fetch the record that each key names.
#include <algorithm>
#include <cstring>
#include <numeric>
#include <span>

#include "device/core/operands.h"
#include "device/vector/rules.h"
#include "numerics/elements.h"

namespace asctwin {
namespace {

constexpr int32_t kMostRepeats = 255;
constexpr uint32_t kIndexBytes = sizeof(uint32_t);

// A rank above a position. Ascending keys put high scores first, and keep equal ones in their order.
using Key = int64_t;
Key KeyOf(int32_t rank, uint32_t position) { return Key{rank} << 32 | position; }
uint32_t PositionOf(Key key) { return static_cast<uint32_t>(key); }

// The bits of a half or a float.
uint32_t ScoreAt(const std::byte* address, uint32_t size) {
  return size == 2 ? ElementAt<uint16_t>(address) : ElementAt<uint32_t>(address);
}

// The lower, the higher the score. The two zeros are equal, and a NaN lies beyond the infinity of its sign.
int32_t RankAt(const std::byte* address, uint32_t size) {
  const uint32_t bits = ScoreAt(address, size) << (size == 2 ? 16 : 0);
  const int32_t infinity = size == 2 ? 0x7C000000 : 0x7F800000;
  const auto magnitude = std::min(static_cast<int32_t>(bits & INT32_MAX), infinity + 1);
  const int32_t isPositive = ~static_cast<int32_t>(bits) >> 31;
  return (magnitude ^ isPositive) - isPositive;
}

// As std::merge, but without a branch on the data, and defined for lists that are not sorted.
void MergeKeys(std::span<const Key> first, std::span<const Key> second, Key* merged) {
  size_t a = 0;
  size_t b = 0;
  while (a < first.size() && b < second.size()) {
    const bool takesFirst = first[a] < second[b];
    *merged++ = std::min(first[a], second[b]);
    a += takesFirst ? 1 : 0;
    b += takesFirst ? 0 : 1;
  }
  merged = std::copy_n(first.data() + a, first.size() - a, merged);
  std::copy_n(second.data() + b, second.size() - b, merged);
}

void RequireRepeats(Core& core, const char* api, int32_t repeats) {
  if (repeats < 0 || repeats > kMostRepeats)
    core.Fail(FaultKind::BadArgument, "{}: the repeat count must be 0 to {}, but is {}", api, kMostRepeats, repeats);
}

// One undefined score leaves the place of every record in doubt.
Flow OrderDependsOn(const Span& records, const Span& score) { return {Flow::Kind::Lanes, records, {score}}; }

class Sort : public Step {
 public:
  Sort(Core& core, const SortInstruction& instruction)
      : core_(core),
        in_(instruction),
        size_(BytesOf(instruction.type)),
        count_(uint64_t{kRecordsPerRepeat} * instruction.repeats) {}

  // Where each record goes is part of the footprint, so this orders the keys too.
  bool Plan() {
    RequireRepeats(core_, in_.api, in_.repeats);
    if (count_ == 0) {
      NoticeNoWork(core_, in_.api, "repeatTime");
      return false;
    }
    RequireOperand(core_, in_.api, "the destination", in_.dst, count_ * kRecordBytes, Use::Write);
    RequireOperand(core_, in_.api, "the scores", in_.scores, count_ * size_, Use::Read);
    RequireOperand(core_, in_.api, "the indices", in_.indices, count_ * kIndexBytes, Use::Read);
    RequireScratch(core_, in_.api, in_.scratch, ScratchBytes());

    keys_ = Staging<Key>(2 * count_);
    Key* spare = keys_ + count_;
    for (uint32_t first = 0; first < count_; first += kRecordsPerRepeat) SortRepeat(first);
    for (uint64_t sorted = kRecordsPerRepeat; sorted < GroupSize(); sorted *= 2, std::swap(keys_, spare)) {
      for (uint64_t first = 0; first < count_; first += 2 * sorted) {
        Key* const middle = keys_ + std::min(first + sorted, count_);
        MergeKeys({keys_ + first, middle}, {middle, keys_ + std::min(first + 2 * sorted, count_)}, spare + first);
      }
    }
    records_ = spare;
    return true;
  }

  Work Describe() const { return {in_.api, Operation::Sort, in_.type, in_.type, count_}; }

  void AddFlows(Footprint& footprint) const {
    Spoil(footprint, in_.scratch, ScratchBytes());
    footprint.flows.push_back(
        {Flow::Kind::Shuffle,
         BytesAt(in_.dst, 0, count_ * kRecordBytes),
         {BytesAt(in_.scores, 0, count_ * size_), BytesAt(in_.indices, 0, count_ * kIndexBytes)}});
    footprint.trace = [this](std::vector<Flow>& moves) {
      for (uint64_t first = 0; first < count_; first += GroupSize()) {
        moves.push_back(OrderDependsOn(BytesAt(in_.dst, first * kRecordBytes, GroupSize() * kRecordBytes),
                                       BytesAt(in_.scores, first * size_, GroupSize() * size_)));
      }
      for (uint64_t i = 0; i < count_; ++i) {
        moves.push_back({Flow::Kind::Lanes,
                         BytesAt(in_.dst, (i + 1) * kRecordBytes - kIndexBytes, kIndexBytes),
                         {BytesAt(in_.indices, uint64_t{PositionOf(keys_[i])} * kIndexBytes, kIndexBytes)}});
      }
    };
  }

  void Run() const {
    for (uint64_t i = 0; i < count_; ++i) {
      const uint64_t position = PositionOf(keys_[i]);
      records_[i] = Key{ElementAt<uint32_t>(in_.indices.address, position)} << 32 |
                    ScoreAt(in_.scores.address + position * size_, size_);
    }
    std::memcpy(in_.dst.address, records_, count_ * kRecordBytes);
  }

 private:
  uint64_t GroupSize() const { return in_.acrossRepeats ? count_ : kRecordsPerRepeat; }
  uint64_t ScratchBytes() const { return GroupSize() > kRecordsPerRepeat ? count_ * kRecordBytes : 0; }

  // Each key goes after those that it counts below itself, and after its earlier equals. Counting is vectorised.
  void SortRepeat(uint32_t first) const {
    constexpr size_t kCount = kRecordsPerRepeat;
    int32_t ranks[kCount];
    for (size_t i = 0; i < kCount; ++i) ranks[i] = RankAt(in_.scores.address + (first + i) * size_, size_);
    int32_t below[kCount] = {};
    for (const int32_t other : ranks) {
#pragma GCC unroll 8
      for (size_t i = 0; i < kCount; ++i) below[i] += other < ranks[i] ? 1 : 0;
    }
    uint8_t equals[kCount] = {};
    Key* const keys = keys_ + first;
    for (uint32_t i = 0; i < kCount; ++i) keys[below[i] + equals[below[i]]++] = KeyOf(ranks[i], first + i);
  }

  Core& core_;
  const SortInstruction& in_;
  const uint32_t size_;
  const uint64_t count_;
  Key* keys_ = nullptr;
  Key* records_ = nullptr;
};

class Merge : public Step {
 public:
  Merge(Core& core, const MergeInstruction& instruction) : core_(core), in_(instruction), size_(BytesOf(in_.type)) {
    for (uint32_t list = 0; list < kLists; ++list)
      lengths_[list] = (in_.validBits >> list & 1) != 0 ? in_.lengths[list] : 0;
    total_ = std::accumulate(lengths_.begin(), lengths_.end(), uint64_t{0});
  }

  bool Plan() {
    const uint64_t repeats = repeats_ = CheckedRepeats();
    for (uint32_t list = 0; list < kLists && repeats != 0; ++list) {
      if (lengths_[list] == 0) continue;
      RequireOperand(core_, in_.api, "each source", in_.lists[list],
                     ((repeats - 1) * total_ + lengths_[list]) * kRecordBytes, Use::Read, kRecordBytes);
    }
    keys_ = Staging<Key>(2 * repeats * total_);
    Key* const spare = keys_ + repeats * total_;
    std::fill_n(core_.registers.mergedCounts, kLists, 0);
    core_.registers.mergeCouldStop = in_.stopsWhenOneEnds;
    for (uint64_t repeat = 0; repeat < repeats; ++repeat) MergeRepeat(repeat, spare);
    count_ = repeats == 0 ? 0 : (repeats - 1) * total_ + TakeFromFirstRepeat();
    if (count_ == 0) return false;
    RequireOperand(core_, in_.api, "the destination", in_.dst, count_ * kRecordBytes, Use::Write);
    return true;
  }

  void CheckRules() const {
    bool overlaps = false;
    ForEachList([&](const Span& list) { overlaps = overlaps || Overlap(Results(), list); });
    if (overlaps) core_.Notice(FaultKind::BadArgument, "{}: the destination must not overlap a source", in_.api);
  }

  Work Describe() const { return {in_.api, Operation::Sort, in_.type, in_.type, count_}; }

  void AddFlows(Footprint& footprint) const {
    ForEachList([&](const Span& list) { footprint.flows.push_back({Flow::Kind::Shuffle, {}, {list}}); });
    footprint.flows.push_back({Flow::Kind::Shuffle, Results()});
    footprint.trace = [this](std::vector<Flow>& moves) {
      const uint64_t groupBytes = std::min(count_, total_) * kRecordBytes;
      for (uint64_t i = 0; i < count_; ++i) {
        const Place& list = ListOf(keys_[i]);
        const uint64_t offset = OffsetOf(keys_[i]);
        moves.push_back(
            OrderDependsOn(BytesAt(in_.dst, i / total_ * groupBytes, groupBytes), BytesAt(list, offset, size_)));
        moves.push_back({Flow::Kind::Lanes,
                         BytesAt(in_.dst, i * kRecordBytes, kRecordBytes),
                         {BytesAt(list, offset, kRecordBytes)}});
      }
    };
  }

  void Run() const {
    Key* const spare = keys_ + repeats_ * total_;

    for (uint64_t i = 0; i < count_; ++i)
      std::memcpy(&spare[i], ListOf(keys_[i]).address + OffsetOf(keys_[i]), kRecordBytes);
    std::memcpy(in_.dst.address, spare, count_ * kRecordBytes);
  }

 private:
  static constexpr uint32_t kLists = MergeInstruction::kLists;
  // A position is a list's number above a record's, which counts on through the repeats.
  static constexpr uint32_t kListShift = 24;

  static uint32_t NumberOfList(Key key) { return PositionOf(key) >> kListShift; }
  static uint64_t OffsetOf(Key key) { return uint64_t{PositionOf(key) % (1U << kListShift)} * kRecordBytes; }
  const Place& ListOf(Key key) const { return in_.lists[NumberOfList(key)]; }

  uint64_t CheckedRepeats() const {
    constexpr uint32_t kLongestList = 4095;
    const uint64_t repeats = NarrowField(core_, in_.api, "repeatTimes", in_.repeats, 8);
    if (in_.repeats == 0) NoticeNoWork(core_, in_.api, "repeatTimes");
    if (in_.validBits != 3 && in_.validBits != 7 && in_.validBits != 15)
      core_.Fail(FaultKind::BadArgument, "{}: validBit must be 3, 7 or 15, but is {}", in_.api, in_.validBits);
    if (const uint32_t longest = *std::max_element(lengths_.begin(), lengths_.end()); longest > kLongestList)
      core_.Notice(FaultKind::BadArgument, "{}: a list has at most {} records, but one has {}", in_.api, kLongestList,
                   longest);
    bool regular = !in_.stopsWhenOneEnds;
    for (uint64_t list = 1; list < kLists; ++list) {
      regular = regular && lengths_[list] == lengths_[0] &&
                in_.lists[list].address == in_.lists[0].address + list * lengths_[0] * kRecordBytes;
    }
    if (regular || repeats <= 1) return repeats;
    core_.Notice(FaultKind::BadArgument,
                 "{}: {} repeats need four lists of one length, side by side, that are merged to their ends; only the "
                 "first repeat runs",
                 in_.api, repeats);
    return 1;
  }

  void MergeRepeat(uint64_t repeat, Key* pairs) const {
    Key* const keys = keys_ + repeat * total_;
    Key* starts[kLists + 1] = {keys};
    for (uint32_t list = 0; list < kLists; ++list) {
      for (uint32_t i = 0; i < lengths_[list]; ++i) {
        const uint64_t record = repeat * total_ + i;
        starts[list][i] =
            KeyOf(RankAt(in_.lists[list].address + record * kRecordBytes, size_), list << kListShift | record);
      }
      starts[list + 1] = starts[list] + lengths_[list];
    }
    Key* const secondPair = pairs + (starts[2] - keys);
    MergeKeys({starts[0], starts[1]}, {starts[1], starts[2]}, pairs);
    MergeKeys({starts[2], starts[3]}, {starts[3], starts[4]}, secondPair);
    MergeKeys({pairs, secondPair}, {secondPair, pairs + total_}, keys);
  }

  // Leaves in the core how many records each list gives, and returns their sum.
  uint64_t TakeFromFirstRepeat() const {
    auto& taken = core_.registers.mergedCounts;
    for (uint64_t i = 0; in_.stopsWhenOneEnds && i < total_; ++i) {
      if (const uint32_t list = NumberOfList(keys_[i]); ++taken[list] == lengths_[list]) return i + 1;
    }
    std::copy(lengths_.begin(), lengths_.end(), taken);
    return total_;
  }

  Span Results() const { return BytesAt(in_.dst, 0, count_ * kRecordBytes); }

  template <class Visit>
  void ForEachList(Visit visit) const {
    for (uint64_t repeat = 0; repeat < repeats_; ++repeat) {
      for (uint32_t list = 0; list < kLists; ++list) {
        if (lengths_[list] != 0)
          visit(BytesAt(in_.lists[list], repeat * total_ * kRecordBytes, uint64_t{lengths_[list]} * kRecordBytes));
      }
    }
  }

  Core& core_;
  const MergeInstruction& in_;
  const uint32_t size_;
  std::array<uint16_t, kLists> lengths_;
  uint64_t total_;  // Of one repeat's lists.
  uint64_t repeats_ = 0;
  uint64_t count_ = 0;
  Key* keys_ = nullptr;
};

}  // namespace

void Issue(const SortInstruction& instruction) { IssueOnAiv<Sort>(instruction); }
void Issue(const MergeInstruction& instruction) { IssueOnAiv<Merge>(instruction); }

}  // namespace asctwin
