#include "chip/memories.h"

namespace asctwin {

std::string_view NameOf(OnChip memory) {
  constexpr std::string_view kNames[] = {
      "UB", "L1", "L0A", "L0B", "L0C", "bias table", "Fixpipe buffer", "L0A_MX", "L0B_MX", "sparse index", "L1"};
  return kNames[static_cast<int>(memory)];
}

uint32_t SizeOf(OnChip memory, const Architecture& architecture) {
  switch (memory) {
    case OnChip::UB: return architecture.ubBytes;
    case OnChip::L0A:
    case OnChip::L0B: return architecture.l0abBytes;
    case OnChip::L0C: return architecture.l0cBytes;
    case OnChip::Bias: return architecture.biasTableBytes;
    case OnChip::Fix: return architecture.fixpipeBufferBytes;
    case OnChip::ScalesA:
    case OnChip::ScalesB: return architecture.l0abBytes / kBytesPerScale;
    case OnChip::Index: return architecture.l0abBytes / kBytesPerIndex;
    default: return architecture.l1Bytes;
  }
}

uint32_t AlignmentOf(OnChip memory) {
  switch (memory) {
    case OnChip::L0A:
    case OnChip::L0B: return kFractalBytes;
    case OnChip::L0C:
    case OnChip::Bias:
    case OnChip::Fix: return 2 * kBlockBytes;
    default: return kBlockBytes;
  }
}

int64_t OffsetOf(const Place& place) {
  const size_t alignment = place.memory == OnChip::UB ? kUbRoom : kCubeMemoryRoom;
  return static_cast<int64_t>(reinterpret_cast<uintptr_t>(place.origin) % alignment) + (place.address - place.origin);
}

}  // namespace asctwin
