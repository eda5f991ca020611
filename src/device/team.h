// The cores of one block. They run on one thread, reach each other's memories, and are kept until all have ended.
#pragma once

#include <array>
#include <memory>
#include <span>

#include "asctwin/device/blocks.h"

namespace asctwin {

class Core;

struct Team {
  std::span<Core* const> Members() const { return {members.data(), size_t{cores.cubes} + cores.vectors}; }
  Core* Cube() const { return cores.cubes != 0 ? members[0] : nullptr; }
  Core& Vector(int subBlock) const { return *members[cores.cubes + subBlock]; }
  bool IsMixed() const { return cores.cubes != 0 && cores.vectors != 0; }

  uint32_t block = 0;
  CoresPerBlock cores;
  std::array<Core*, 3> members = {};
  size_t running = 0;
  std::shared_ptr<void> listenersState = {};  // What the members' listeners share.
};

// Vector cores have the numbers that GetBlockIdx gives them, and cube cores come after those.
constexpr uint32_t CoreNumber(CoresPerBlock cores, uint32_t blocks, uint32_t block, size_t member) {
  return member < cores.cubes ? blocks * cores.vectors + block : block * cores.vectors + (member - cores.cubes);
}

}  // namespace asctwin
