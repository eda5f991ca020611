// Runs reductions. Sums keep the chip's order: a tree of neighbouring pairs, each step rounded to the element type.
#include <bit>
#include <cmath>
#include <cstring>
#include <vector>

#include "base/align.h"
#include "device/vector/arithmetic.h"
#include "device/vector/rules.h"
#include "device/vector/walker.h"
#include "numerics/elements.h"

namespace asctwin {
namespace {

using Scope = ReduceInstruction::Scope;
using Result = ReduceInstruction::Result;

constexpr uint64_t kMaxRepeats = 65535;

class Reduction : public Step {
 public:
  Reduction(Core& core, const ReduceInstruction& instruction)
      : core_(core),
        in_(instruction),
        type_(instruction.dst.type),
        size_(BytesOf(type_)),
        lanes_(core, instruction.lanes, BitsOf(instruction.src.type), instruction.api,
               instruction.scope == Scope::All ? ActiveLanes::Extra::ManyRepeats : ActiveLanes::Extra::None),
        src_(core, instruction.src, lanes_),
        granule_(Layout::GranuleOf({&src_}, lanes_)),
        combinePairs_(simd::FindPairwise(instruction.op, type_)),
        saturation_(core, type_) {}

  bool Plan() const {
    if (lanes_.Empty()) return false;
    if (combinePairs_ == nullptr)
      core_.Fail(FaultKind::BadArgument, "{} of {} is not supported yet", in_.api, NameOf(type_));
    if (lanes_.Repeats() > kMaxRepeats && in_.lanes.form != Lanes::Form::Count) {
      core_.Fail(FaultKind::BadArgument, "{}: the repeat count must be 0 to {}, but is {}", in_.api, kMaxRepeats,
                 static_cast<int32_t>(lanes_.Repeats()));
    }
    src_.Require(core_, lanes_, in_.api, "the source", false);
    RequireDestination();
    return true;
  }

  void CheckRules() const {
    if (UsesScratch()) core_.RequireAligned(in_.scratch.place, kBlockBytes, in_.api, "sharedTmpBuffer");
    if (in_.scope != Scope::All && ReadsEarlierResults())
      NoticeSharing(core_, in_.api, Sharing::AcrossRepeats, in_.dst.place.address, src_.Base(), Severity::Error);
  }

  Work Describe() const {
    return {.api = in_.api,
            .operation = Operation::Reduce,
            .dstType = type_,
            .srcType = in_.src.type,
            .elements = lanes_.Count(),
            .op = in_.op,
            .repeats = lanes_.Repeats()};
  }

  void AddFlows(Footprint& footprint) const {
    std::vector<Flow>& flows = footprint.flows;
    const auto results = [&](uint64_t repeat, uint32_t first, uint32_t end) {
      return ByteSpan(in_.dst.place, ResultAt(repeat, first), uint64_t{end - first} * ResultBytes());
    };
    const bool whole = in_.scope == Scope::All;
    for (uint64_t repeat = 0;
         !whole && core_.Arch().reducesInRegisters && !lanes_.HasNoHoles() && repeat < lanes_.Repeats(); ++repeat) {
      ForEachWrittenRange(repeat, [&](uint32_t first, uint32_t end) {
        flows.push_back({Flow::Kind::Lanes, results(repeat, first, end)});
      });
    }
    const uint32_t granule = whole ? granule_ : std::min(GroupLanes(), granule_ != 0 ? granule_ : GroupLanes());
    uint64_t previous = ~0ULL;
    lanes_.ForEachRun(granule, [&](const LaneRun& run) {
      const uint32_t group = whole ? 0 : run.lane / GroupLanes();
      const uint64_t repeat = whole ? 0 : run.repeat;
      const bool isNew = std::exchange(previous, repeat << 8 | group) != (repeat << 8 | group);
      flows.push_back({isNew ? Flow::Kind::Merge : Flow::Kind::More,
                       isNew ? results(repeat, group, group + 1) : Span{},
                       {src_.SpanOf(run)}});
    });
    if (UsesScratch()) {
      // The scratch may be the source or the destination, so it is spoilt after the one and around the other.
      const Place& scratch = in_.scratch.place;
      std::byte* const end = scratch.address + ScratchBytes();
      for (const auto& [first, last] : {std::pair(scratch.address, std::min(end, ResultAt(0, 0))),
                                        std::pair(std::max(scratch.address, ResultAt(0, 1)), end)}) {
        if (first < last) flows.push_back({Flow::Kind::Garbage, ByteSpan(scratch, first, last - first)});
      }
    }
  }

