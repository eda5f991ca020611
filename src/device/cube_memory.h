// L1, L0A, L0B, L0C, the bias table and the Fixpipe buffer of one cube core.
#pragma once

#include <cstddef>
#include <memory>
#include <string_view>

#include "asctwin/device/instructions.h"
#include "device/chip.h"

namespace asctwin {

class CubeMemory {
 public:
  // The largest memory's size. Each is aligned to this, so the low bits of an address are its offset.
  static constexpr size_t kSlotBytes = 512 << 10;
  static constexpr size_t kBytes = static_cast<size_t>(OnChip::Fix) * kSlotBytes;

  // Most cores never ask, so the first call allocates.
  std::byte* Start(OnChip memory);

 private:
  struct alignas(kSlotBytes) Slot {
    std::byte bytes[kSlotBytes];
  };
  std::unique_ptr<Slot[]> slots_;
};

std::string_view NameOf(OnChip memory);
uint32_t SizeOf(OnChip memory, const Architecture& architecture);
// What the address of an operand must be a multiple of.
uint32_t AlignmentOf(OnChip memory);
// From the start of the memory that holds the place's buffer.
int64_t OffsetOf(const Place& place);

}  // namespace asctwin
