// The AIC and the AIVs of one block. They run on one thread, reach each other's memories, and are kept until all of
// them have ended.
#pragma once

#include <array>
#include <span>

#include "asctwin/abi/blocks.h"

namespace asctwin {

class Core;

struct Block {
  std::span<Core* const> Members() const { return {members.data(), size_t{cores.aics} + cores.aivs}; }
  Core* Aic() const { return cores.aics != 0 ? members[0] : nullptr; }
  Core& Aiv(int subBlock) const { return *members[cores.aics + subBlock]; }
  bool IsMixed() const { return cores.aics != 0 && cores.aivs != 0; }

  uint32_t index = 0;
  CoresPerBlock cores;
  std::array<Core*, 3> members = {};
  size_t running = 0;
};

// AIVs have the numbers that GetBlockIdx gives them, and AICs come after those.
constexpr uint32_t CoreNumber(CoresPerBlock cores, uint32_t blocks, uint32_t block, size_t member) {
  return member < cores.aics ? blocks * cores.aivs + block : block * cores.aivs + (member - cores.aics);
}

}  // namespace asctwin
