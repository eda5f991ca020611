// What the cube unit remembers between instructions.
#pragma once

#include <map>
#include <tuple>
#include <vector>

#include "asctwin/abi/matrices.h"
#include "base/source_location.h"
#include "device/core/cube_memory.h"

namespace asctwin {

// What a Matmul's callbacks for one operand work on.
struct CallbackMemory {
  // The object's generation, the operand in GM, and the number of its block.
  using Contents = std::tuple<uint32_t, const void*, int64_t>;

  CubeMemory memory;
  std::map<int64_t, Contents> slots;
};

struct CubeState {
  void Clear() {
    registers = {};
    storedWithUnitFlag = false;
    sums.clear();
    callbackMemories.clear();
    standIn = nullptr;
    workingMatmul = nullptr;
  }

  CubeRegisters registers;
  bool storedWithUnitFlag = false;
  std::map<const void*, std::vector<std::byte>> sums;  // Stands in for L0C, for each Matmul object.
  std::map<std::pair<const void*, bool>, CallbackMemory> callbackMemories;  // By the object, and whether it is A's.
  CubeMemory* standIn = nullptr;        // While a callback runs, it takes this for the cube core's memories.
  const void* workingMatmul = nullptr;  // The object that has worked, and has not called End since.
  Site lastMatmulWork = nullptr;
};

}  // namespace asctwin