  void Run() {
    std::vector<std::byte>& memory = WorkingMemory();
    memory.resize(std::max<size_t>(memory.size(), 2 * (lanes_.Repeats() + 1) * RowBytes()));
    values_ = memory.data();
    tree_ = values_ + (lanes_.Repeats() + 1) * RowBytes();
    CollectValues();
    in_.scope == Scope::All ? ReduceAll() : ReduceGroups();
  }

  // Some APIs fetch the result through the scalar unit, and synchronise around that.
  void Finish() const {
    const bool fetchesIndex =
        in_.scope == Scope::All && in_.result != Result::Value && !core_.Arch().reducesInRegisters;
    if (!core_.Wants(kSync) || !(SumsOnScalarUnit() || fetchesIndex)) return;
    core_.flags.Join({Pipe::V, Pipe::S});
    core_.flags.Join({Pipe::S, Pipe::V});
    core_.flags.Join({Pipe::S, Pipe::MTE3});
  }

 private:
  std::vector<std::byte>& WorkingMemory() const {
    static thread_local std::vector<std::byte> shared;
    if (in_.op == Op::Add || in_.scope < Scope::Repeat || core_.Arch().reducesInRegisters) return shared;
    Candidates& candidates = core_.lastExtreme;
    candidates.op = in_.op;
    candidates.type = type_;
    candidates.count = lanes_.Repeats() * lanes_.PerRepeat();
    return candidates.values;
  }

  // Of one repeat's values, once they have the type of the results.
  uint64_t RowBytes() const { return uint64_t{lanes_.PerRepeat()} * size_; }
  uint32_t GroupLanes() const {
    return in_.scope == Scope::Pair ? 2 : in_.scope == Scope::Block ? kBlockBytes / size_ : lanes_.PerRepeat();
  }
  uint32_t ResultBytes() const {
    return in_.result == Result::Value ? size_ : in_.result == Result::Index ? sizeof(uint32_t) : 2 * size_;
  }
  uint32_t BytesPerRepeat() const {
    return in_.scope == Scope::All ? ResultBytes() : lanes_.PerRepeat() / GroupLanes() * ResultBytes();
  }
  std::byte* ResultAt(uint64_t repeat, uint32_t group) const {
    return in_.dst.place.address + repeat * in_.dst.repeatStride * BytesPerRepeat() + uint64_t{group} * ResultBytes();
  }
  // The 950 writes every group of a repeat, and the others only those that have an active lane.
  template <class Visit>
  void ForEachWrittenRange(uint64_t repeat, Visit visit) const {
    if (core_.Arch().reducesInRegisters && !core_.registers.maskIsCount)
      return visit(0, lanes_.PerRepeat() / GroupLanes());
    lanes_.ForEachRunOf(repeat, 0, [&](const LaneRun& run) {
      visit(run.lane / GroupLanes(), static_cast<uint32_t>((run.lane + run.count - 1) / GroupLanes() + 1));
    });
  }

  void RequireDestination() const {
    std::byte* end = ResultAt(0, 1);
    if (const uint64_t last = lanes_.Repeats() - 1; in_.scope != Scope::All) {
      for (const uint64_t repeat : {last - (last > 0 ? 1 : 0), last}) {
        ForEachWrittenRange(repeat, [&](uint32_t, uint32_t groups) { end = std::max(end, ResultAt(repeat, groups)); });
      }
    }
    core_.RequireMapped(in_.dst.place, 0, end - in_.dst.place.address, in_.api, true);
    core_.RequireAligned(in_.dst.place, std::min(BytesPerRepeat(), kBlockBytes), in_.api, "the destination");
  }

  bool ReadsEarlierResults() const {
    const std::byte* const begin = std::max(ResultAt(0, 0), src_.Base());
    const uint64_t last = lanes_.Repeats() - 1;
    const std::byte* const end = std::min(ResultAt(last, 0) + BytesPerRepeat(), src_.Base() + src_.Extent(lanes_));
    const auto isAhead = [&](uint64_t repeat) {
      return ResultAt(repeat - 1, 0) + BytesPerRepeat() <= src_.At({repeat, 0, 0});
    };
    if (begin >= end || last == 0 || (isAhead(1) && isAhead(last))) return false;
    WrittenBytes written(begin, end);
    bool found = false;
    for (uint64_t repeat = 0; repeat <= last && !found; ++repeat) {
      lanes_.ForEachRunOf(repeat, granule_,
                          [&](const LaneRun& run) { found |= written.HasAnyOf(src_.At(run), src_.BytesOf(run)); });
      ForEachWrittenRange(repeat, [&](uint32_t first, uint32_t past) {
        written.Add(ResultAt(repeat, first), uint64_t{past - first} * ResultBytes());
      });
    }
    return found;
  }

