// Runs the high-level APIs that place elements without computing on them: broadcasts, padding, layouts and masks.
#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "device/adv/high_level.h"
#include "device/core/operands.h"
#include "device/vector/walker.h"
#include "numerics/elements.h"
#include "simd/simd.h"

namespace asctwin {
namespace {

using Axis = MoveInstruction::Axis;

constexpr uint32_t kFractal = 16;

// Calls `visit` with the offsets in the destination and the source of each point.
template <class Visit>
void ForEachPoint(std::span<const Axis> axes, uint64_t dst, uint64_t src, const Visit& visit) {
  if (axes.empty()) return visit(dst, src);
  for (uint64_t i = 0; i < axes[0].count; ++i)
    ForEachPoint(axes.subspan(1), dst + i * axes[0].dstStep, src + i * axes[0].srcStep, visit);
}

class MoveStep : public HighLevelStep<MoveInstruction> {
 public:
  using HighLevelStep::HighLevelStep;

  bool Plan() {
    uint64_t dstExtent = in_.dstOffset + 1;
    srcExtent_ = in_.srcOffset + 1;
    for (const Axis& axis : in_.axes) {
      if (axis.count == 0) return false;
      if (axis.count > 1) axes_[rank_++] = axis;
      // Steps that are past the UB fail alike, and this keeps the sums from overflowing.
      dstExtent += (axis.count - 1) * std::min<uint64_t>(axis.dstStep, core_.LocalBytes());
      srcExtent_ += (axis.count - 1) * std::min<uint64_t>(axis.srcStep, core_.LocalBytes());
    }
    ResetMaskAfterCount(core_);
    const auto operands = {SpanOf(in_.dst, 0, dstExtent), SpanOf(in_.src, 0, srcExtent_)};
    RequireOperands(core_, in_.api, operands, 1);
    BeginHighLevel(core_, in_.api, in_.temporary, operands);
    if (rank_ != 0 && axes_[rank_ - 1].dstStep == 1 && axes_[rank_ - 1].srcStep <= 1) run_ = axes_[--rank_];
    return true;
  }

  Work Describe() const {
    uint64_t elements = 1;
    for (const Axis& axis : in_.axes) elements *= axis.count;
    Work work = WorkOf(in_.api, in_.dst, in_.src, elements);
    work.op = Op::Copy;
    return work;
  }

  void AddFlows(Footprint& footprint) const {
    ForEachRun([&](uint64_t dst, uint64_t src) {
      footprint.flows.push_back({Flow::Kind::Lanes,
                                 SpanOf(in_.dst, dst, run_.count),
                                 {SpanOf(in_.src, src, run_.srcStep == 0 ? 1 : run_.count)}});
    });
  }

  void Run() const {
    const uint64_t bytes = BytesOf(in_.dst.type);
    std::byte* const source = Staging<std::byte>(srcExtent_ * bytes);
    const bool isTensor = in_.src.kind == Operand::Kind::Tensor;
    std::memcpy(source, isTensor ? static_cast<const void*>(in_.src.place.address) : &in_.scalar, srcExtent_ * bytes);
    const simd::Loop copy = simd::FindElementwise(Op::Copy, in_.dst.type);
    ForEachRun([&](uint64_t dst, uint64_t src) {
      copy(AddressOf(in_.dst, dst), {source + src * bytes, run_.srcStep == 0}, {}, run_.count);
    });
  }

 private:
  template <class Visit>
  void ForEachRun(const Visit& visit) const {
    ForEachPoint(std::span(axes_).first(rank_), in_.dstOffset, in_.srcOffset, visit);
  }

  std::array<Axis, MoveInstruction::kMostAxes> axes_;
  size_t rank_ = 0;
  Axis run_;  // The innermost axis, if its elements lie side by side.
  uint64_t srcExtent_ = 0;
};

bool IsSet(const Operand& mask, uint64_t element) {
  const std::byte* const address = AddressOf(mask, element);
  if (mask.type == ElementType::Bit) return (*address >> element % 8 & std::byte{1}) != std::byte{0};
  return std::any_of(address, address + BytesOf(mask.type), [](std::byte byte) { return byte != std::byte{0}; });
}

class ChooseStep : public HighLevelStep<ChooseInstruction> {
 public:
  using HighLevelStep::HighLevelStep;

