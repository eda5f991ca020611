// What the cube unit remembers between instructions.
#pragma once

#include <map>
#include <vector>

#include "asctwin/abi/matrices.h"

namespace asctwin {

struct CubeState {
  void Clear() {
    registers = {};
    storedWithUnitFlag = false;
    sums.clear();
  }

  CubeRegisters registers;
  bool storedWithUnitFlag = false;
  std::map<const void*, std::vector<std::byte>> sums;  // Stands in for L0C, for each Matmul object.
};

}  // namespace asctwin
