// Runs SoftMax and RmsNorm, a row at a time and in float.
#include <cmath>
#include <cstring>
#include <vector>

#include "device/high_level.h"
#include "numerics/elements.h"
#include "simd/simd.h"

namespace asctwin {
namespace {

float* FloatsFor(uint64_t count) {
  static thread_local std::vector<float> floats;
  floats.resize(std::max<size_t>(floats.size(), count));
  return floats.data();
}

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

}  // namespace

void Issue(const SoftMaxInstruction& instruction) {
  if (coreRole.isCube) return;
  constexpr const char* kApi = "SoftMax";
  Core& core = Enter();
  const auto& [rows, dst, src, sums, maxima, temporary] = instruction;
  if (rows.count == 0) return;
  RequireRows(core, kApi, rows);
  RequireWholeBlocks(core, kApi, src.type, rows.width);
  const uint64_t count = uint64_t{rows.count} * rows.width;
  const uint64_t perBlock = sums.kind == Operand::Kind::Tensor ? kBlockBytes / BytesOf(sums.type) : 0;
  const auto operands = {SpanOf(dst, 0, count), SpanOf(sums, 0, rows.count * perBlock),
                         SpanOf(maxima, 0, rows.count * perBlock), SpanOf(src, 0, count)};
  RequireOperands(core, kApi, operands, 3);
  BeginHighLevel(core, kApi, temporary, operands);
  if (core.listener != nullptr) {
    std::vector<Flow>& flows = core.BeginFootprint(kApi, Pipe::V).flows;
    for (uint64_t row = 0; row < rows.count; ++row) {
      for (const Operand* total : {&sums, &maxima})
        flows.push_back(
            {Flow::Kind::Merge, SpanOf(*total, row * perBlock, perBlock), {SpanOf(src, row * rows.width, rows.used)}});
      AddRowFlows(flows, rows, row, dst, src, {});
    }
    core.Announce();
  }

  float* const floats = FloatsFor(std::max<uint64_t>(rows.width, perBlock));
  for (uint64_t row = 0; row < rows.count; ++row) {
    LoadFloats(floats, src, row * rows.width, rows.width);
    const simd::SoftMaxTotals totals = simd::SoftMax(floats, rows.used, rows.width);
    StoreFloats(core, dst, row * rows.width, floats, rows.width);
    if (perBlock == 0) continue;
    for (const auto& [total, value] : {std::pair(&sums, totals.sum), std::pair(&maxima, totals.max)}) {
      std::fill_n(floats, perBlock, value);
      StoreFloats(core, *total, row * perBlock, floats, perBlock);
    }
  }
  EndHighLevel(core);
}

bool Issue(const AdjustRowsInstruction& instruction) {
  if (coreRole.isCube) return false;
  constexpr const char* kApi = "AdjustSoftMaxRes";
  Core& core = Enter();
  const auto& [rows, dst, maxima, step, from, to] = instruction;
  if (rows.count == 0) return false;
  RequireRows(core, kApi, rows);
  RequireWholeBlocks(core, kApi, dst.type, rows.width);
  RequireSpan(core, kApi, SpanOf(dst, 0, uint64_t{rows.count} * rows.width), true);
  RequireSpan(core, kApi, SpanOf(maxima, 0, uint64_t{rows.count} * step), false);
  BeginHighLevel(core, kApi, {}, {});
  std::vector<Flow>& flows = core.BeginFootprint(kApi, Pipe::V).flows;
  const simd::Loop fill = simd::FindElementwise(Op::Copy, dst.type);
  bool found = false;
  for (uint64_t row = 0; row < rows.count; ++row) {
    const bool matches =
        std::memcmp(maxima.place.address + BytesOf(maxima.type, row * step), &from, BytesOf(maxima.type)) == 0;
    if (core.listener != nullptr)
      flows.push_back({Flow::Kind::Merge,
                       matches ? SpanOf(dst, row * rows.width, rows.width) : Span{},
                       {SpanOf(maxima, row * step, 1)}});
    if (matches) fill(dst.place.address + BytesOf(dst.type, row * rows.width), {&to, true}, {}, rows.width);
    found |= matches;
  }
  if (core.listener != nullptr) core.Announce();
  EndHighLevel(core);
  return found;
}

void Issue(const RmsNormInstruction& instruction) {
  if (coreRole.isCube) return;
  constexpr const char* kApi = "RmsNorm";
  Core& core = Enter();
  const auto& [rows, dst, src, gamma, reciprocalOfUsed, epsilon, temporary] = instruction;
  if (rows.count == 0) return;
  RequireRows(core, kApi, rows);
  RequireWholeBlocks(core, kApi, src.type, rows.width);
  const uint64_t count = uint64_t{rows.count} * rows.width;
  const auto operands = {SpanOf(dst, 0, count), SpanOf(src, 0, count), SpanOf(gamma, 0, rows.width)};
  RequireOperands(core, kApi, operands, 1);
  BeginHighLevel(core, kApi, temporary, operands);
  if (core.listener != nullptr) {
    std::vector<Flow>& flows = core.BeginFootprint(kApi, Pipe::V).flows;
    for (uint64_t row = 0; row < rows.count; ++row) AddRowFlows(flows, rows, row, dst, src, gamma);
    core.Announce();
  }

  float* const floats = FloatsFor(2 * uint64_t{rows.width});
  float* const weights = floats + rows.width;
  LoadFloats(weights, gamma, 0, rows.width);
  const simd::Loop multiply = simd::FindElementwise(Op::Mul, ElementType::Float32);
  for (uint64_t row = 0; row < rows.count; ++row) {
    LoadFloats(floats, src, row * rows.width, rows.width);
    const float factor = 1 / std::sqrt(simd::SumOfSquares(floats, rows.used) * reciprocalOfUsed + epsilon);
    multiply(floats, {floats}, {&factor, true}, rows.width);
    multiply(floats, {floats}, {weights}, rows.width);
    StoreFloats(core, dst, row * rows.width, floats, rows.width);
  }
  EndHighLevel(core);
}

}  // namespace asctwin
