// Runs BilinearInterpolation. Each product and each partial sum is rounded to half.
#include <cstring>

#include "device/core/operands.h"
#include "device/vector/arithmetic.h"
#include "device/vector/walker.h"

namespace asctwin {
namespace {

constexpr ElementType kType = ElementType::Float16;
constexpr uint64_t kSize = sizeof(Half);
constexpr uint32_t kBlockLanes = kBlockBytes / kSize;

class Interpolation : public Step {
 public:
  Interpolation(Core& core, const InterpolateInstruction& instruction)
      : core_(core),
        in_(instruction),
        lanes_(core, instruction.lanes, BitsOf(kType), instruction.api),
        dst_(core, instruction.dst, lanes_),
        gatheredRepeats_(lanes_.Repeats() * instruction.terms) {}

  bool Plan() const {
    if (gatheredRepeats_ == 0) return false;
    const uint64_t blocks = gatheredRepeats_ * kBlocksPerRepeat;
    dst_.Require(core_, lanes_, in_.api, "the destination", true);
    RequireOperand(core_, in_.api, "the source", in_.src, kBlockBytes, Use::Read);
    RequireOperand(core_, in_.api, "the offsets", in_.offsets, blocks * sizeof(uint32_t), Use::Read);
    RequireOperand(core_, in_.api, "the weights", in_.weights,
                   (in_.weighsEachBlock ? blocks : gatheredRepeats_) * kSize, Use::Read);
    RequireScratch(core_, in_.api, in_.scratch, ScratchBytes());
    return true;
  }

  Work Describe() const { return {in_.api, Operation::HighLevel, kType, kType, lanes_.Count() * in_.terms}; }

  void AddFlows(Footprint& footprint) const {
    Spoil(footprint, in_.scratch, ScratchBytes());
    const auto halves = [](const Place& place, uint64_t offset, uint64_t count) {
      return Span{&place, BitAddress(place.address + offset), BitsOf(kType), count};
    };
    lanes_.ForEachRun(kBlockLanes, [&](const LaneRun& run) {
      const Span sum = dst_.SpanOf(run);
      for (uint32_t number = 0; number < in_.terms; ++number) {
        const Term term = TermOf(run, number);
        footprint.flows.push_back({Flow::Kind::Address, {}, {BytesAt(in_.offsets, term.offset, sizeof(uint32_t))}});
        footprint.flows.push_back({Flow::Kind::Lanes,
                                   sum,
                                   {halves(in_.src, term.values, run.count), halves(in_.weights, term.weight, 1),
                                    number > 0 ? sum : Span{}}});
      }
    });
  }

  void Run() const {
    const simd::Loop multiply = simd::FindElementwise(Op::Mul, kType);
    const simd::Loop add = simd::FindElementwise(Op::Add, kType);
    const Saturation saturation(core_, kType);
    lanes_.ForEachRun(kBlockLanes, [&](const LaneRun& run) {
      std::byte sum[kBlockBytes];
      std::byte product[kBlockBytes];
      for (uint32_t number = 0; number < in_.terms; ++number) {
        const Term term = TermOf(run, number);
        std::byte* const result = number == 0 ? sum : product;
        multiply(result, {in_.src.address + term.values}, {in_.weights.address + term.weight, true}, run.count);
        saturation.Apply(result, run.count);
        if (number == 0) continue;
        add(sum, {sum}, {product}, run.count);
        saturation.Apply(sum, run.count);
      }
      std::memcpy(dst_.At(run), sum, run.count * kSize);
    });
  }

 private:
  // Bytes into the offsets, the source and the weights.
  struct Term {
    uint64_t offset;
    uint64_t values;
    uint64_t weight;
  };

  // The 910B gathers the blocks there.
  uint64_t ScratchBytes() const { return core_.Arch().runsHighLevelInRegisters ? 0 : gatheredRepeats_ * kRepeatBytes; }

  Term TermOf(const LaneRun& run, uint32_t number) const {
    const uint64_t repeat = run.repeat * in_.terms + number;
    const uint64_t block = repeat * kBlocksPerRepeat + run.lane / kBlockLanes;
    const int64_t offset = ElementAt<uint32_t>(in_.offsets.address, block);
    core_.RequireMapped(in_.src, offset, offset + kBlockBytes, in_.api, false);
    if (offset % kBlockBytes != 0) {
      core_.Fail(FaultKind::Misaligned, "{}: offsets count bytes and must be multiples of {}, but one is {}", in_.api,
                 kBlockBytes, offset);
    }
    return {block * sizeof(uint32_t), offset + run.lane % kBlockLanes * kSize,
            (in_.weighsEachBlock ? block : repeat) * kSize};
  }

  Core& core_;
  const InterpolateInstruction& in_;
  const ActiveLanes lanes_;
  const Layout dst_;
  const uint64_t gatheredRepeats_;
};

}  // namespace

void Issue(const InterpolateInstruction& instruction) { IssueOnAiv<Interpolation>(instruction); }

}  // namespace asctwin
