// The chips that can be modelled.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "asctwin/abi/architecture.h"
#include "base/text.h"

namespace asctwin {

struct Chip {
  std::string name;
  std::string_view family;  // The short name, such as "Ascend910B".
  const Architecture* architecture;
  uint32_t cubeCores;
  uint32_t megahertz;
  uint32_t l2Mebibytes;
  uint32_t memoryGibibytes;
  // Where these are not 0, tiling is told of no more, so that small inputs take the paths of large ones.
  uint32_t cubeCoresForTiling = 0;
  uint32_t ubBytesForTiling = 0;

  uint32_t VectorCores() const { return 2 * cubeCores; }
  // As OpDefs and CMake files spell the family.
  std::string BuildName() const;
  // That spelling, and then the one of CANN 8.5 if it differs. CMake files compare them as text.
  std::vector<std::string> BuildNames() const;
};

constexpr uint64_t kSystemWorkspaceBytes = 16 << 20;

// Takes a full or short name in any letter case, with or without "Ascend". A short name gives the family's largest
// chip.
const Chip* LookUpChip(std::string_view name);
// The same, but an unknown name is an Error that lists the known ones.
const Chip& FindChip(std::string_view name);
// The largest chip of an architecture such as "dav-2201".
const Chip& ChipOfArchitecture(std::string_view name);
// The same chip, of which tiling sees less. 0 leaves a size as it is.
const Chip& ShrunkForTiling(const Chip& chip, uint32_t vectorCores, uint32_t ubBytes);
const Chip& DefaultChip();
// One for each family.
std::vector<const Chip*> LargestChips();

}  // namespace asctwin
