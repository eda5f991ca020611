#include "device/core/cube_memory.h"

namespace asctwin {

std::byte* CubeMemory::Start(OnChip memory) {
  if (!slots_) slots_ = std::make_unique_for_overwrite<Slot[]>(kRoomOfCubeMemories / kCubeMemoryRoom);
  return slots_[memory == OnChip::TSCM ? 0 : static_cast<size_t>(memory) - 1].bytes;
}

}  // namespace asctwin
