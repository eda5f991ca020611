#include "chip/chip.h"

#include <algorithm>
#include <cctype>
#include <map>
#include <mutex>
#include <vector>

#include "base/error.h"

namespace asctwin {
namespace {

constexpr uint32_t kKiB = 1024;
// Each family starts with its largest chip. A final x stands for any suffix.
const std::vector<Chip>& Chips() {
  static const std::vector<Chip> chips = {
      {"Ascend910B1", "Ascend910B", &kDav2201, 24, 1850, 192, 64},
      {"Ascend910B2", "Ascend910B", &kDav2201, 24, 1800, 192, 64},
      {"Ascend910B2C", "Ascend910B", &kDav2201, 24, 1800, 192, 64},
      {"Ascend910B3", "Ascend910B", &kDav2201, 20, 1800, 192, 64},
      {"Ascend910B4", "Ascend910B", &kDav2201, 20, 1500, 96, 32},
      {"Ascend910B4-1", "Ascend910B", &kDav2201, 20, 1500, 168, 64},
      {"Ascend910_9391", "Ascend910_93", &kDav2201, 24, 1850, 192, 64},
      {"Ascend910_9392", "Ascend910_93", &kDav2201, 24, 1850, 192, 64},
      {"Ascend910_9381", "Ascend910_93", &kDav2201, 24, 1800, 192, 64},
      {"Ascend910_9382", "Ascend910_93", &kDav2201, 24, 1800, 192, 64},
      {"Ascend910_9372", "Ascend910_93", &kDav2201, 20, 1800, 192, 64},
      {"Ascend910_9362", "Ascend910_93", &kDav2201, 20, 1500, 168, 64},
      {"Ascend910_9363", "Ascend910_93", &kDav2201, 20, 1500, 168, 64},
      {"Ascend950PR_9599", "Ascend950", &kDav3510, 36, 1800, 128, 128},
      {"Ascend950PR_958x", "Ascend950", &kDav3510, 32, 1650, 128, 128},
      {"Ascend950PR_957x", "Ascend950", &kDav3510, 28, 1650, 128, 128},
      {"Ascend950DT_959x", "Ascend950", &kDav3510, 36, 1800, 128, 128},
      {"Ascend950DT_95Ax", "Ascend950", &kDav3510, 36, 1800, 128, 128},
      {"Ascend950DT_958x", "Ascend950", &kDav3510, 32, 1650, 128, 128},
      {"Ascend950DT_957x", "Ascend950", &kDav3510, 28, 1650, 128, 128},
  };
  return chips;
}

// Chips live as long as the process, so that a reference to one never dangles.
const Chip& Kept(const Chip& chip) {
  static std::mutex mutex;
  static auto& kept = *new std::map<std::tuple<std::string, uint32_t, uint32_t>, Chip>;
  const std::lock_guard lock(mutex);
  return kept.try_emplace({chip.name, chip.cubeCoresForTiling, chip.ubBytesForTiling}, chip).first->second;
}

const Chip& WithSuffix(Chip pattern, std::string_view suffix) {
  pattern.name.replace(pattern.name.size() - 1, 1, suffix);
  return Kept(pattern);
}

}  // namespace

std::vector<const Chip*> LargestChips() {
  std::vector<const Chip*> largest;
  for (const Chip& chip : Chips()) {
    if (largest.empty() || largest.back()->family != chip.family) largest.push_back(&chip);
  }
  return largest;
}

std::string Chip::BuildName() const { return ToLower(family); }

std::vector<std::string> Chip::BuildNames() const {
  if (family == "Ascend950") return {BuildName(), "ascend910_95"};
  return {BuildName()};
}

const Chip* LookUpChip(std::string_view name) {
  std::string wanted = ToLower(name);
  if (!wanted.starts_with("ascend")) wanted.insert(0, "ascend");
  if (wanted == "ascend910_95" || wanted == "ascend950pr") wanted = "ascend950";
  if (wanted == "ascend950dt") wanted = "ascend950dt_9591";
  for (const Chip& chip : Chips()) {
    const std::string full = ToLower(chip.name);
    if (wanted == full || wanted == chip.BuildName()) return &chip;
    const size_t stem = full.size() - 1;
    if (full.ends_with('x') && wanted.size() == full.size() && wanted.compare(0, stem, full, 0, stem) == 0) {
      return &WithSuffix(chip, wanted.substr(stem));
    }
  }
  return nullptr;
}

const Chip& FindChip(std::string_view name) {
  if (const Chip* chip = LookUpChip(name)) return *chip;
  std::string known;
  for (const Chip& chip : Chips()) known += ", " + chip.name;
  throw Error("unknown chip '{}'; the chips are Ascend910B, Ascend910_93, Ascend950{}", name, known);
}

const Chip& ChipOfArchitecture(std::string_view name) {
  for (const Chip& chip : Chips()) {
    const Architecture& architecture = *chip.architecture;
    if (name == fmt::format("dav-{}", architecture.number) || name.starts_with(architecture.alias)) return chip;
  }
  throw Error("unknown architecture '{}'; the architectures are dav-2201 and dav-3510", name);
}

const Chip& ShrunkForTiling(const Chip& chip, uint32_t vectorCores, uint32_t ubBytes) {
  if (vectorCores % 2 != 0 || vectorCores > chip.VectorCores())
    throw Error("cores must be even and at most {}, but is {}", chip.VectorCores(), vectorCores);
  if (ubBytes % kKiB != 0 || ubBytes > chip.architecture->ubBytes)
    throw Error("ub must be a multiple of {} and at most {}, but is {}", kKiB, chip.architecture->ubBytes, ubBytes);
  Chip shrunk = chip;
  shrunk.cubeCoresForTiling = vectorCores / 2;
  shrunk.ubBytesForTiling = ubBytes;
  return Kept(shrunk);
}

const Chip& DefaultChip() { return Chips().front(); }

}  // namespace asctwin
