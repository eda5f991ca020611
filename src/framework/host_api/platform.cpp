#include "asctwin/host/platform.h"

#include <cstdlib>
#include <mutex>

#include "asctwin/abi/instructions.h"
#include "asctwin/host/platform_manager.h"
#include "asctwin/shims/rt_context.h"
#include "base/error.h"
#include "base/settings.h"
#include "framework/operator/host_call.h"

namespace fe {
namespace {

uint32_t CubeCores(const asctwin::Chip& chip) {
  return chip.cubeCoresForTiling != 0 ? chip.cubeCoresForTiling : chip.cubeCores;
}

uint32_t UbBytes(const asctwin::Chip& chip) {
  return chip.ubBytesForTiling != 0 ? chip.ubBytesForTiling : chip.architecture->ubBytes;
}

std::string TextOf(const PlatFormInfos& platform, const std::string& section, const std::string& key) {
  std::string text;
  platform.GetPlatformRes(section, key, text);
  return text;
}

uint64_t NumberOf(const PlatFormInfos& platform, const std::string& section, const std::string& key) {
  return std::strtoull(TextOf(platform, section, key).c_str(), nullptr, 10);
}

uint64_t DescribedBytes(const PlatFormInfos& platform, LocalMemType memory) {
  static const std::map<LocalMemType, std::pair<const char*, const char*>> places = {
      {LocalMemType::L0_A, {"AICoreSpec", "l0_a_size"}}, {LocalMemType::L0_B, {"AICoreSpec", "l0_b_size"}},
      {LocalMemType::L0_C, {"AICoreSpec", "l0_c_size"}}, {LocalMemType::L1, {"AICoreSpec", "l1_size"}},
      {LocalMemType::UB, {"AICoreSpec", "ub_size"}},     {LocalMemType::FB, {"AICoreSpec", "fb0_size"}},
      {LocalMemType::BT, {"AICoreSpec", "bt_size"}},     {LocalMemType::L2, {"SoCInfo", "l2_size"}},
      {LocalMemType::HBM, {"SoCInfo", "memory_size"}}};
  const auto place = places.find(memory);
  return place != places.end() ? NumberOf(platform, place->second.first, place->second.second) : 0;
}

}  // namespace

struct PlatFormInfos::Description {
  std::map<std::string, Section> sections;
  uint32_t cores = 0;
};

bool PlatFormInfos::Init() {
  description_ = std::make_shared<Description>();
  return true;
}

void PlatFormInfos::SetPlatformRes(const std::string& section, const Section& values) {
  if (!IsDescribed()) Init();
  description_->sections[section] = values;
}

void PlatFormInfos::SetCoreNum(uint32_t cores) {
  if (!IsDescribed()) Init();
  description_->cores = cores;
}

void PlatFormInfos::SetCoreNumByCoreType(const std::string& type) {
  SetCoreNum(NumberOf(*this, "SoCInfo", type == "VectorCore" ? "vector_core_cnt" : "ai_core_cnt"));
}

PlatFormInfos::PlatFormInfos() : chip_(&asctwin::ChipOfHostCall()) {}

uint32_t PlatFormInfos::GetCoreNum() const { return IsDescribed() ? description_->cores : 2 * CubeCores(*chip_); }

uint32_t PlatFormInfos::GetCoreNumByType(const std::string& type) const {
  if (!IsDescribed()) return type == "VectorCore" ? 2 * CubeCores(*chip_) : CubeCores(*chip_);
  // Where the two units are coupled, each core has one of each.
  if (TextOf(*this, "SoCInfo", "core_type_list") != "CubeCore,VectorCore")
    return NumberOf(*this, "SoCInfo", "ai_core_cnt");
  return NumberOf(*this, "SoCInfo", type == "VectorCore" ? "vector_core_cnt" : "cube_core_cnt");
}

void PlatFormInfos::GetLocalMemSize(LocalMemType memory, uint64_t& bytes) const {
  if (IsDescribed()) {
    bytes = DescribedBytes(*this, memory);
    return;
  }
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
  if (IsDescribed()) {
    const auto values = description_->sections.find(section);
    if (values == description_->sections.end() || !values->second.contains(key)) return false;
    value = values->second.at(key);
    return true;
  }
  const asctwin::Architecture& architecture = *chip_->architecture;
  const auto bytesOf = [&](LocalMemType memory) {
    uint64_t bytes = 0;
    GetLocalMemSize(memory, bytes);
    return std::to_string(bytes);
  };
  const std::map<std::string, std::string> resources = {
      {"version.SoC_version", chip_->name},
      {"version.Short_SoC_version", std::string(chip_->family)},
      {"version.NpuArch", std::to_string(chip_->architecture->number)},
      {"SoCInfo.ai_core_cnt", std::to_string(CubeCores(*chip_))},
      {"SoCInfo.cube_core_cnt", std::to_string(CubeCores(*chip_))},
      {"SoCInfo.vector_core_cnt", std::to_string(2 * CubeCores(*chip_))},
      {"AICoreSpec.ub_size", std::to_string(UbBytes(*chip_))},
      {"SoCInfo.core_type_list", "CubeCore,VectorCore"},
      {"SoCInfo.cube_vector_combine", "split"},
      {"SoCInfo.l2_size", bytesOf(LocalMemType::L2)},
      {"SoCInfo.memory_size", bytesOf(LocalMemType::HBM)},
      {"AICoreSpec.l0_a_size", bytesOf(LocalMemType::L0_A)},
      {"AICoreSpec.l0_b_size", bytesOf(LocalMemType::L0_B)},
      {"AICoreSpec.l0_c_size", bytesOf(LocalMemType::L0_C)},
      {"AICoreSpec.l1_size", bytesOf(LocalMemType::L1)},
      {"AICoreSpec.bt_size", bytesOf(LocalMemType::BT)},
      {"AICoreSpec.fb0_size", bytesOf(LocalMemType::FB)},
      {"AICoreSpec.ubblock_size", std::to_string(asctwin::kBlockBytes)},
      {"AICoreSpec.cube_freq", std::to_string(chip_->megahertz)},
      {"AICoreSpec.cube_m_size", std::to_string(asctwin::kFractalRows)},
      {"AICoreSpec.cube_n_size", std::to_string(asctwin::kFractalRows)},
      {"AICoreSpec.cube_k_size", std::to_string(asctwin::kFractalRows)},
      {"AICoreMemoryRates.ddr_rate", std::to_string(architecture.hbmBytesPerCycle)},
      {"AICoreMemoryRates.l2_rate", std::to_string(architecture.l2BytesPerCycle)},
      {"AICoreintrinsicDtypeMap.Intrinsic_mmad", architecture.productTypes},
      {"AICoreintrinsicDtypeMap.Intrinsic_data_move_l12bt", architecture.biasTypes},
      {"AICoreintrinsicDtypeMap.Intrinsic_fix_pipe_l0c2out", "f32,s32,f16"},
  };
  const auto found = resources.find(section + "." + key);
  if (found != resources.end()) value = found->second;
  // Tiling may take a missing value for an older chip's, and so a refusal that follows must mention it.
  if (found == resources.end())
    asctwin::LogError("the platform", fmt::format("{} of {} is not supported yet", key, section));
  return found != resources.end();
}

PlatformInfoManager& PlatformInfoManager::Instance() {
  static auto& manager = *new PlatformInfoManager;
  return manager;
}

uint32_t PlatformInfoManager::GetPlatformInfoWithOutSocVersion(PlatformInfo& platform, OptionalInfo& choice) const {
  choice = chosen_.soc_version.empty() ? OptionalInfo{asctwin::ChipOfHostCall().name} : chosen_;
  if (const auto described = platform_info_map_.find(choice.soc_version); described != platform_info_map_.end()) {
    platform = described->second;
    return ge::GRAPH_SUCCESS;
  }
  const asctwin::Chip* chip =
      chosen_.soc_version.empty() ? &asctwin::ChipOfHostCall() : asctwin::LookUpChip(choice.soc_version);
  if (chip == nullptr) return ge::GRAPH_FAILED;
  platform = {{std::string(chip->family)}, {CubeCores(*chip), 2 * CubeCores(*chip)}};
  return ge::GRAPH_SUCCESS;
}

}  // namespace fe

