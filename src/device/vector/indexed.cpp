// Runs Gather, Scatter, Gatherb and Brcb.
#include <algorithm>
#include <cstring>
#include <vector>

#include "device/core/operands.h"
#include "device/vector/lane_rules.h"
#include "device/vector/rules.h"
#include "device/vector/walker.h"
#include "numerics/elements.h"

namespace asctwin {
namespace {

using IndexedKind = IndexedInstruction::Kind;

// One operand is walked in the usual way, a unit at a time, and each unit's offset says where it lies in the other.
class IndexedMove : public Step {
 public:
  IndexedMove(Core& core, const IndexedInstruction& instruction)
      : core_(core),
        in_(instruction),
        scatters_(instruction.kind == IndexedKind::Scatter),
        byBlock_(instruction.kind == IndexedKind::GatherBlocks || instruction.kind == IndexedKind::Spread),
        elementBytes_(BytesOf(instruction.dst.type)),
        unitLanes_(byBlock_ ? kBlockBytes / elementBytes_ : 1),
        lanes_(byBlock_ ? WholeRepeats() : ActiveLanes(core, instruction.lanes, 8 * elementBytes_, instruction.api)),
        walked_(core, scatters_ ? instruction.src : instruction.dst, lanes_),
        indexed_((scatters_ ? instruction.dst : instruction.src).place),
        granule_(Layout::GranuleOf({&walked_}, lanes_)) {}

  bool Plan() {
    if (lanes_.Empty()) return false;
    walked_.Require(core_, lanes_, in_.api, scatters_ ? "the source" : "the destination", !scatters_);
    core_.RequireAligned(indexed_, kBlockBytes, in_.api, scatters_ ? "the destination" : "the source");
    if (Spreads()) {
      core_.RequireMapped(indexed_, 0, static_cast<int64_t>(lanes_.Repeats() * SpreadBytes()), in_.api, false);
      return true;
    }

    // Run only checks the largest offsets, so a tensor that starts before the UB must be caught here.
    core_.RequireMapped(indexed_, 0, 0, in_.api, scatters_);
    const uint64_t units = UnitOf({lanes_.Repeats() - 1, lanes_.EndOf(lanes_.Repeats() - 1), 0});
    core_.RequireMapped(in_.offsets.place, 0, static_cast<int64_t>(units * sizeof(uint32_t)), in_.api, false);
    core_.RequireAligned(in_.offsets.place, kBlockBytes, in_.api, "the offsets", sizeof(uint32_t));
    offsets_ = reinterpret_cast<const uint32_t*>(in_.offsets.place.address);
    // An offset must not change between its check and its use.
    if (scatters_ || Overlap(BytesAt(in_.offsets.place, 0, units * sizeof(uint32_t)), WalkedBytes()))
      offsets_ = static_cast<uint32_t*>(std::memcpy(Staging<uint32_t>(units), offsets_, units * sizeof(uint32_t)));
    return true;
  }

  void CheckRules() const {
    core_.Check(in_.api, {BlockStrideOf(in_.dst, lanes_)});
    if (Spreads()) return CheckSpreadIsApart();
    CheckIsApart(CheckOffsets());
    if (scatters_) CheckOffsetsDiffer();
  }

  Work Describe() const {
    const Operation operation = Spreads() ? Operation::Broadcast : scatters_ ? Operation::Scatter : Operation::Gather;
    return {in_.api, operation, in_.dst.type, in_.dst.type, lanes_.Count()};
  }

  void AddFlows(Footprint& footprint) const {
    std::vector<Flow>& flows = footprint.flows;
    if (Spreads()) {
      return lanes_.ForEachRun(unitLanes_, [&](const LaneRun& run) {
        flows.push_back({Flow::Kind::Merge,
                         walked_.SpanOf(run),
                         {ByteSpan(indexed_, indexed_.address + UnitOf(run) * elementBytes_, elementBytes_)}});
      });
    }
    const uint32_t unitBytes = unitLanes_ * elementBytes_;
    lanes_.ForEachRun(granule_, [&](const LaneRun& run) {
      const uint32_t* offsets = OffsetsOf(run);
      const uint64_t count = run.count / unitLanes_;
      flows.push_back({Flow::Kind::Address,
                       {},
                       {BytesAt(in_.offsets.place, UnitOf(run) * sizeof(uint32_t), count * sizeof(uint32_t))}});
      for (uint64_t i = 0; i < count; ++i) {
        const uint64_t offset = uint64_t{in_.baseOffset} + offsets[i];
        const Span chosen = ByteSpan(indexed_, indexed_.address + offset, unitBytes);
        const Span walked = ByteSpan((scatters_ ? in_.src : in_.dst).place, walked_.At(run) + i * unitBytes, unitBytes);
        flows.push_back({Flow::Kind::Lanes, scatters_ ? chosen : walked, {scatters_ ? walked : chosen}});
      }
    });
  }

