// What the cube unit remembers between instructions.
#pragma once

#include <bitset>
#include <map>
#include <vector>

#include "asctwin/device/matrices.h"

namespace asctwin {

struct CubeState {
  void Clear() {
    registers = {};
    handedOver.reset();
    storedWithUnitFlag = false;
    sums.clear();
  }

  CubeRegisters registers;
  std::bitset<256> handedOver;  // The unit flag of each fractal of L0C. Only kept for a listener.
  bool storedWithUnitFlag = false;
  std::map<const void*, std::vector<std::byte>> sums;  // Stands in for L0C, for each Matmul object.
};

}  // namespace asctwin