rtError_t rtGetSocSpec(const char* section, const char* key, char* value, uint32_t room) {
  std::string text;
  if (section == nullptr || key == nullptr || value == nullptr ||
      !fe::PlatFormInfos().GetPlatformRes(section, key, text) || text.size() >= room)
    return ACL_ERROR_RT_PARAM_INVALID;
  std::copy_n(text.c_str(), text.size() + 1, value);
  return RT_ERROR_NONE;
}

namespace platform_ascendc {

void PlatformAscendC::GetCoreMemSize(CoreMemType memory, uint64_t& bytes) const {
  platform_.GetLocalMemSize(memory, bytes);
  const asctwin::Chip* chip = &platform_.Chip();
  if (platform_.IsDescribed()) chip = asctwin::LookUpChip(fe::TextOf(platform_, "version", "Short_SoC_version"));
  if (chip != nullptr && (memory == CoreMemType::UB || memory == CoreMemType::L1))
    bytes -= std::min<uint64_t>(bytes, chip->architecture->hiddenFromTiling);
  if (memory == CoreMemType::UB) bytes -= reservedBytes_;
}

void PlatformAscendC::GetCoreMemBw(CoreMemType memory, uint64_t& bytesPerCycle) const {
  const bool isKnown = memory == CoreMemType::L2 || memory == CoreMemType::HBM;
  bytesPerCycle =
      isKnown ? fe::NumberOf(platform_, "AICoreMemoryRates", memory == CoreMemType::L2 ? "l2_rate" : "ddr_rate") : 0;
}

uint32_t PlatformAscendC::GetLibApiWorkSpaceSize() const { return asctwin::kSystemWorkspaceBytes; }

uint32_t PlatformAscendC::GetVecRegLen() const { return asctwin::kRepeatBytes; }

// The 910_93 answers as a 910B here, as it does in the vendor's tiling API.
SocVersion PlatformAscendC::GetSocVersion() const {
  if (platform_.IsDescribed()) {
    static const std::map<std::string, SocVersion> versions = {
        {"Ascend310B", SocVersion::ASCEND310B},   {"Ascend310P", SocVersion::ASCEND310P},
        {"Ascend910", SocVersion::ASCEND910},     {"Ascend910B", SocVersion::ASCEND910B},
        {"Ascend910_93", SocVersion::ASCEND910B}, {"Ascend910_95", SocVersion::ASCEND950},
        {"Ascend950", SocVersion::ASCEND950}};
    const auto found = versions.find(fe::TextOf(platform_, "version", "Short_SoC_version"));
    return found != versions.end() ? found->second : SocVersion::RESERVED_VERSION;
  }
  return platform_.Chip().family == "Ascend950" ? SocVersion::ASCEND950 : SocVersion::ASCEND910B;
}

NpuArch PlatformAscendC::GetCurNpuArch() const {
  if (!platform_.IsDescribed()) return static_cast<NpuArch>(platform_.Chip().architecture->number);
  const uint64_t number = fe::NumberOf(platform_, "version", "NpuArch");
  return number != 0 ? static_cast<NpuArch>(number) : NpuArch::DAV_RESV;
}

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
