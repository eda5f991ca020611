// Runs CastDequant from int16 to 8 bits.
#include <bit>
#include <cmath>
#include <cstring>

#include "device/operands.h"
#include "device/walker.h"

namespace asctwin {
namespace {

constexpr uint32_t kScaledLanes = kQuantizersInTable;
constexpr uint64_t kTableBytes = kQuantizersInTable * sizeof(uint64_t);

// What becomes of one lane of each block.
class LaneRule {
 public:
  LaneRule() = default;
  explicit LaneRule(uint64_t bits)
      : scale_(std::bit_cast<float>(static_cast<uint32_t>(bits) & kScaleBitsUsed)),
        offset_(static_cast<double>(static_cast<int64_t>(bits << (55 - kQuantizerOffsetBit)) >> 55)),
        lowest_((bits >> kQuantizerSignBit & 1) != 0 ? -128 : 0) {}

  uint8_t Apply(int16_t value) const {
    // Adding this leaves no bits for a fraction, and so rounds to nearest even.
    constexpr double kRounder = 0x1.8p52;
    const double exact = value * scale_ + offset_;
    if (std::isnan(exact)) return 0;
    return static_cast<uint8_t>(std::bit_cast<uint64_t>(std::clamp(exact, lowest_, lowest_ + 255) + kRounder));
  }

 private:
  static constexpr uint32_t kScaleBitsUsed = 0xFFFFE000;  // Ten bits of mantissa.

  double scale_ = 0;
  double offset_ = 0;
  double lowest_ = 0;
};

void RequireScale(Core& core, const ScaledCastInstruction& in) {
  const Registers& registers = core.registers;
  if (in.usesTable ? registers.quantizerTable.origin == nullptr : !registers.quantizerIsSet) {
    core.Fail(FaultKind::BadArgument, "{}: isVecDeq is {}, so SetDeqScale({}) must come first", in.api, in.usesTable,
              in.usesTable ? "tensor, vdeqInfo" : "scale, offset, signMode");
  }
  if (in.usesTable)
    RequireOperand(core, in.api, "the tensor of SetDeqScale", registers.quantizerTable, kTableBytes, Use::Read);
}

}  // namespace

void Issue(const ScaledCastInstruction& in) {
  if (coreRole.isCube) return;
  Core& core = Enter();
  const ActiveLanes lanes(core, in.lanes, BitsOf(in.src.type), in.api);
  if (lanes.Empty()) return;
  // The destination steps from block to block with the source.
  Operand wide = in.dst;
  wide.type = in.src.type;
  const Layout blocks(core, wide, lanes);
  const Layout src(core, in.src, lanes);
  blocks.Require(core, lanes, in.api, "the destination", true);
  src.Require(core, lanes, in.api, "the source", false);
  RequireScale(core, in);
  const auto resultsOf = [&](const Run& run) {
    return blocks.At(run) - run.lane % kScaledLanes + (in.upperHalf ? kScaledLanes : 0);
  };
  const Place& table = core.registers.quantizerTable;

  if (core.listener != nullptr) {
    std::vector<Flow>& flows = core.BeginFootprint(in.api, Pipe::V).flows;
    lanes.ForEachRun(kScaledLanes, [&](const Run& run) {
      const Span rules{&table, BitAddress(table.address) + uint64_t{run.lane % kScaledLanes} * 64, 64, run.count};
      flows.push_back({Flow::Kind::Lanes,
                       ByteSpan(in.dst.place, resultsOf(run), run.count),
                       {src.SpanOf(run), in.usesTable ? rules : Span{}}});
    });
    core.Announce();
  }

  LaneRule rules[kScaledLanes];
  for (uint32_t lane = 0; lane < kScaledLanes; ++lane)
    rules[lane] = LaneRule(in.usesTable ? reinterpret_cast<uint64_t*>(table.address)[lane] : core.registers.quantizer);
  lanes.ForEachRun(kScaledLanes, [&](const Run& run) {
    const auto* values = reinterpret_cast<const int16_t*>(src.At(run));
    uint8_t results[kScaledLanes];
    for (uint32_t i = 0; i < run.count; ++i) results[i] = rules[run.lane % kScaledLanes + i].Apply(values[i]);
    std::memcpy(resultsOf(run), results, run.count);
  });
}

}  // namespace asctwin
