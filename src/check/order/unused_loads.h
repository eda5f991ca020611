// Which of the bytes that a core has loaded it never looked at. A race with such a load cannot change a result.
#pragma once

#include <vector>

#include "check/context.h"

namespace asctwin {

class UnusedLoads {
 public:
  // Each of these comes before the instruction runs.
  void OnInstruction(const Footprint& footprint, std::span<const Access> accesses);
  void OnLocalAccess(Range bytes, bool writes);
  // Registers and threads are not followed, so they may use all that has been loaded.
  void OnUnknownUse();
  void OnEnd();

  bool NeverUses(Range bytes) const;

 private:
  // A copy from GM whose data is still in the UB.
  struct Load {
    Range local;
    uint64_t toGlobal;  // What an address in the UB lacks to be that of its source.
    Range used;         // From the first byte that has been read to the last.
  };

  void Retire(const Load& load);
  void Use(Range global);

  std::vector<Load> loads_;
  std::vector<Range> unused_;
  std::vector<Range> used_;
};

}  // namespace asctwin
