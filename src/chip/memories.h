// The memories on a core: the UB, L1, L0A, L0B, L0C, and the small buffers of the cube unit.
#pragma once

#include <string_view>

#include "asctwin/abi/architecture.h"
#include "asctwin/abi/instructions.h"

namespace asctwin {

// The host has this much room for a UB, and for each of the other memories. Each is aligned to its room, so the low
// bits of an address are its offset.
constexpr size_t kUbRoom = 256 << 10;
constexpr size_t kCubeMemoryRoom = 512 << 10;
constexpr size_t kRoomOfCubeMemories = static_cast<size_t>(OnChip::Index) * kCubeMemoryRoom;

std::string_view NameOf(OnChip memory);
// How many bytes of L0A or L0B one byte of their scales, or of the index, belongs to.
constexpr uint32_t kBytesPerScale = 16;
constexpr uint32_t kBytesPerIndex = 4;

uint32_t SizeOf(OnChip memory, const Architecture& architecture);
// What the address of an operand must be a multiple of.
uint32_t AlignmentOf(OnChip memory);
// From the start of the memory that holds the place's buffer.
int64_t OffsetOf(const Place& place);

}  // namespace asctwin
