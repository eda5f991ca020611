// Runs the high-level APIs that reduce, sum up or sort along one axis of a matrix.
#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>

#include "device/arithmetic.h"
#include "device/high_level.h"
#include "device/operands.h"
#include "numerics/elements.h"

namespace asctwin {
namespace {

Span AllOf(const Operand& matrix, const Rows& rows) {
  return SpanOf(matrix, 0, ExtentOf(rows.count, rows.width, rows.used));
}
Span RowOf(const Operand& matrix, const Rows& rows, uint64_t row) {
  return SpanOf(matrix, row * rows.width, rows.used);
}

class Fold {
 public:
  Fold(Core& core, const FoldInstruction& instruction)
      : core_(core),
        in_(instruction),
        rows_(in_.rows),
        type_(in_.inFloat ? ElementType::Float32 : in_.src.type),
        combine_(RequireLoop(core, in_.api, in_.op, type_)),
        saturation_(core, type_) {}

  void Execute() const {
    if (rows_.count == 0 || rows_.width == 0) return;
    RequireRows(core_, in_.api, rows_);
    if (!core_.HasVectorRegisters() && rows_.count > 1) RequireWholeBlocks(core_, in_.api, in_.src.type, rows_.width);
    const uint64_t count = in_.byColumn ? rows_.used : rows_.count;
    const std::array operands = {SpanOf(in_.dst, 0, count), AllOf(in_.src, rows_), AllOf(in_.weights, rows_)};
    RequireSpan(core_, in_.api, operands[0], true, in_.byColumn ? kBlockBytes : BytesOf(in_.dst.type));
    RequireOperands(core_, in_.api, std::span(operands).subspan(1), 0);
    BeginHighLevel(core_, in_.api, in_.temporary, operands);
    if (core_.listener != nullptr) Announce(operands[0]);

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
    EndHighLevel(core_);
  }

 private:
  void Announce(const Span& results) const {
    Footprint& footprint = core_.BeginFootprint(in_.api, Pipe::V);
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
    core_.Announce();
  }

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

  Core& core_;
  const FoldInstruction& in_;
  const Rows& rows_;
  const ElementType type_;
  const simd::Loop combine_;
  const Saturation saturation_;
};

void AnnounceScan(Core& core, const ScanInstruction& instruction) {
  const auto& [byColumn, isSklansky, rows, dst, lastRow, src, temporary] = instruction;
  std::vector<Flow>& flows = core.BeginFootprint("CumSum", Pipe::V).flows;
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
  core.Announce();
}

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

// A number that sorts as the element should.
uint64_t KeyOf(const RankInstruction& in, uint64_t element) {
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

Span RowOf(const RankInstruction::Matrix& matrix, uint64_t row, uint64_t length) {
  return SpanOf(matrix.tensor, row * matrix.rowStep, length);
}

void AnnounceRanks(Core& core, const RankInstruction& in) {
  Footprint& footprint = core.BeginFootprint(in.api, Pipe::V);
  for (uint64_t row = 0; row < in.rows.count; ++row) {
    const Span source = RowOf(in.src, in.rows, row);
    footprint.flows.push_back({Flow::Kind::Merge, RowOf(in.dstIndices, row, in.kept), {source}});
    footprint.flows.push_back({Flow::Kind::More, {}, {RowOf(in.srcIndices, row, in.rows.used)}});
    footprint.flows.push_back({Flow::Kind::More, {}, {SpanOf(in.finished, row, 1)}});
    footprint.flows.push_back({Flow::Kind::Merge, RowOf(in.dst, row, in.kept), {source}});
    if (in.spoilsSource) SpoilSource(footprint, source, RowOf(in.dst, row, in.kept));
  }
  core.Announce();
}

using Ranked = std::pair<uint64_t, uint32_t>;

// dst[i] = element(the column that came in place i), where `element` may read what this overwrites.
template <class Element>
void StoreRanked(const RankInstruction::Matrix& dst, uint64_t row, std::span<const Ranked> order, Element element) {
  if (dst.tensor.kind != Operand::Kind::Tensor) return;
  const uint64_t bytes = BytesOf(dst.tensor.type);
  std::byte* const results = Staging<std::byte>(order.size() * bytes);
  for (size_t i = 0; i < order.size(); ++i) {
    const uint64_t column = order[i].second;
    std::memcpy(results + i * bytes, element(column), bytes);
  }
  std::memcpy(AddressOf(dst.tensor, row * dst.rowStep), results, order.size() * bytes);
}

void RankRow(const RankInstruction& in, uint64_t row) {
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

}  // namespace

void Issue(const FoldInstruction& instruction) {
  if (!coreRole.isCube) Fold(Enter(), instruction).Execute();
}

void Issue(const ScanInstruction& instruction) {
  if (coreRole.isCube) return;
  constexpr const char* kApi = "CumSum";
  Core& core = Enter();
  const auto& [byColumn, isSklansky, rows, dst, lastRow, src, temporary] = instruction;
  if (rows.count == 0 || rows.width == 0) return;
  RequireRows(core, kApi, rows);
  RequireWholeBlocks(core, kApi, src.type, rows.width);
  const auto operands = {AllOf(dst, rows), RowOf(lastRow, rows, 0), AllOf(src, rows)};
  RequireOperands(core, kApi, operands, 2);
  BeginHighLevel(core, kApi, temporary, operands);
  if (core.listener != nullptr) AnnounceScan(core, instruction);

  const uint64_t count = uint64_t{rows.count} * rows.width;
  float* const sums = Staging<float>(count);
  LoadFloats(sums, src, 0, count);
  const auto scan = isSklansky ? ScanAsSklansky : ScanInSequence;
  if (byColumn) scan(sums, rows.count, rows.width);
  for (uint64_t row = 0; !byColumn && row < rows.count; ++row) scan(sums + row * rows.width, rows.width, 1);
  StoreFloats(core, dst, 0, sums, count);
  if (lastRow.kind == Operand::Kind::Tensor) StoreFloats(core, lastRow, 0, sums + count - rows.width, rows.width);
  EndHighLevel(core);
}

void Issue(const RankInstruction& instruction) {
  if (coreRole.isCube) return;
  Core& core = Enter();
  const RankInstruction& in = instruction;
  if (in.rows.count == 0 || in.rows.width == 0) return;
  RequireRows(core, in.api, in.rows);
  if (in.kept == 0 || in.kept > in.rows.used)
    core.Fail(FaultKind::BadArgument, "{}: k must be 1 to the length of a row, {}, but is {}", in.api, in.rows.used,
              static_cast<int32_t>(in.kept));
  const auto extent = [&](const RankInstruction::Matrix& matrix, uint32_t length) {
    return SpanOf(matrix.tensor, 0, ExtentOf(in.rows.count, matrix.rowStep, length));
  };
  const auto operands = {extent(in.dst, in.kept), extent(in.dstIndices, in.kept), AllOf(in.src, in.rows),
                         extent(in.srcIndices, in.rows.used), SpanOf(in.finished, 0, in.rows.count)};
  RequireOperands(core, in.api, operands, 2);
  BeginHighLevel(core, in.api, in.temporary, operands);
  if (core.listener != nullptr) AnnounceRanks(core, in);
  for (uint64_t row = 0; row < in.rows.count; ++row) RankRow(in, row);
  EndHighLevel(core);
}

}  // namespace asctwin
