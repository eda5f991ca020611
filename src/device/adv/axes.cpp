// Runs the high-level APIs that reduce, sum up or sort along one axis of a matrix.
#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>

#include "device/adv/contracts.h"
#include "device/adv/high_level.h"
#include "device/core/operands.h"
#include "device/vector/arithmetic.h"
#include "numerics/elements.h"

namespace asctwin {
namespace {

Span AllOf(const Operand& matrix, const Rows& rows) {
  return SpanOf(matrix, 0, ExtentOf(rows.count, rows.width, rows.used));
}
Span RowOf(const Operand& matrix, const Rows& rows, uint64_t row) {
  return SpanOf(matrix, row * rows.width, rows.used);
}

class AxisReduction : public HighLevelStep<AxisReduceInstruction> {
 public:
  AxisReduction(Core& core, const AxisReduceInstruction& instruction)
      : HighLevelStep(core, instruction),
        rows_(in_.rows),
        type_(in_.inFloat ? ElementType::Float32 : in_.src.type),
        combine_(RequireLoop(core, in_.api, in_.op, type_)),
        saturation_(core, type_) {}

  bool Plan() const {
    if (rows_.count == 0 || rows_.width == 0) return false;
    RequireRows(core_, in_.api, rows_);
    if (!core_.Arch().runsHighLevelInRegisters && rows_.count > 1)
      RequireWholeBlocks(core_, in_.api, in_.src.type, rows_.width);
    const std::array operands = {Results(), AllOf(in_.src, rows_), AllOf(in_.weights, rows_)};
    RequireSpan(core_, in_.api, operands[0], true, in_.byColumn ? kBlockBytes : BytesOf(in_.dst.type));
    RequireOperands(core_, in_.api, std::span(operands).subspan(1), 0);
    BeginHighLevel(core_, in_.api, in_.temporary, operands);
    return true;
  }

  void CheckRules() const { CheckDomain(core_, in_.api, in_.src, rows_); }

  Work Describe() const { return WorkOf(in_.api, in_.dst, in_.src, uint64_t{rows_.count} * rows_.used); }

  void AddFlows(Footprint& footprint) const {
    const Span results = Results();
    for (uint64_t row = 0; row < rows_.count; ++row) {
      const Span source = RowOf(in_.src, rows_, row);
      if (in_.byColumn)
        footprint.flows.push_back(
            {Flow::Kind::Lanes, results, {source, RowOf(in_.weights, rows_, row), row == 0 ? Span{} : results}});
      else
        footprint.flows.push_back({Flow::Kind::Merge, SpanOf(in_.dst, row, 1), {source}});
    }
    for (uint64_t row = 0; row < rows_.count && in_.spoilsSource; ++row)
      SpoilSource(footprint, RowOf(in_.src, rows_, row), results);
  }

  void Run() const {
    const uint64_t count = Results().count;

    const uint64_t rowBytes = BytesOf(type_, rows_.used);
    std::byte* const values = Staging<std::byte>((rows_.count + 1) * rowBytes);
    for (uint64_t row = 0; row < rows_.count; ++row) Load(values + row * rowBytes, row);
    if (in_.byColumn) {
      FoldHalves(values, rows_.count, rows_.used);
    } else {
      for (uint64_t row = 0; row < rows_.count; ++row)
        std::memmove(values + BytesOf(type_, row), FoldRow(values + row * rowBytes), BytesOf(type_));
    }
    if (in_.averages) {
      uint64_t length = 0;
      StoreNumber(&length, type_, in_.byColumn ? rows_.count : rows_.used);
      RequireLoop(core_, in_.api, Op::Div, type_)(values, {values}, {&length, true}, count);
    }
    if (in_.inFloat)
      StoreFloats(core_, in_.dst, 0, reinterpret_cast<const float*>(values), count);
    else
      std::memcpy(in_.dst.place.address, values, BytesOf(type_, count));
  }

 private:
  Span Results() const { return SpanOf(in_.dst, 0, in_.byColumn ? rows_.used : rows_.count); }

  // May also overwrite the row after `values`.
  void Load(std::byte* values, uint64_t row) const {
    if (!in_.inFloat) {
      std::memcpy(values, AddressOf(in_.src, row * rows_.width), BytesOf(type_, rows_.used));
      return;
    }
    auto* const floats = reinterpret_cast<float*>(values);
    LoadFloats(floats, in_.src, row * rows_.width, rows_.used);
    if (in_.weights.kind != Operand::Kind::Tensor) return;
    LoadFloats(floats + rows_.used, in_.weights, row * rows_.width, rows_.used);
    simd::FindElementwise(Op::Mul, type_)(floats, {floats}, {floats + rows_.used}, rows_.used);
  }

  // Combines `count` runs of `length` elements into the first, by laying the second half on the first again and again.
  void FoldHalves(std::byte* values, uint64_t count, uint64_t length) const {
    for (; count > 1; count -= count / 2) {
      combine_(values, {values}, {values + BytesOf(type_, (count - count / 2) * length)}, count / 2 * length);
      saturation_.Apply(values, count / 2 * length);
    }
  }

