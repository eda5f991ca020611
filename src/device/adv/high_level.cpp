#include "device/adv/high_level.h"

#include <cstring>

#include "device/core/operands.h"
#include "device/vector/arithmetic.h"
#include "device/vector/walker.h"
#include "numerics/elements.h"

namespace asctwin {

namespace {

// It changes no memory, and only tells observers that the chip would.
struct ScratchUse : Step {
  ScratchUse(Core&, const char* name, const Span& bytes) : api(name), spoilt(bytes) {}

  bool Plan() const { return true; }
  Work Describe() const {
    return {.api = api,
            .operation = Operation::Scratch,
            .dstType = ElementType::UInt8,
            .srcType = ElementType::Undefined,
            .elements = spoilt.count,
            .origin = Origin::Model};
  }
  void AddFlows(Footprint& footprint) const { footprint.flows.push_back({Flow::Kind::Garbage, spoilt}); }
  void Run() const {}

  const char* api;
  Span spoilt;
};

}  // namespace

// How much of its buffer an API uses is not published. Any that needs one fills at least the size of an operand if it
// has the room, so no more than that is spoilt, and nothing from the next operand on.
void BeginHighLevel(Core& core, const char* api, const Temporary& temporary, std::span<const Span> operands) {
  core.Drain(Pipe::V);
  if (!core.Wants(kInstructions)) return;
  const Place& place = temporary.place;
  if (place.origin == nullptr || temporary.bytes == 0) return;
  const uint64_t begin = BitAddress(place.address);
  uint64_t end = std::min(BitAddress(place.address + temporary.bytes), BitAddress(place.origin + place.bufferBytes));
  end = std::min(end, begin + operands.begin()->EndBit() - operands.begin()->firstBit);
  for (const Span& operand : operands) {
    if (operand.firstBit > begin) {
      end = std::min(end, operand.firstBit);
    } else if (operand.EndBit() > begin) {
      return core.Notice(FaultKind::BadArgument,
                         "{}: sharedTmpBuffer must be apart from the operands, but starts inside one, at UB offset {}",
                         api, place.address - core.localMemory);
    }
  }
  if (end <= begin) return;
  // Nothing here uses the buffer, so only a launch that goes on afterwards may mind where it starts.
  if (core.request->policy.continuesAfterMisalignment) core.RequireAligned(place, kBlockBytes, api, "sharedTmpBuffer");
  Execute<ScratchUse>(core, api, ByteSpan(place, place.address, (end - begin) / 8));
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
