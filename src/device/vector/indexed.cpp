// Runs Gather, Scatter, Gatherb and Brcb.
#include <cstring>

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
        lanes_(byBlock_ ? ActiveLanes::FirstOf(uint64_t{instruction.lanes.repeats} * kBlocksPerRepeat * unitLanes_,
                                               kBlocksPerRepeat * unitLanes_)
                        : ActiveLanes(core, instruction.lanes, 8 * elementBytes_, instruction.api)),
        walked_(core, scatters_ ? instruction.src : instruction.dst, lanes_),
        indexed_((scatters_ ? instruction.dst : instruction.src).place),
        granule_(Layout::GranuleOf({&walked_}, lanes_)) {}

  bool Plan() const {
    if (lanes_.Empty()) return false;
    walked_.Require(core_, lanes_, in_.api, scatters_ ? "the source" : "the destination", !scatters_);
    core_.RequireAligned(indexed_, kBlockBytes, in_.api, scatters_ ? "the destination" : "the source");
    if (Spreads()) {
      core_.RequireMapped(indexed_, 0, static_cast<int64_t>(lanes_.Repeats() * SpreadBytes()), in_.api, false);
      return true;
    }

    const uint64_t units = UnitOf({lanes_.Repeats() - 1, lanes_.EndOf(lanes_.Repeats() - 1), 0});
    core_.RequireMapped(in_.offsets.place, 0, static_cast<int64_t>(units * sizeof(uint32_t)), in_.api, false);
    core_.RequireAligned(in_.offsets.place, kBlockBytes, in_.api, "the offsets");
    return true;
  }

  void CheckRules() const {
    const uint32_t unitBytes = unitLanes_ * elementBytes_;
    uint64_t stray = 0;
    if (Spreads()) return;
    lanes_.ForEachRun(granule_, [&](const LaneRun& run) {
      for (const uint32_t offset : std::span(OffsetsOf(run), run.count / unitLanes_)) {
        if (((in_.baseOffset + offset) & (unitBytes - 1)) != 0) stray = uint64_t{in_.baseOffset} + offset;
      }
    });
    if (stray != 0)
      core_.Notice(FaultKind::Misaligned, "{}: offsets count bytes and must be multiples of {}, but one is {}", in_.api,
                   unitBytes, stray);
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
      flows.push_back({Flow::Kind::Address, {}, {ByteSpan(in_.offsets.place, offsets, count * sizeof(uint32_t))}});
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
  const uint32_t* OffsetsOf(const LaneRun& run) const {
    return reinterpret_cast<const uint32_t*>(in_.offsets.place.address) + UnitOf(run);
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
};

}  // namespace

void Issue(const IndexedInstruction& instruction) { IssueOnAiv<IndexedMove>(instruction); }

}  // namespace asctwin
