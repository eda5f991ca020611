#include "device/adv/high_level.h"

#include <cstring>

#include "device/adv/contracts.h"
#include "device/adv/temporary_memory.h"
#include "device/core/operands.h"
#include "device/vector/arithmetic.h"
#include "device/vector/walker.h"
#include "numerics/elements.h"

namespace asctwin {

void BeginHighLevel(Core& core, const char* api, const Temporary& temporary, std::span<const Span> operands,
                    size_t results) {
  core.Drain(Pipe::V);
  if (!core.Wants(kInstructions) || temporary.source == Temporary::Source::None) return;
  if (core.Wants(kBrokenRules)) CheckInPlace(core, api, operands, results);
  UseTemporary(core, api, temporary, operands);
  if (ContractOf(api).usesReservedUb) UseReservedUb(core, api);
}

void BeginFunction(Core& core, const VectorInstruction& function, const Temporary& temporary) {
  const uint64_t count = function.lanes.mask[0];
  const auto operands = {SpanOf(function.dst, 0, count), SpanOf(function.src[0], 0, count),
                         SpanOf(function.src[1], 0, count)};
  BeginHighLevel(core, function.api, temporary, operands);
  const auto length = static_cast<uint32_t>(count);
  if (core.Wants(kBrokenRules)) CheckDomain(core, function.api, function.src[0], {1, length, length});
}

void EndFunction(Core& core, const VectorInstruction& function, const Temporary& temporary) {
  core.Drain(Pipe::V);
  if (!temporary.sizes.borrowsSource || !core.Wants(kInstructions)) return;
  const Span source = SpanOf(function.src[0], 0, function.lanes.mask[0]);
  if (Overlap(source, SpanOf(function.dst, 0, source.count))) return;
  SpoilScratch(core, function.api, source);
  core.Drain(Pipe::V);
}

void RequireRows(Core& core, const char* api, const Rows& rows) {
  if (rows.used == 0 || rows.used > rows.width)
    core.Fail(FaultKind::BadArgument, "{}: the original length of a row must be 1 to its padded length, {}, but is {}",
              api, rows.width, rows.used);
  ResetMaskAfterCount(core);
}

void RequireWholeBlocks(Core& core, const char* api, ElementType type, uint32_t step) {
  if (BytesOf(type, step) % kBlockBytes != 0)
    core.Fail(FaultKind::BadArgument, "{}: a row must take a multiple of 32 bytes, but {} elements of {} take {}", api,
              step, NameOf(type), BytesOf(type, step));
}

void RequireSpan(Core& core, const char* api, const Span& operand, bool written, uint32_t alignment) {
  if (operand.place == nullptr) return;
  // Anything larger than the UB fails alike, and this keeps the product from overflowing.
  const auto count = static_cast<int64_t>(std::min<uint64_t>(operand.count, UINT32_MAX));
  core.RequireMapped(*operand.place, 0, (count * operand.elementBits + 7) / 8, api, written);
  core.RequireAligned(*operand.place, alignment, api, written ? "a destination" : "a source");
}

void RequireOperands(Core& core, const char* api, std::span<const Span> operands, size_t results) {
  for (size_t i = 0; i < operands.size(); ++i) RequireSpan(core, api, operands[i], i < results);
}

void SpoilSource(Footprint& footprint, const Span& source, const Span& results) {
  if (!Overlap(source, results)) footprint.flows.push_back({Flow::Kind::Garbage, source});
}

void LoadFloats(float* floats, const Operand& operand, uint64_t first, uint64_t count) {
  const std::byte* const from = AddressOf(operand, first);
  if (operand.type == ElementType::Float32) {
    std::memcpy(floats, from, count * sizeof(float));
    return;
  }
  if (const auto convert = simd::FindConvert(ElementType::Float32, operand.type, Rounding::None))
    return convert(floats, from, count);
  // A type of 8 bits or fewer fits the 16-bit float that it converts to.
  for (const ElementType between : {ElementType::Float16, ElementType::BFloat16}) {
    const auto widen = simd::FindConvert(between, operand.type, Rounding::None);
    if (widen == nullptr || BitsOf(operand.type) > 8) continue;
    std::vector<uint16_t> widened(count);
    widen(widened.data(), from, count);
    return simd::FindConvert(ElementType::Float32, between, Rounding::None)(floats, widened.data(), count);
  }
  for (uint64_t i = 0; i < count; ++i)
    floats[i] = static_cast<float>(LoadNumber(from + BytesOf(operand.type, i), operand.type));
}

void StoreFloats(const Core& core, const Operand& operand, uint64_t first, const float* floats, uint64_t count,
                 Rounding rounding) {
  std::byte* const to = operand.place.address + BytesOf(operand.type, first);
  if (operand.type == ElementType::Float32)
    std::memcpy(to, floats, count * sizeof(float));
  else
    simd::FindConvert(operand.type, ElementType::Float32, rounding)(to, floats, count);
  Saturation(core, operand.type).Apply(to, count);
}

}  // namespace asctwin
