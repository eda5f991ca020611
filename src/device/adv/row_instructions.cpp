// Runs a RowsInstruction: turns each row's operands into floats, applies the formula, and stores its results.
#include <algorithm>
#include <array>

#include "device/adv/contracts.h"
#include "device/adv/high_level.h"
#include "device/adv/row_formulas.h"
#include "device/core/operands.h"
#include "device/vector/arithmetic.h"
#include "numerics/elements.h"

namespace asctwin {
namespace {

constexpr size_t kMostOperands = 12;

bool IsTensor(const RowOperand& operand) { return operand.tensor.kind == Operand::Kind::Tensor; }
bool IsTotal(const RowOperand& operand) { return operand.columnGroup == RowOperand::kWholeRow; }
// Complex numbers lie side by side, and not each in a block of its own.
bool RowsAreNumbers(RowFormula formula) {
  return formula >= RowFormula::ComplexAbs && formula <= RowFormula::ComplexSub;
}
uint64_t StartOf(const RowOperand& operand, uint64_t row) {
  return row % operand.rowPeriod / operand.rowGroup * operand.rowStep;
}

// What holds an operand's values for `count` columns from `column` on, which is 0 unless each has its own.
Span ValuesOf(const RowOperand& operand, uint64_t row, uint64_t column, uint64_t count) {
  Span span = SpanOf(operand.tensor, StartOf(operand, row) + column * operand.columnStep,
                     (count + operand.columnGroup - 1) / operand.columnGroup);
  span.elementBits *= operand.columnStep;
  return span;
}

class RowsStep : public HighLevelStep<RowsInstruction> {
 public:
  RowsStep(Core& core, const RowsInstruction& instruction) : HighLevelStep(core, instruction), rows_(in_.rows) {}

  bool Plan() const {
    if (rows_.count == 0 || rows_.width == 0) return false;
    RequireRows(core_, in_.api, rows_);
    std::array<Span, kMostOperands> extents;
    size_t operands = 0;
    for (const RowOperand& result : in_.results) extents[operands++] = Require(result, true);
    for (const RowOperand& source : in_.sources) extents[operands++] = Require(source, false);
    BeginHighLevel(core_, in_.api, in_.temporary, extents, in_.results.size());
    return true;
  }

  void CheckRules() const { CheckDomain(core_, in_.api, in_.sources.begin()->tensor, rows_); }

  Work Describe() const {
    return WorkOf(in_.api, in_.results.begin()->tensor, in_.sources.begin()->tensor,
                  uint64_t{rows_.count} * rows_.width);
  }

  void AddFlows(Footprint& footprint) const {
    std::vector<Flow>& flows = footprint.flows;
    const bool byColumn = IsByColumn(in_.formula);
    for (uint64_t row = 0; row < rows_.count; ++row) {
      for (const RowOperand& result : in_.results) {
        if (!IsTensor(result)) continue;
        if (IsTotal(result)) {
          AddMerge(flows, ResultsOf(result, row), row);
        } else if (byColumn) {
          AddLanes(flows, result, row, 0);
        } else {
          AddMerge(flows, ValuesOf(result, row, 0, rows_.used), row);
          if (rows_.used < rows_.width) AddLanes(flows, result, row, rows_.used);
        }
      }
    }
  }

  void Run() const {
    const size_t operands = in_.results.size() + in_.sources.size();

    // Each operand has room for a block of copies, and for the elements that a columnStep skips.
    const size_t room = std::max<size_t>(2 * size_t{rows_.width}, kBlockBytes);
    float* const memory = Staging<float>(operands * room);
    std::array<float*, kMostOperands> floats{};
    for (size_t i = 0; i < operands; ++i) floats[i] = memory + i * room;
    for (uint64_t row = 0; row < rows_.count; ++row) {
      size_t next = in_.results.size();
      for (const RowOperand& source : in_.sources) Load(floats[next++], source, row);
      ApplyToRow(in_.formula, rows_, floats.data());
      next = 0;
      for (const RowOperand& result : in_.results) Store(result, row, floats[next++]);
    }
  }

 private:
  Span ResultsOf(const RowOperand& result, uint64_t row) const {
    return SpanOf(result.tensor, StartOf(result, row), IsTotal(result) ? result.rowStep : rows_.width);
  }

