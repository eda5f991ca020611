// All memories of one cube core.
#pragma once

#include <cstddef>
#include <memory>
#include <string_view>

#include "asctwin/abi/instructions.h"
#include "chip/chip.h"
#include "chip/memories.h"

namespace asctwin {

class CubeMemory {
 public:
  // Most cores never ask, so the first call allocates.
  std::byte* Start(OnChip memory);

 private:
  struct alignas(kCubeMemoryRoom) Slot {
    std::byte bytes[kCubeMemoryRoom];
  };
  std::unique_ptr<Slot[]> slots_;
};

}  // namespace asctwin
