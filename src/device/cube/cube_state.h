// What the cube unit remembers between instructions.
#pragma once

#include <map>
#include <vector>

#include "asctwin/abi/matrices.h"
#include "base/source_location.h"

namespace asctwin {

struct CubeState {
  void Clear() {
    registers = {};
    storedWithUnitFlag = false;
    sums.clear();
    workingMatmul = nullptr;
  }

  CubeRegisters registers;
  bool storedWithUnitFlag = false;
  std::map<const void*, std::vector<std::byte>> sums;  // Stands in for L0C, for each Matmul object.
  const void* workingMatmul = nullptr;                 // The object that has worked, and has not called End since.
  Site lastMatmulWork = nullptr;
};

}  // namespace asctwin