  bool UsesScratch() const {
    return in_.scope == Scope::All && in_.scratch.kind == Operand::Kind::Tensor && !core_.Arch().reducesInRegisters &&
           !SumsOnScalarUnit() && lanes_.Repeats() > 1;
  }

  // Each round leaves one result for each repeat of the round before it, and the maxima and minima have an index too.
  // To trace an index back, every round is kept, each from the start of a block.
  uint64_t ScratchBytes() const {
    const uint64_t resultBytes = uint64_t{size_} * (in_.op == Op::Add ? 1 : 2);
    uint64_t round = lanes_.Repeats() * resultBytes;
    uint64_t earlier = 0;
    while (in_.result != Result::Value && round > resultBytes) {
      earlier += AlignUp(round, kBlockBytes);
      round = (round + kRepeatBytes - 1) / kRepeatBytes * resultBytes;
    }
    return earlier + round;
  }

  bool SumsOnScalarUnit() const {
    return in_.scope == Scope::All && in_.op == Op::Add && in_.lanes.form == Lanes::Form::Count &&
           !core_.Arch().reducesInRegisters;
  }

  void Fill(std::byte* values, uint64_t count) const {
    uint64_t identity = 0;
    if (in_.op != Op::Add) StoreNumber(&identity, type_, in_.op == Op::Max ? -INFINITY : INFINITY);
    simd::FindElementwise(Op::Copy, type_)(values, {&identity, true}, {}, count);
  }

  // Lays the repeats out side by side, with the operation's identity in the lanes that are masked off.
  void CollectValues() const {
    const uint64_t filled = lanes_.HasNoHoles() ? lanes_.Limit() : 0;
    Fill(values_ + filled * size_, lanes_.Repeats() * lanes_.PerRepeat() - filled);
    const simd::ConvertLoop widen =
        type_ != in_.src.type ? simd::FindConvert(type_, in_.src.type, Rounding::None) : nullptr;
    lanes_.ForEachRun(granule_, [&](const LaneRun& run) {
      std::byte* const values = values_ + run.repeat * RowBytes() + uint64_t{run.lane} * size_;
      if (widen != nullptr) return widen(values, src_.At(run), run.count);
      std::memcpy(values, src_.At(run), run.count * size_);
    });
  }

  // Reduces each `width` neighbours among `count` to one, into tree_. A sum saturates at each step. A maximum or
  // minimum carries a NaN to the end.
  void Combine(const std::byte* from, uint64_t count, uint64_t width) const {
    for (; width > 1; width /= 2, from = tree_) {
      if (count % 2 != 0) Fill(tree_ + count++ * size_, 1);
      combinePairs_(tree_, from, count /= 2);
      if (in_.op == Op::Add || width == 2) saturation_.Apply(tree_, count);
    }
  }

  // Adds `rows` rows of `width` values one after the other, into the first.
  void AddInSequence(std::byte* first, uint64_t rows, uint64_t width) const {
    const simd::Loop add = simd::FindElementwise(Op::Add, type_);
    for (uint64_t row = 1; row < rows; ++row) {
      add(first, {first}, {first + row * width * size_}, width);
      saturation_.Apply(first, width);
    }
  }

  // The lowest active lane that holds `value`, counted from the start of repeat `first`.
  uint32_t IndexOf(const std::byte* value, uint64_t first, uint64_t end) const {
    // The value has been saturated, so the lanes must be too.
    saturation_.Apply(values_ + first * RowBytes(), (end - first) * lanes_.PerRepeat());
    const bool isNan = std::isnan(LoadNumber(value, type_));
    const simd::Loop compare = simd::FindCompare(isNan ? Comparison::NotEqual : Comparison::Equal, type_);
    uint64_t index = ~0ULL;
    for (uint64_t repeat = first; repeat < end && index == ~0ULL; ++repeat) {
      lanes_.ForEachRunOf(repeat, 64, [&](const LaneRun& run) {
        const simd::Source lanes{values_ + repeat * RowBytes() + uint64_t{run.lane} * size_};
        uint64_t bits = 0;
        compare(&bits, lanes, isNan ? lanes : simd::Source{value, true}, run.count);
        if (bits != 0)
          index = std::min(index, (repeat - first) * lanes_.PerRepeat() + run.lane + std::countr_zero(bits));
      });
    }
    return static_cast<uint32_t>(index);
  }

