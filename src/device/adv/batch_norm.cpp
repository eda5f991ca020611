// BatchNorm, the one normalisation that runs down the columns.
#include <algorithm>
#include <array>
#include <cmath>

#include "asctwin/abi/row_formulas.h"
#include "device/adv/high_level.h"
#include "device/core/operands.h"

namespace asctwin {
namespace {

class BatchNormStep : public HighLevelStep<BatchNormInstruction> {
 public:
  using HighLevelStep::HighLevelStep;

  bool Plan() const {
    if (in_.rows == 0 || in_.width == 0) return false;
    RequireWholeBlocks(core_, kApi, in_.src.type, in_.width);
    const std::array extents = {SpanOf(in_.dst, 0, Count()),         SpanOf(in_.means, 0, in_.width),
                                SpanOf(in_.variances, 0, in_.width), SpanOf(in_.src, 0, Count()),
                                SpanOf(in_.gamma, 0, in_.rows),      SpanOf(in_.beta, 0, in_.rows)};
    for (size_t i = 0; i < extents.size(); ++i) RequireSpan(core_, kApi, extents[i], i < kResults, kBlockBytes);
    BeginHighLevel(core_, kApi, in_.temporary, extents, kResults);
    return true;
  }

  Work Describe() const { return WorkOf(kApi, in_.dst, in_.src, Count()); }

  void AddFlows(Footprint& footprint) const {
    const Span means = SpanOf(in_.means, 0, in_.width);
    footprint.flows.push_back({Flow::Kind::Lanes, means, {RowOf(in_.src, 0)}});
    for (uint64_t row = 1; row < in_.rows; ++row)
      footprint.flows.push_back({Flow::Kind::Lanes, means, {means, RowOf(in_.src, row)}});
    footprint.flows.push_back({Flow::Kind::Lanes, SpanOf(in_.variances, 0, in_.width), {means}});
    for (uint64_t row = 0; row < in_.rows; ++row) {
      footprint.flows.push_back(
          {Flow::Kind::Lanes, RowOf(in_.dst, row), {means, SpanOf(in_.gamma, row, 1), SpanOf(in_.beta, row, 1)}});
    }
  }

  void Run() const {
    float* const values = Staging<float>(Count() + 2 * (uint64_t{in_.width} + in_.rows));
    float* const means = values + Count();
    float* const variances = means + in_.width;
    float* const gamma = variances + in_.width;
    float* const beta = gamma + in_.rows;
    LoadFloats(values, in_.src, 0, Count());
    LoadFloats(gamma, in_.gamma, 0, in_.rows);
    LoadFloats(beta, in_.beta, 0, in_.rows);
    for (uint64_t column = 0; column < in_.width; ++column) {
      const auto at = [&](uint64_t row) -> float& { return values[row * in_.width + column]; };
      double mean = 0;
      double variance = 0;
      for (uint64_t row = 0; row < in_.rows; ++row) mean += double{at(row)} / in_.rows;
      for (uint64_t row = 0; row < in_.rows; ++row) variance += (at(row) - mean) * (at(row) - mean) / in_.rows;
      const double factor = 1 / std::sqrt(variance + in_.epsilon);
      for (uint64_t row = 0; row < in_.rows; ++row)
        at(row) = static_cast<float>((at(row) - mean) * factor * gamma[row] + beta[row]);
      means[column] = static_cast<float>(mean);
      variances[column] = static_cast<float>(variance);
    }
    StoreFloats(core_, in_.dst, 0, values, Count());
    StoreFloats(core_, in_.means, 0, means, in_.width);
    StoreFloats(core_, in_.variances, 0, variances, in_.width);
  }

 private:
  static constexpr const char* kApi = "BatchNorm";
  static constexpr size_t kResults = 3;

  uint64_t Count() const { return uint64_t{in_.rows} * in_.width; }
  Span RowOf(const Operand& tensor, uint64_t row) const { return SpanOf(tensor, row * in_.width, in_.width); }
};

}  // namespace

void Issue(const BatchNormInstruction& instruction) { IssueOnAiv<BatchNormStep>(instruction); }

}  // namespace asctwin
