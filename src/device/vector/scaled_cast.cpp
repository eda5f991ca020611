// Runs CastDequant from int16 to 8 bits.
#include <bit>
#include <cmath>
#include <cstring>

#include "device/core/operands.h"
#include "device/vector/lane_rules.h"
#include "device/vector/walker.h"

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
  const SpecialRegisters& registers = core.registers;
  if (in.usesTable ? registers.quantizerTable.origin == nullptr : !registers.quantizerIsSet) {
    core.Fail(FaultKind::BadArgument, "{}: isVecDeq is {}, so SetDeqScale({}) must come first", in.api, in.usesTable,
              in.usesTable ? "tensor, vdeqInfo" : "scale, offset, signMode");
  }
  if (in.usesTable)
    RequireOperand(core, in.api, "the tensor of SetDeqScale", registers.quantizerTable, kTableBytes, Use::Read);
}

class ScaledCast : public Step {
 public:
  ScaledCast(Core& core, const ScaledCastInstruction& instruction)
      : core_(core),
        in_(instruction),
        lanes_(core, in_.lanes, BitsOf(in_.src.type), in_.api),
        wide_{in_.dst.place, in_.dst.kind, in_.src.type, in_.dst.blockStride, in_.dst.repeatStride},
        blocks_(core, wide_, lanes_),
        src_(core, in_.src, lanes_),
        table_(core.registers.quantizerTable) {}

  bool Plan() const {
    if (lanes_.Empty()) return false;
    blocks_.Require(core_, lanes_, in_.api, "the destination", true);
    src_.Require(core_, lanes_, in_.api, "the source", false);
    RequireScale(core_, in_);
    return true;
  }

  void CheckRules() const {
    core_.Check(in_.api, {BlockStrideOf(wide_, lanes_)});
    const bool isSigned = (core_.registers.quantizer >> kQuantizerSignBit & 1) != 0;
    if (in_.usesTable || isSigned == (in_.dst.type == ElementType::Int8)) return;
    // The bytes are the same whichever type the tensor has, so a kernel can still read them rightly.
    core_.Notice({.kind = FaultKind::BadArgument,
                  .site = core_.site,
                  .message = fmt::format("{}: SetDeqScale has signMode {}, so the destination must be of {}", in_.api,
                                         isSigned, isSigned ? "int8_t" : "uint8_t"),
                  .severity = Severity::Warning});
  }

  Work Describe() const {
    return {in_.api, Operation::Elementwise, in_.dst.type, in_.src.type, lanes_.Count(), Op::Cast};
  }

  void AddFlows(Footprint& footprint) const {
    lanes_.ForEachRun(kScaledLanes, [&](const LaneRun& run) {
      const Span rules{&table_, BitAddress(table_.address) + uint64_t{run.lane % kScaledLanes} * 64, 64, run.count};
      footprint.flows.push_back({Flow::Kind::Lanes,
                                 ByteSpan(in_.dst.place, ResultsOf(run), run.count),
                                 {src_.SpanOf(run), in_.usesTable ? rules : Span{}}});
    });
  }

  void Run() const {
    LaneRule rules[kScaledLanes];
    for (uint32_t lane = 0; lane < kScaledLanes; ++lane)
      rules[lane] = LaneRule(in_.usesTable ? ElementAt<uint64_t>(table_.address, lane) : core_.registers.quantizer);
    lanes_.ForEachRun(kScaledLanes, [&](const LaneRun& run) {
      const auto* values = reinterpret_cast<const int16_t*>(src_.At(run));
      uint8_t results[kScaledLanes];
      for (uint32_t i = 0; i < run.count; ++i) results[i] = rules[run.lane % kScaledLanes + i].Apply(values[i]);
      std::memcpy(ResultsOf(run), results, run.count);
    });
  }

 private:
  std::byte* ResultsOf(const LaneRun& run) const {
    return blocks_.At(run) - run.lane % kScaledLanes + (in_.upperHalf ? kScaledLanes : 0);
  }

  Core& core_;
  const ScaledCastInstruction& in_;
  const ActiveLanes lanes_;
  const Operand wide_;  // The destination steps from block to block with the source, as if it had its type.
  const Layout blocks_;
  const Layout src_;
  const Place& table_;
};

}  // namespace

void Issue(const ScaledCastInstruction& instruction) { IssueOnAiv<ScaledCast>(instruction); }

}  // namespace asctwin
