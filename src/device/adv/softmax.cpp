// Runs SoftMax and RmsNorm, a row at a time and in float.
#include <cmath>
#include <cstring>
#include <vector>

#include "device/adv/high_level.h"
#include "numerics/elements.h"
#include "simd/simd.h"

namespace asctwin {
namespace {

// Each result depends on all the used elements of its row, but padding only on itself.
void AddRowFlows(std::vector<Flow>& flows, const Rows& rows, uint64_t row, const Operand& dst, const Operand& src,
                 const Operand& weights) {
  const uint64_t first = row * rows.width;
  flows.push_back({Flow::Kind::Merge, SpanOf(dst, first, rows.used), {SpanOf(src, first, rows.used)}});
  flows.push_back({Flow::Kind::More, {}, {SpanOf(weights, 0, rows.used)}});
  if (const uint64_t padding = rows.width - rows.used; padding != 0) {
    flows.push_back({Flow::Kind::Lanes,
                     SpanOf(dst, first + rows.used, padding),
                     {SpanOf(src, first + rows.used, padding), SpanOf(weights, rows.used, padding)}});
  }
}

uint64_t ElementsIn(const Rows& rows) { return uint64_t{rows.count} * rows.width; }

class SoftMaxStep : public HighLevelStep<SoftMaxInstruction> {
 public:
  using HighLevelStep::HighLevelStep;

  bool Plan() const {
    const auto& [rows, dst, src, sums, maxima, temporary] = in_;
    if (rows.count == 0) return false;
    RequireRows(core_, kApi, rows);
    RequireWholeBlocks(core_, kApi, src.type, rows.width);
    const auto operands = {SpanOf(dst, 0, ElementsIn(rows)), SpanOf(sums, 0, rows.count * perBlock_),
                           SpanOf(maxima, 0, rows.count * perBlock_), SpanOf(src, 0, ElementsIn(rows))};
    RequireOperands(core_, kApi, operands, 3);
    BeginHighLevel(core_, kApi, temporary, operands, 3);
    return true;
  }

  Work Describe() const { return WorkOf(kApi, in_.dst, in_.src, ElementsIn(in_.rows)); }

  void AddFlows(Footprint& footprint) const {
    const auto& [rows, dst, src, sums, maxima, temporary] = in_;
    for (uint64_t row = 0; row < rows.count; ++row) {
      for (const Operand* total : {&sums, &maxima})
        footprint.flows.push_back({Flow::Kind::Merge,
                                   SpanOf(*total, row * perBlock_, perBlock_),
                                   {SpanOf(src, row * rows.width, rows.used)}});
      AddRowFlows(footprint.flows, rows, row, dst, src, {});
    }
  }

  void Run() const {
    const auto& [rows, dst, src, sums, maxima, temporary] = in_;
    float* const floats = Staging<float>(std::max<uint64_t>(rows.width, perBlock_));
    for (uint64_t row = 0; row < rows.count; ++row) {
      LoadFloats(floats, src, row * rows.width, rows.width);
      const simd::SoftMaxTotals totals = simd::SoftMax(floats, rows.used, rows.width);
      StoreFloats(core_, dst, row * rows.width, floats, rows.width);
      if (perBlock_ == 0) continue;
      for (const auto& [total, value] : {std::pair(&sums, totals.sum), std::pair(&maxima, totals.max)}) {
        std::fill_n(floats, perBlock_, value);
        StoreFloats(core_, *total, row * perBlock_, floats, perBlock_);
      }
    }
  }

 private:
  static constexpr const char* kApi = "SoftMax";

  // Each row's sum and maximum fill a block.
  const uint64_t perBlock_ = in_.sums.kind == Operand::Kind::Tensor ? kBlockBytes / BytesOf(in_.sums.type) : 0;
};

class AdjustRowsStep : public HighLevelStep<AdjustRowsInstruction> {
 public:
  AdjustRowsStep(Core& core, const AdjustRowsInstruction& instruction, bool& found)
      : HighLevelStep(core, instruction), found_(found) {}