  bool Plan() {
    if (count_ == 0) return false;
    if (in_.maskRowStep < in_.width)
      core_.Fail(FaultKind::BadArgument, "{}: a row of the mask must cover the source's {} elements, but covers {}",
                 in_.api, in_.width, in_.maskRowStep);
    ResetMaskAfterCount(core_);
    const auto operands = {All(in_.dst), All(in_.sources[0].operand), All(in_.sources[1].operand),
                           SpanOf(in_.mask, 0, ExtentOf(in_.rows, in_.maskRowStep, in_.width))};
    RequireOperands(core_, in_.api, operands, 1);
    BeginHighLevel(core_, in_.api, in_.temporary, operands);
    PackMask();
    return true;
  }

  Work Describe() const { return WorkOf(in_.api, in_.dst, in_.dst, count_); }

  void AddFlows(Footprint& footprint) const {
    const Span bits{nullptr, BitAddress(bits_), 1, count_};
    footprint.flows.push_back(
        {Flow::Kind::Select, All(in_.dst), {All(in_.sources[0].operand), All(in_.sources[1].operand), bits}});
    for (uint64_t row = 0; row < in_.rows; ++row) {
      const Span results = SpanOf(in_.dst, row * in_.width, in_.width);
      footprint.flows.push_back(
          {Flow::Kind::Lanes, results, {results, SpanOf(in_.mask, row * in_.maskRowStep, in_.width)}});
    }
  }

  void Run() const {
    const auto elements = [](const ChooseInstruction::Source& source) {
      return source.operand.kind == Operand::Kind::Tensor ? simd::Source{source.operand.place.address}
                                                          : simd::Source{&source.scalar, true};
    };
    simd::FindSelect(BitsOf(in_.dst.type))(in_.dst.place.address, bits_, 0, elements(in_.sources[0]),
                                           elements(in_.sources[1]), count_);
  }

 private:
  Span All(const Operand& operand) const { return SpanOf(operand, 0, count_); }

  void PackMask() {
    // The loop may read a whole vector of bits.
    const size_t bytes = count_ / 8 + 64;
    bits_ = Staging<uint8_t>(bytes);
    std::fill_n(bits_, bytes, 0);
    for (uint64_t row = 0, i = 0; row < in_.rows; ++row) {
      for (uint64_t column = 0; column < in_.width; ++column, ++i)
        bits_[i / 8] |= static_cast<uint8_t>(IsSet(in_.mask, row * in_.maskRowStep + column)) << i % 8;
    }
  }

