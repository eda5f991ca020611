#include "device/high_level.h"

#include <cstring>

#include "device/arithmetic.h"
#include "numerics/elements.h"

namespace asctwin {

// How much of its buffer an API uses is not published. Any that needs one fills at least the size of an operand if it
// has the room, so no more than that is spoilt, and nothing from the next operand on.
void BeginHighLevel(Core& core, const char* api, const Temporary& temporary, std::initializer_list<Span> operands) {
  if (core.listener == nullptr) return;
  core.Drain(Pipe::V);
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
  core.RequireAligned(place, kBlockBytes, api, "sharedTmpBuffer");
  core.buffers.CheckHeld(place, api);
  core.BeginFootprint(api, Pipe::V)
      .flows.push_back({Flow::Kind::Garbage, ByteSpan(place, place.address, (end - begin) / 8)});
  core.Announce();
}

void RequireOperands(Core& core, const char* api, std::initializer_list<Span> operands, size_t results) {
  for (const Span& operand : operands) {
    if (operand.place == nullptr) continue;
    const bool written = &operand < operands.begin() + results;
    // Anything larger than the UB fails alike, and this keeps the product from overflowing.
    const auto count = static_cast<int64_t>(std::min<uint64_t>(operand.count, UINT32_MAX));
    core.RequireMapped(*operand.place, 0, count * operand.elementBits / 8, api, written);
    core.RequireAligned(*operand.place, kBlockBytes, api, written ? "a destination" : "a source");
    if (core.listener != nullptr) core.buffers.CheckHeld(*operand.place, api);
  }
}

void LoadFloats(float* floats, const Operand& operand, uint64_t first, uint64_t count) {
  const std::byte* const from = operand.place.address + BytesOf(operand.type, first);
  if (operand.type == ElementType::Float32)
    std::memcpy(floats, from, count * sizeof(float));
  else
    simd::FindConvert(ElementType::Float32, operand.type, Rounding::None)(floats, from, count);
}

void StoreFloats(const Core& core, const Operand& operand, uint64_t first, const float* floats, uint64_t count) {
  std::byte* const to = operand.place.address + BytesOf(operand.type, first);
  if (operand.type == ElementType::Float32)
    std::memcpy(to, floats, count * sizeof(float));
  else
    simd::FindConvert(operand.type, ElementType::Float32, Rounding::NearestEven)(to, floats, count);
  Saturation(core, operand.type).Apply(to, count);
}

}  // namespace asctwin