  bool Plan() const {
    if (in_.rows.count == 0) return false;
    RequireRows(core_, kApi, in_.rows);
    RequireWholeBlocks(core_, kApi, in_.dst.type, in_.rows.width);
    RequireSpan(core_, kApi, SpanOf(in_.dst, 0, ElementsIn(in_.rows)), true);
    RequireSpan(core_, kApi, SpanOf(in_.maxima, 0, uint64_t{in_.rows.count} * in_.maximaStep), false);
    BeginHighLevel(core_, kApi, {}, {});
    return true;
  }

  Work Describe() const { return WorkOf(kApi, in_.dst, in_.maxima, ElementsIn(in_.rows)); }

  void AddFlows(Footprint& footprint) const {
    for (uint64_t row = 0; row < in_.rows.count; ++row) {
      footprint.flows.push_back({Flow::Kind::Merge,
                                 Matches(row) ? SpanOf(in_.dst, row * in_.rows.width, in_.rows.width) : Span{},
                                 {SpanOf(in_.maxima, row * in_.maximaStep, 1)}});
    }
  }

  void Run() const {
    const simd::Loop fill = simd::FindElementwise(Op::Copy, in_.dst.type);
    for (uint64_t row = 0; row < in_.rows.count; ++row) {
      if (!Matches(row)) continue;
      fill(AddressOf(in_.dst, row * in_.rows.width), {&in_.to, true}, {}, in_.rows.width);
      found_ = true;
    }
  }

 private:
  static constexpr const char* kApi = "AdjustSoftMaxRes";

  bool Matches(uint64_t row) const {
    return std::memcmp(AddressOf(in_.maxima, row * in_.maximaStep), &in_.from, BytesOf(in_.maxima.type)) == 0;
  }

  bool& found_;
};

class RmsNormStep : public HighLevelStep<RmsNormInstruction> {
 public:
  using HighLevelStep::HighLevelStep;

  bool Plan() const {
    if (in_.rows.count == 0) return false;
    RequireRows(core_, kApi, in_.rows);
    RequireWholeBlocks(core_, kApi, in_.src.type, in_.rows.width);
    const uint64_t count = ElementsIn(in_.rows);
    const auto operands = {SpanOf(in_.dst, 0, count), SpanOf(in_.src, 0, count), SpanOf(in_.gamma, 0, in_.rows.width)};
    RequireOperands(core_, kApi, operands, 1);
    BeginHighLevel(core_, kApi, in_.temporary, operands);
    return true;
  }

  Work Describe() const { return WorkOf(kApi, in_.dst, in_.src, ElementsIn(in_.rows)); }

  void AddFlows(Footprint& footprint) const {
    for (uint64_t row = 0; row < in_.rows.count; ++row)
      AddRowFlows(footprint.flows, in_.rows, row, in_.dst, in_.src, in_.gamma);
  }

  void Run() const {
    const auto& [rows, dst, src, gamma, reciprocalOfUsed, epsilon, temporary] = in_;
    float* const floats = Staging<float>(2 * uint64_t{rows.width});
    float* const weights = floats + rows.width;
    LoadFloats(weights, gamma, 0, rows.width);
    const simd::Loop multiply = simd::FindElementwise(Op::Mul, ElementType::Float32);
    for (uint64_t row = 0; row < rows.count; ++row) {
      LoadFloats(floats, src, row * rows.width, rows.width);
      const float factor = 1 / std::sqrt(simd::SumOfSquares(floats, rows.used) * reciprocalOfUsed + epsilon);
      multiply(floats, {floats}, {&factor, true}, rows.width);
      multiply(floats, {floats}, {weights}, rows.width);
      StoreFloats(core_, dst, row * rows.width, floats, rows.width);
    }
  }

 private:
  static constexpr const char* kApi = "RmsNorm";
};

}  // namespace

void Issue(const SoftMaxInstruction& instruction) { IssueOnAiv<SoftMaxStep>(instruction); }
void Issue(const RmsNormInstruction& instruction) { IssueOnAiv<RmsNormStep>(instruction); }

bool Issue(const AdjustRowsInstruction& instruction) {
  bool found = false;
  IssueOnAiv<AdjustRowsStep>(instruction, found);
  return found;
}

}  // namespace asctwin