  const uint64_t count_ = uint64_t{in_.rows} * in_.width;
  uint8_t* bits_ = nullptr;
};

}  // namespace

void Issue(const MoveInstruction& instruction) { IssueOnAiv<MoveStep>(instruction); }
void Issue(const ChooseInstruction& instruction) { IssueOnAiv<ChooseStep>(instruction); }

void Issue(const BroadcastInstruction& instruction) {
  if (coreRole.isAic) return;
  constexpr const char* kApi = "Broadcast";
  Core& core = Enter();
  const auto& [rank, dstShape, srcShape, dst, src, temporary] = instruction;
  if (rank == 0 || rank > MoveInstruction::kMostAxes)
    core.Fail(FaultKind::BadArgument, "{}: the rank must be 1 to 9, but is {}", kApi, rank);
  MoveInstruction move{kApi, dst, src, {}, temporary};
  uint64_t dstStep = 1;
  uint64_t srcStep = 1;
  for (uint32_t axis = rank; axis-- > 0;) {
    if (srcShape[axis] != 1 && srcShape[axis] != dstShape[axis])
      core.Fail(FaultKind::BadArgument, "{}: axis {} of the source must have the length 1 or {}, but has {}", kApi,
                axis, dstShape[axis], srcShape[axis]);
    move.axes[axis] = {dstShape[axis], dstStep, srcShape[axis] == 1 ? 0 : srcStep};
    dstStep *= dstShape[axis];
    srcStep *= srcShape[axis];
  }
  if (!core.Arch().runsHighLevelInRegisters && rank == 2 && srcShape[0] < dstShape[0] && srcShape[1] > 1)
    RequireWholeBlocks(core, kApi, src.type, srcShape[1]);
  Execute<MoveStep>(core, move);
}

void Issue(const PermuteInstruction& instruction) {
  if (coreRole.isAic) return;
  constexpr const char* kApi = "Transpose";
  Core& core = Enter();
  const Permutation permutation = instruction.permutation;
  const uint32_t b = instruction.shape[0];
  const uint32_t n = instruction.shape[1];
  const uint32_t s = instruction.shape[2];
  const uint32_t d = instruction.shape[3];
  const uint64_t matrix = uint64_t{s} * d;
  const auto move = [&](std::initializer_list<Axis> axes) {
    MoveInstruction whole{kApi, instruction.dst, instruction.src, {}, instruction.temporary};
    std::copy(axes.begin(), axes.end(), whole.axes);
    Execute<MoveStep>(core, whole);
  };
  // Takes the destination's steps for N, S and each 16 of D.
  const auto fromNz = [&](uint64_t nStep, uint64_t sStep, uint64_t dStep) {
    if (s % kFractal != 0 || d % kFractal != 0 || (permutation == Permutation::SwapHeadsToNz && n % kFractal != 0))
      core.Fail(FaultKind::BadArgument, "{} of NZ with padding is not supported yet; the shape is [{}, {}, {}, {}]",
                kApi, b, n, s, d);
    move({{b, n * matrix, n * matrix},
          {n, nStep, matrix},
          {d / kFractal, dStep, uint64_t{s} * kFractal},
          {s, sStep, kFractal},
          {kFractal, 1, 1}});
  };
  if (permutation <= Permutation::Matrix || core.Arch().runsHighLevelInRegisters) {
    switch (permutation) {
      case Permutation::SwapHeads:
      case Permutation::JoinHeads: return fromNz(d, uint64_t{n} * d, kFractal);
      case Permutation::SwapHeadsToNz: return fromNz(kFractal, uint64_t{n} * d, uint64_t{n} * kFractal);
      case Permutation::SplitHeads: return fromNz(matrix, d, kFractal);
      case Permutation::SplitHeadsToNz:
      case Permutation::JoinHeadsToNz: return fromNz(matrix, kFractal, uint64_t{s} * kFractal);
      case Permutation::Matrix:
      case Permutation::Order021: return move({{n, matrix, matrix}, {d, s, 1}, {s, 1, d}});
      case Permutation::Order102: return move({{s, uint64_t{n} * d, d}, {n, d, matrix}, {d, 1, 1}});
      case Permutation::Order210: return move({{d, uint64_t{s} * n, 1}, {s, n, d}, {n, 1, matrix}});
    }
  }
  core.Fail(FaultKind::BadArgument, "{} with a tiling and the TransposeType {} is not supported yet on {}", kApi,
            static_cast<int>(permutation), core.chip->name);
}

void Issue(const PackChannelsInstruction& instruction) {
  if (coreRole.isAic) return;
  constexpr const char* kApi = "TransData";
  Core& core = Enter();
  const auto& [packs, isFractal, batch, channels, depth, plane, dst, src, temporary] = instruction;
  const auto fractalsOf = [](uint32_t count) { return (uint64_t{count} + kFractal - 1) / kFractal; };
  const uint64_t paddedPlane = fractalsOf(plane) * kFractal;
  const uint64_t channelStep = depth * paddedPlane;
  // The steps of the packed side.
  const uint64_t pointStep = isFractal ? fractalsOf(batch) * kFractal * kFractal : kFractal;
  const uint64_t groupStep = plane * pointStep;
  const uint64_t depthStep = fractalsOf(channels) * groupStep;
  const uint64_t batchStep = isFractal ? kFractal : depth * depthStep;
  if (packs) {
    const uint64_t size = isFractal ? depth * depthStep : batch * batchStep;
    Execute<MoveStep>(
        core, MoveInstruction{kApi, dst, {}, {{static_cast<uint32_t>(std::min<uint64_t>(size, UINT32_MAX)), 1, 0}}});
  }
  for (uint32_t first = 0; first < channels; first += kFractal) {
    MoveInstruction move{kApi,
                         dst,
                         src,
                         {{batch, batchStep, channels * channelStep},
                          {depth, depthStep, paddedPlane},
                          {plane, pointStep, 1},
                          {std::min(kFractal, channels - first), 1, channelStep}},
                         temporary,
                         0,
                         first / kFractal * groupStep,
                         first * channelStep};
    if (!packs) {
      for (Axis& axis : move.axes) std::swap(axis.dstStep, axis.srcStep);
      std::swap(move.dstOffset, move.srcOffset);
    }
    Execute<MoveStep>(core, move);
  }
}

}  // namespace asctwin