  // Floats are added as the basic reductions add them: in pairs of neighbours.
  const std::byte* FoldRow(std::byte* values) const {
    if (in_.op != Op::Add || (SetOf(type_) & types::kFloats) == 0) {
      FoldHalves(values, rows_.used, 1);
      return values;
    }
    const simd::PairLoop addPairs = simd::FindPairwise(Op::Add, type_);
    for (uint64_t count = rows_.used; count > 1; count -= count / 2) {
      addPairs(values, values, count / 2);
      saturation_.Apply(values, count / 2);
      if (count % 2 != 0)
        std::memcpy(values + BytesOf(type_, count / 2), values + BytesOf(type_, count - 1), BytesOf(type_));
    }
    return values;
  }

  const Rows& rows_;
  const ElementType type_;
  const simd::Loop combine_;
  const Saturation saturation_;
};

// These turn `count` runs of `length` values into their running totals.
void ScanInSequence(float* values, uint64_t count, uint64_t length) {
  if (length == 1) {
    std::partial_sum(values, values + count, values);
    return;
  }
  const simd::Loop add = simd::FindElementwise(Op::Add, ElementType::Float32);
  for (float* run = values + length; run != values + count * length; run += length)
    add(run, {run - length}, {run}, length);
}

// Each pass adds the total of a group's first half to all of its second half, and then the groups double in size.
void ScanAsSklansky(float* values, uint64_t count, uint64_t length) {
  for (uint64_t half = 1; half < count; half *= 2) {
    for (uint64_t run = half; run < count; run = (run + 1) | half) {
      const float* const total = values + (run / half * half - 1) * length;
      for (uint64_t i = 0; i < length; ++i) values[run * length + i] += total[i];
    }
  }
}

class CumulativeSum : public HighLevelStep<ScanInstruction> {
 public:
  using HighLevelStep::HighLevelStep;

  bool Plan() const {
    const Rows& rows = in_.rows;
    if (rows.count == 0 || rows.width == 0) return false;
    RequireRows(core_, kApi, rows);
    RequireWholeBlocks(core_, kApi, in_.src.type, rows.width);
    const auto operands = {AllOf(in_.dst, rows), RowOf(in_.lastRow, rows, 0), AllOf(in_.src, rows)};
    RequireOperands(core_, kApi, operands, 2);
    BeginHighLevel(core_, kApi, in_.temporary, operands, 2);
    return true;
  }

  Work Describe() const { return WorkOf(kApi, in_.dst, in_.src, Count()); }

  void AddFlows(Footprint& footprint) const {
    const auto& [byColumn, isSklansky, rows, dst, lastRow, src, temporary] = in_;
    std::vector<Flow>& flows = footprint.flows;
    for (uint64_t row = 0; row < rows.count; ++row) {
      const Span above = byColumn && row != 0 ? RowOf(dst, rows, row - 1) : Span{};
      flows.push_back({Flow::Kind::Lanes, RowOf(dst, rows, row), {RowOf(src, rows, row), above}});
      // Each of these doubles how many columns before it a sum depends on.
      for (uint64_t reach = 1; !byColumn && reach < rows.used; reach *= 2) {
        const Span later = SpanOf(dst, row * rows.width + reach, rows.used - reach);
        flows.push_back({Flow::Kind::Lanes, later, {later, SpanOf(dst, row * rows.width, later.count)}});
      }
    }
    if (lastRow.kind == Operand::Kind::Tensor)
      flows.push_back({Flow::Kind::Lanes, RowOf(lastRow, rows, 0), {RowOf(dst, rows, rows.count - 1)}});
  }

  void Run() const {
    const Rows& rows = in_.rows;
    float* const sums = Staging<float>(Count());
    LoadFloats(sums, in_.src, 0, Count());
    const auto scan = in_.isSklansky ? ScanAsSklansky : ScanInSequence;
    if (in_.byColumn) scan(sums, rows.count, rows.width);
    for (uint64_t row = 0; !in_.byColumn && row < rows.count; ++row) scan(sums + row * rows.width, rows.width, 1);
    StoreFloats(core_, in_.dst, 0, sums, Count());
    if (in_.lastRow.kind == Operand::Kind::Tensor)
      StoreFloats(core_, in_.lastRow, 0, sums + Count() - rows.width, rows.width);
  }

 private:
  static constexpr const char* kApi = "CumSum";