  void Run() const {
    if (Spreads()) return Spread();

    const uint32_t unitBytes = unitLanes_ * elementBytes_;
    std::byte* base = indexed_.address + in_.baseOffset;
    lanes_.ForEachRun(granule_, [&](const LaneRun& run) {
      const uint32_t* offsets = OffsetsOf(run);
      const uint64_t count = run.count / unitLanes_;
      const int64_t furthest = int64_t{in_.baseOffset} + simd::Largest(offsets, count);
      core_.RequireMapped(indexed_, furthest, furthest + unitBytes, in_.api, scatters_);
      std::byte* walked = walked_.At(run);
      if (in_.kind == IndexedKind::Gather) return simd::FindGather(8 * elementBytes_)(walked, base, offsets, count);
      for (uint64_t i = 0; i < count; ++i, walked += unitBytes) {
        scatters_ ? std::memmove(base + offsets[i], walked, unitBytes)
                  : std::memmove(walked, base + offsets[i], unitBytes);
      }
    });
  }

 private:
  bool Spreads() const { return in_.kind == IndexedKind::Spread; }
  // What Brcb reads for each repeat.
  uint64_t SpreadBytes() const { return uint64_t{kBlocksPerRepeat} * elementBytes_; }
  uint64_t UnitOf(const LaneRun& run) const { return (run.repeat * lanes_.PerRepeat() + run.lane) / unitLanes_; }
  const uint32_t* OffsetsOf(const LaneRun& run) const { return offsets_ + UnitOf(run); }
  uint32_t UnitBytes() const { return unitLanes_ * elementBytes_; }
  Span WalkedBytes() const { return BytesAt((scatters_ ? in_.src : in_.dst).place, 0, walked_.Extent(lanes_)); }

  ActiveLanes WholeRepeats() const {
    if (in_.lanes.repeats == 0) NoticeNoWork(core_, in_.api, "repeatTime");
    const uint32_t perRepeat = kBlocksPerRepeat * unitLanes_;
    return ActiveLanes::FirstOf(uint64_t{RepeatsOf(core_, in_.lanes, in_.api)} * perRepeat, perRepeat);
  }

  // Calls `visit` with where each unit of a repeat lies in the walked operand, and in the indexed one.
  template <class Visit>
  void ForEachUnitOf(uint64_t repeat, Visit visit) const {
    lanes_.ForEachRunOf(repeat, unitLanes_, [&](const LaneRun& run) {
      visit(walked_.At(run), indexed_.address + in_.baseOffset + *OffsetsOf(run));
    });
  }

  // Shipped operators spread in place.
  void CheckSpreadIsApart() const {
    if (!Overlap(WalkedBytes(), BytesAt(indexed_, 0, lanes_.Repeats() * SpreadBytes()))) return;
    WrittenBytes written(indexed_.address, indexed_.address + lanes_.Repeats() * SpreadBytes());
    lanes_.ForEachRun(granule_, [&](const LaneRun& run) { written.Add(walked_.At(run), walked_.BytesOf(run)); });
    if (!written.HasAnyOf(indexed_.address, lanes_.Repeats() * SpreadBytes())) return;
    core_.Notice({.kind = FaultKind::BadArgument,
                  .site = core_.site,
                  .message = fmt::format("{}: the destination must not overlap the source", in_.api),
                  .severity = Severity::Warning});
  }

  // Returns the largest one.
  uint32_t CheckOffsets() const {
    uint32_t largest = 0;
    uint64_t stray = 0;
    const uint32_t lowBits = UnitBytes() - 1;
    lanes_.ForEachRun(granule_, [&](const LaneRun& run) {
      for (const uint32_t offset : std::span(OffsetsOf(run), run.count / unitLanes_)) {
        largest = std::max(largest, offset);
        if (((in_.baseOffset + offset) & lowBits) != 0) stray = uint64_t{in_.baseOffset} + offset;
      }
    });
    if (stray != 0)
      core_.Notice(FaultKind::Misaligned, "{}: offsets count bytes and must be multiples of {}, but one is {}", in_.api,
                   UnitBytes(), stray);
    // One that is past the UB fails the launch.
    const bool isNarrow = core_.Arch().hasNarrowGatherOffsets && UnitBytes() <= 2 && largest < core_.LocalBytes();
    core_.Check(in_.api, {Limit{"each offset", largest, 0, int64_t{UnitBytes()} * 65536 - 1}.If(isNarrow)});
    return largest;
  }

