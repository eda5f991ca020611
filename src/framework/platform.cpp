#include "asctwin/host/platform.h"

#include <mutex>

#include "asctwin/device/instructions.h"
#include "device/error.h"
#include "device/settings.h"
#include "framework/host_call.h"

namespace fe {
namespace {

uint32_t CubeCores(const asctwin::Chip& chip) {
  return chip.cubeCoresForTiling != 0 ? chip.cubeCoresForTiling : chip.cubeCores;
}

uint32_t UbBytes(const asctwin::Chip& chip) {
  return chip.ubBytesForTiling != 0 ? chip.ubBytesForTiling : chip.architecture->ubBytes;
}

}  // namespace

PlatFormInfos::PlatFormInfos() : chip_(&asctwin::ChipOfHostCall()) {}

uint32_t PlatFormInfos::GetCoreNum() const { return 2 * CubeCores(*chip_); }

uint32_t PlatFormInfos::GetCoreNumByType(const std::string& type) const {
  return type == "VectorCore" ? 2 * CubeCores(*chip_) : CubeCores(*chip_);
}

void PlatFormInfos::GetLocalMemSize(LocalMemType memory, uint64_t& bytes) const {
  const asctwin::Architecture& sizes = *chip_->architecture;
  switch (memory) {
    case LocalMemType::L0_A:
    case LocalMemType::L0_B: bytes = sizes.l0abBytes; break;
    case LocalMemType::L0_C: bytes = sizes.l0cBytes; break;
    case LocalMemType::L1: bytes = sizes.l1Bytes; break;
    case LocalMemType::L2: bytes = uint64_t{chip_->l2Mebibytes} << 20; break;
    case LocalMemType::UB: bytes = UbBytes(*chip_); break;
    case LocalMemType::HBM: bytes = uint64_t{chip_->memoryGibibytes} << 30; break;
    case LocalMemType::FB: bytes = sizes.fixpipeBufferBytes; break;
    case LocalMemType::BT: bytes = sizes.biasTableBytes; break;
    default: bytes = 0;
  }
}

bool PlatFormInfos::GetPlatformRes(const std::string& section, const std::string& key, std::string& value) const {
  const std::map<std::string, std::string> resources = {
      {"version.SoC_version", chip_->name},
      {"version.Short_SoC_version", std::string(chip_->family)},
      {"version.NpuArch", std::to_string(chip_->architecture->number)},
      {"SoCInfo.ai_core_cnt", std::to_string(CubeCores(*chip_))},
      {"SoCInfo.cube_core_cnt", std::to_string(CubeCores(*chip_))},
      {"SoCInfo.vector_core_cnt", std::to_string(2 * CubeCores(*chip_))},
      {"AICoreSpec.ub_size", std::to_string(UbBytes(*chip_))},
      {"AICoreSpec.ubblock_size", std::to_string(asctwin::kBlockBytes)},
      {"AICoreSpec.cube_freq", std::to_string(chip_->megahertz)},
  };
  const auto found = resources.find(section + "." + key);
  if (found != resources.end()) value = found->second;
  return found != resources.end();
}

}  // namespace fe

namespace platform_ascendc {

void PlatformAscendC::GetCoreMemSize(CoreMemType memory, uint64_t& bytes) const {
  platform_.GetLocalMemSize(memory, bytes);
  if (memory == CoreMemType::UB || memory == CoreMemType::L1) bytes -= platform_.Chip().architecture->hiddenFromTiling;
  if (memory == CoreMemType::UB) bytes -= reservedBytes_;
}

uint32_t PlatformAscendC::GetLibApiWorkSpaceSize() const { return asctwin::kSystemWorkspaceBytes; }

uint32_t PlatformAscendC::GetVecRegLen() const { return asctwin::kRepeatBytes; }

// The 910_93 answers as a 910B here, as it does in the vendor's tiling API.
SocVersion PlatformAscendC::GetSocVersion() const {
  return platform_.Chip().architecture->HasVectorRegisters() ? SocVersion::ASCEND950 : SocVersion::ASCEND910B;
}

NpuArch PlatformAscendC::GetCurNpuArch() const { return static_cast<NpuArch>(platform_.Chip().architecture->number); }

uint32_t PlatformAscendC::CalcTschNumBlocks(uint32_t slices, uint32_t cubeCores, uint32_t vectorCores) const {
  if (cubeCores == 0 || cubeCores > vectorCores) return slices;
  const uint32_t perBlock = vectorCores / cubeCores;
  return (slices + perBlock - 1) / perBlock;
}

PlatformAscendC* PlatformAscendCManager::GetInstance(const char* chipName) {
  static std::mutex mutex;
  static auto& instances = *new std::map<const asctwin::Chip*, PlatformAscendC>;
  try {
    const fe::PlatFormInfos platform(chipName != nullptr ? asctwin::FindChip(chipName) : asctwin::ChipOfHostCall());
    const std::lock_guard lock(mutex);
    return &instances.try_emplace(&platform.Chip(), &platform).first->second;
  } catch (const asctwin::Error& error) {
    fmt::print(stderr, "asctwin: error: {}\n", error.what());
    return nullptr;
  }
}

}  // namespace platform_ascendc