  // Returns all that the operand covers.
  Span Require(const RowOperand& operand, bool written) const {
    if (!IsTensor(operand)) return {};
    if (operand.rowGroup == 0 || operand.columnGroup == 0 || operand.rowPeriod == 0)
      core_.Fail(FaultKind::BadArgument, "{}: a group must have at least one element, but has 0", in_.api);
    const ElementType type = operand.tensor.type;
    if (operand.columnGroup == 1 && rows_.count > 1 && !RowsAreNumbers(in_.formula))
      RequireWholeBlocks(core_, in_.api, type, operand.rowStep);
    const uint64_t last =
        written ? ResultsOf(operand, 0).count : ValuesOf(operand, 0, 0, rows_.width).count * operand.columnStep;
    const Span extent = SpanOf(operand.tensor, 0, StartOf(operand, rows_.count - 1) + last);
    // Totals that lie side by side are handled one at a time.
    RequireSpan(core_, in_.api, extent, written,
                IsTotal(operand) && operand.rowStep == 1 ? BytesOf(type) : kBlockBytes);
    return extent;
  }

  void AddMerge(std::vector<Flow>& flows, const Span& dst, uint64_t row) const {
    flows.push_back({Flow::Kind::Merge, dst});
    for (const RowOperand& source : in_.sources) {
      if (IsTensor(source) && (IsTotal(source) || !IsByColumn(in_.formula)))
        flows.push_back({Flow::Kind::More, {}, {ValuesOf(source, row, 0, rows_.used)}});
    }
  }

  // A flow has three sources, so further ones are added to its result by another.
  void AddLanes(std::vector<Flow>& flows, const RowOperand& result, uint64_t row, uint64_t column) const {
    const uint64_t count = rows_.width - column;
    const Span dst = ValuesOf(result, row, column, count);
    flows.push_back({Flow::Kind::Lanes, dst});
    size_t filled = 0;
    for (const RowOperand& source : in_.sources) {
      if (!IsTensor(source)) continue;
      if (filled == std::size(flows.back().src)) {
        flows.push_back({Flow::Kind::Lanes, dst, {dst}});
        filled = 1;
      }
      flows.back().src[filled++] = ValuesOf(source, row, source.columnGroup == 1 ? column : 0, count);
    }
  }

  void Load(float* floats, const RowOperand& source, uint64_t row) const {
    if (row != 0 && StartOf(source, row) == StartOf(source, row - 1)) return;
    if (!IsTensor(source)) {
      std::fill_n(floats, rows_.width, source.constant);
      return;
    }
    const uint64_t values = ValuesOf(source, row, 0, rows_.width).count;
    LoadFloats(floats, source.tensor, StartOf(source, row), values * source.columnStep);
    for (uint64_t i = 1; i < values && source.columnStep != 1; ++i) floats[i] = floats[i * source.columnStep];
    for (uint64_t i = values; source.columnGroup != 1 && i-- > 0;) {
      const float value = floats[i];
      const uint64_t first = i * source.columnGroup;
      std::fill_n(floats + first, std::min<uint64_t>(source.columnGroup, rows_.width - first), value);
    }
  }

  void Store(const RowOperand& result, uint64_t row, float* floats) const {
    if (!IsTensor(result)) return;
    const uint64_t count = ResultsOf(result, row).count;
    if (IsTotal(result)) std::fill_n(floats + 1, count - 1, floats[0]);
    const ElementType type = result.tensor.type;
    std::byte* const to = AddressOf(result.tensor, StartOf(result, row));
    const auto convert = [&](ElementType from, const void* values, Rounding rounding) {
      simd::FindConvert(type, from, rounding, CastOverflow(core_, type, CastSaturation::On))(to, values, count);
    };
    const auto through = [&](ElementType between, Rounding first, Rounding second) {
      auto* const narrowed = Staging<uint16_t>(count);
      simd::FindConvert(between, ElementType::Float32, first)(narrowed, floats, count);
      simd::FindConvert(type, between, second, Overflow::Saturate)(to, narrowed, count);
    };
    switch (type) {
      case ElementType::Bool:
        std::transform(floats, floats + count, to, [](float value) { return std::byte{value != 0}; });
        return;
      case ElementType::Int8: return through(ElementType::Int16, in_.rounding, Rounding::None);
      case ElementType::Int16: return simd::FindConvert(type, ElementType::Float32, in_.rounding)(to, floats, count);
      case ElementType::Float4E2M1:
      case ElementType::Float4E1M2: return through(ElementType::BFloat16, Rounding::NearestEven, in_.rounding);
      case ElementType::HiFloat8:
      case ElementType::Float8E5M2:
      case ElementType::Float8E4M3: return convert(ElementType::Float32, floats, in_.rounding);
      default: return StoreFloats(core_, result.tensor, StartOf(result, row), floats, count, in_.rounding);
    }
  }

  const Rows& rows_;
};

}  // namespace

void Issue(const RowsInstruction& instruction) { IssueOnAiv<RowsStep>(instruction); }

}  // namespace asctwin