  // Shipped operators gather in place, where no repeat needs what an earlier one has overwritten.
  void CheckIsApart(uint32_t largestOffset) const {
    const Span walked = WalkedBytes();
    if (!Overlap(walked, BytesAt(indexed_, in_.baseOffset, uint64_t{largestOffset} + UnitBytes()))) return;
    WrittenBytes written(walked_.Base(), walked_.Base() + walked.count);
    Sharing sharing = Sharing::None;
    const auto readsWritten = [&](uint64_t repeat) {
      bool found = false;
      ForEachUnitOf(repeat, [&](const std::byte* inTurn, const std::byte* chosen) {
        found |= inTurn != chosen && written.HasAnyOf(scatters_ ? inTurn : chosen, UnitBytes());
      });
      return found;
    };
    for (uint64_t repeat = 0; repeat < lanes_.Repeats() && sharing != Sharing::AcrossRepeats; ++repeat) {
      const bool isAcross = readsWritten(repeat);
      ForEachUnitOf(repeat, [&](const std::byte* inTurn, const std::byte* chosen) {
        written.Add(scatters_ ? chosen : inTurn, UnitBytes());
      });
      if (readsWritten(repeat)) sharing = isAcross ? Sharing::AcrossRepeats : Sharing::WithinRepeat;
    }
    NoticeSharing(core_, in_.api, sharing, in_.dst.place.address, in_.src.place.address, Severity::Warning);
  }

  // It is harmless where the lanes hold the same value, but which of two others stays is not defined.
  void CheckOffsetsDiffer() const {
    std::vector<std::pair<const std::byte*, const std::byte*>> moves;
    for (uint64_t repeat = 0; repeat < lanes_.Repeats(); ++repeat)
      ForEachUnitOf(repeat, [&](const std::byte* from, const std::byte* to) { moves.emplace_back(to, from); });
    std::sort(moves.begin(), moves.end());
    const auto isSamePlace = [](const auto& a, const auto& b) { return a.first == b.first; };
    const auto clashes = [&](const auto& a, const auto& b) {
      return isSamePlace(a, b) && std::memcmp(a.second, b.second, UnitBytes()) != 0;
    };
    auto twice = std::adjacent_find(moves.begin(), moves.end(), clashes);
    const Severity severity = twice != moves.end() ? Severity::Error : Severity::Warning;
    if (twice == moves.end()) twice = std::adjacent_find(moves.begin(), moves.end(), isSamePlace);
    if (twice == moves.end()) return;
    core_.Notice({.kind = FaultKind::BadArgument,
                  .site = core_.site,
                  .message = fmt::format("{}: the offsets must all differ, but two are {}", in_.api,
                                         twice->first - indexed_.address - in_.baseOffset),
                  .severity = severity});
  }

  void Spread() const {
    const uint64_t repeatBytes = SpreadBytes();
    const simd::SpreadLoop spread = simd::FindSpread(8 * elementBytes_);
    for (uint64_t repeat = 0; repeat < lanes_.Repeats(); ++repeat) {
      uint64_t elements[kBlocksPerRepeat];
      std::memcpy(elements, indexed_.address + repeat * repeatBytes, repeatBytes);
      spread(walked_.At({repeat, 0, 0}), size_t{in_.dst.blockStride} * kBlockBytes, elements, kBlocksPerRepeat);
    }
  }

  Core& core_;
  const IndexedInstruction& in_;
  const bool scatters_;
  const bool byBlock_;
  const uint32_t elementBytes_;
  const uint32_t unitLanes_;
  const ActiveLanes lanes_;
  const Layout walked_;
  const Place& indexed_;
  const uint32_t granule_;
  const uint32_t* offsets_ = nullptr;
};

}  // namespace

void Issue(const IndexedInstruction& instruction) { IssueOnAiv<IndexedMove>(instruction); }

}  // namespace asctwin
