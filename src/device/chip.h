// The chips that can be modelled.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace asctwin {

// What the chips of one architecture share.
struct Architecture {
  int number;                  // __NPU_ARCH__
  int coreVersion;             // __CCE_AICORE__
  std::string_view alias;      // The other name that --npu-arch takes.
  std::string_view directory;  // Where projects keep sources for it.
  uint32_t ubBytes;
  uint32_t l1Bytes;
  uint32_t l0abBytes;
  uint32_t l0cBytes;
  uint32_t biasTableBytes;
  uint32_t fixpipeBufferBytes;
  uint32_t hiddenFromTiling;   // Tiling is told of this much less UB and L1.
  uint32_t allocationPadding;  // aclrtMalloc adds this after rounding a size up to whole blocks.
  uint32_t reservedUbBytes;    // Lie above `ubBytes`, for the vendor's compiler and library.

  // The 950 runs the memory-based vector API as register code, which shows in many details.
  bool HasVectorRegisters() const { return number == 3510; }
};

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

std::string ToLower(std::string_view text);

}  // namespace asctwin