  void StoreResult(std::byte* to, const std::byte* value, uint64_t firstRepeat, uint64_t endRepeat) const {
    if (in_.result != Result::Index) std::memcpy(to + (in_.result == Result::IndexThenValue ? size_ : 0), value, size_);
    if (in_.result == Result::Value) return;
    const uint64_t index = IndexOf(value, firstRepeat, endRepeat);
    if (size_ == 2 && index > UINT16_MAX && in_.scope == Scope::All)
      core_.Notice(FaultKind::BadArgument, "{}: the index of a 16-bit element must be at most 65535, but is {}",
                   in_.api, index);
    std::memcpy(to + (in_.result == Result::ValueThenIndex ? size_ : 0), &index,
                in_.result == Result::Index ? sizeof(uint32_t) : size_);
  }

  void ReduceGroups() const {
    Combine(values_, lanes_.Repeats() * lanes_.PerRepeat(), GroupLanes());
    const uint32_t groups = lanes_.PerRepeat() / GroupLanes();
    for (uint64_t repeat = 0; repeat < lanes_.Repeats(); ++repeat) {
      const std::byte* results = tree_ + repeat * groups * size_;
      if (in_.scope == Scope::Repeat) {
        StoreResult(ResultAt(repeat, 0), results, repeat, repeat + 1);
        continue;
      }
      ForEachWrittenRange(repeat, [&](uint32_t first, uint32_t end) {
        std::memcpy(ResultAt(repeat, first), results + uint64_t{first} * size_, uint64_t{end - first} * size_);
      });
    }
    if (in_.scope == Scope::Repeat && in_.op == Op::Add) {
      AddInSequence(tree_, lanes_.Repeats(), 1);
      std::memcpy(&core_.registers.lastSum, tree_, size_);
    }
  }

  void ReduceAll() const {
    constexpr uint64_t kMostRepeatsAddedByLane = 4;
    uint64_t repeats = lanes_.Repeats();
    const bool counted = in_.lanes.form == Lanes::Form::Count || core_.registers.maskIsCount;
    if (core_.Arch().reducesInRegisters && in_.op == Op::Add && counted && repeats <= kMostRepeatsAddedByLane) {
      AddInSequence(values_, std::exchange(repeats, 1), lanes_.PerRepeat());
    }
    Combine(values_, repeats * lanes_.PerRepeat(), lanes_.PerRepeat());
    SumsOnScalarUnit() ? AddInSequence(tree_, repeats, 1) : Combine(tree_, repeats, std::bit_ceil(repeats));
    StoreResult(ResultAt(0, 0), tree_, 0, repeats);
    if (in_.op == Op::Add) std::memcpy(&core_.registers.lastSum, tree_, size_);
  }

  Core& core_;
  const ReduceInstruction& in_;
  const ElementType type_;
  const uint32_t size_;
  const ActiveLanes lanes_;
  const Layout src_;
  const uint32_t granule_;
  const simd::PairLoop combinePairs_;
  const Saturation saturation_;
  std::byte* values_ = nullptr;
  std::byte* tree_ = nullptr;
};

}  // namespace

void Issue(const ReduceInstruction& instruction) { IssueOnAiv<Reduction>(instruction); }

void FindLastExtreme(ElementType type, void* value, void* index) {
  Core& core = Enter();
  const Candidates& candidates = core.lastExtreme;
  if (candidates.count == 0 || candidates.type != type) {
    core.Fail(FaultKind::BadArgument, "GetReduceRepeatMaxMinSpr must follow a maximum or minimum of repeats of {}",
              NameOf(type));
  }
  const uint64_t size = BytesOf(type);
  const simd::Loop pick = simd::FindElementwise(candidates.op, type);
  uint64_t winner = 0;
  std::memcpy(value, candidates.values.data(), size);
  for (uint64_t lane = 1; lane < candidates.count && !std::isnan(LoadNumber(value, type)); ++lane) {
    const long double before = LoadNumber(value, type);
    pick(value, {value}, {&candidates.values[lane * size]}, 1);
    if (LoadNumber(value, type) != before) winner = lane;
  }
  std::memcpy(index, &winner, size);
}

}  // namespace asctwin