  uint64_t Count() const { return uint64_t{in_.rows.count} * in_.rows.width; }
};

// A number that sorts as the element should.
uint64_t KeyOf(const AxisSortInstruction& in, uint64_t element) {
  const ElementType type = in.src.type;
  const uint64_t sign = uint64_t{1} << (BitsOf(type) - 1);
  uint64_t key = 0;
  std::memcpy(&key, AddressOf(in.src, element), BytesOf(type));
  if ((SetOf(type) & (types::kI8 | types::kI16 | types::kI32 | types::kI64)) != 0) {
    key ^= sign;
  } else if ((SetOf(type) & types::kInts) == 0) {
    const uint64_t infinity = type == ElementType::Float32   ? 0x7F800000
                              : type == ElementType::Float16 ? 0x7C00
                                                             : 0x7F80;
    const uint64_t magnitude = std::min(key & (sign - 1), infinity + 1);
    if (magnitude > infinity && in.nanComesFirst) return 0;
    key = (key & sign) != 0 ? sign - magnitude : sign + magnitude;
  }
  return in.descends ? ~key : key;
}

Span RowOf(const AxisSortInstruction::Matrix& matrix, uint64_t row, uint64_t length) {
  return SpanOf(matrix.tensor, row * matrix.rowStep, length);
}

using Ranked = std::pair<uint64_t, uint32_t>;

// dst[i] = element(the column that came in place i), where `element` may read what this overwrites.
template <class Element>
void StoreRanked(const AxisSortInstruction::Matrix& dst, uint64_t row, std::span<const Ranked> order, Element element) {
  if (dst.tensor.kind != Operand::Kind::Tensor) return;
  const uint64_t bytes = BytesOf(dst.tensor.type);
  std::byte* const results = Staging<std::byte>(order.size() * bytes);
  for (size_t i = 0; i < order.size(); ++i) {
    const uint64_t column = order[i].second;
    std::memcpy(results + i * bytes, element(column), bytes);
  }
  std::memcpy(AddressOf(dst.tensor, row * dst.rowStep), results, order.size() * bytes);
}

void RankRow(const AxisSortInstruction& in, uint64_t row) {
  const std::span all(Staging<Ranked>(in.rows.used), in.rows.used);
  for (uint32_t column = 0; column < all.size(); ++column)
    all[column] = {KeyOf(in, row * in.rows.width + column), column};
  std::sort(all.begin(), all.end());
  const auto order = all.first(in.kept);
  StoreRanked(in.dst, row, order, [&](uint64_t column) { return AddressOf(in.src, row * in.rows.width + column); });
  const bool finished = in.finished.kind == Operand::Kind::Tensor && *AddressOf(in.finished, row) != std::byte{0};
  const uint64_t noColumn = in.rows.used;
  StoreRanked(in.dstIndices, row, order, [&](const uint64_t& column) -> const void* {
    if (finished) return &noColumn;
    if (in.srcIndices.tensor.kind != Operand::Kind::Tensor) return &column;
    return AddressOf(in.srcIndices.tensor, row * in.srcIndices.rowStep + column);
  });
}

class AxisSort : public HighLevelStep<AxisSortInstruction> {
 public:
  using HighLevelStep::HighLevelStep;

  bool Plan() const {
    if (in_.rows.count == 0 || in_.rows.width == 0) return false;
    RequireRows(core_, in_.api, in_.rows);
    if (in_.kept == 0 || in_.kept > in_.rows.used)
      core_.Fail(FaultKind::BadArgument, "{}: k must be 1 to the length of a row, {}, but is {}", in_.api,
                 in_.rows.used, static_cast<int32_t>(in_.kept));
    const auto extent = [&](const AxisSortInstruction::Matrix& matrix, uint32_t length) {
      return SpanOf(matrix.tensor, 0, ExtentOf(in_.rows.count, matrix.rowStep, length));
    };
    const auto operands = {extent(in_.dst, in_.kept), extent(in_.dstIndices, in_.kept), AllOf(in_.src, in_.rows),
                           extent(in_.srcIndices, in_.rows.used), SpanOf(in_.finished, 0, in_.rows.count)};
    RequireOperands(core_, in_.api, operands, 2);
    BeginHighLevel(core_, in_.api, in_.temporary, operands, 2);
    return true;
  }

  Work Describe() const { return WorkOf(in_.api, in_.src, in_.src, uint64_t{in_.rows.count} * in_.rows.used); }

  void AddFlows(Footprint& footprint) const {
    for (uint64_t row = 0; row < in_.rows.count; ++row) {
      const Span source = RowOf(in_.src, in_.rows, row);
      footprint.flows.push_back({Flow::Kind::Merge, RowOf(in_.dstIndices, row, in_.kept), {source}});
      footprint.flows.push_back({Flow::Kind::More, {}, {RowOf(in_.srcIndices, row, in_.rows.used)}});
      footprint.flows.push_back({Flow::Kind::More, {}, {SpanOf(in_.finished, row, 1)}});
      footprint.flows.push_back({Flow::Kind::Merge, RowOf(in_.dst, row, in_.kept), {source}});
      if (in_.spoilsSource) SpoilSource(footprint, source, RowOf(in_.dst, row, in_.kept));
    }
  }

  void Run() const {
    for (uint64_t row = 0; row < in_.rows.count; ++row) RankRow(in_, row);
  }
};

}  // namespace

void Issue(const AxisReduceInstruction& instruction) { IssueOnAiv<AxisReduction>(instruction); }
void Issue(const ScanInstruction& instruction) { IssueOnAiv<CumulativeSum>(instruction); }
void Issue(const AxisSortInstruction& instruction) { IssueOnAiv<AxisSort>(instruction); }

}  // namespace asctwin
