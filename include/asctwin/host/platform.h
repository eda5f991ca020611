// What tiling may ask about the chip.
#pragma once

#include "asctwin/host/ge_types.h"

namespace asctwin {
struct Chip;
}  // namespace asctwin

enum class NpuArch : uint32_t {
  DAV_1001 = 1001,
  DAV_2002 = 2002,
  DAV_2201 = 2201,
  DAV_3002 = 3002,
  DAV_3003 = 3003,
  DAV_3004 = 3004,
  DAV_3102 = 3102,
  DAV_3113 = 3113,
  DAV_3510 = 3510,
  DAV_5102 = 5102,
  DAV_RESV = 0xFFFF,
};

namespace fe {

enum class LocalMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, FB, BT, RESERVED };

// It answers for a chip, until a unit test describes a platform of its own to it. Then it knows only what it was told.
class PlatFormInfos {
 public:
  using Section = std::map<std::string, std::string>;

  PlatFormInfos();
  explicit PlatFormInfos(const asctwin::Chip& chip) : chip_(&chip) {}
  const asctwin::Chip& Chip() const { return *chip_; }

  uint32_t GetCoreNum() const;
  uint32_t GetCoreNumByType(const std::string& type) const;
  void GetLocalMemSize(LocalMemType memory, uint64_t& bytes) const;
  bool GetPlatformRes(const std::string& section, const std::string& key, std::string& value) const;
  bool GetPlatformResWithLock(const std::string& section, const std::string& key, std::string& value) const {
    return GetPlatformRes(section, key, value);
  }

  // Starts an empty description, which later copies of this object share.
  bool Init();
  void SetPlatformRes(const std::string& section, const Section& values);
  void SetPlatformResWithLock(const std::string& section, const Section& values) { SetPlatformRes(section, values); }
  void SetCoreNum(uint32_t cores);
  void SetCoreNumByCoreType(const std::string& type);
  bool IsDescribed() const { return description_ != nullptr; }

 private:
  struct Description;

  const asctwin::Chip* chip_;
  std::shared_ptr<Description> description_;
};

}  // namespace fe

namespace platform_ascendc {

using CoreMemType = fe::LocalMemType;

enum class SocVersion {
  ASCEND910,
  ASCEND910B,
  ASCEND310P,
  ASCEND310B,
  ASCEND950,
  ASCEND910_95 = ASCEND950,
  ASCEND910_55,
  ASCEND310 = 8,
  ASCEND610,
  ASCEND610Lite,
  ASCEND910_93,
  MC62 = 17,
  KIRINX90 = 19,
  KIRIN9030,
  RESERVED_VERSION = 99999,
};

enum class ReservedSize { RESERVED_SIZE_8K, RESERVED_SIZE_16K, RESERVED_SIZE_32K };

class PlatformAscendC {
 public:
  explicit PlatformAscendC(const fe::PlatFormInfos* platform)
      : platform_(platform != nullptr ? *platform : fe::PlatFormInfos()) {}

  uint32_t GetCoreNum() const { return GetCoreNumAiv(); }
  uint32_t GetCoreNumAic() const { return platform_.GetCoreNumByType("AiCore"); }
  uint32_t GetCoreNumAiv() const { return platform_.GetCoreNumByType("VectorCore"); }
  // Only chips that are not modelled have vector cores apart from their AI cores.
  uint32_t GetCoreNumVector() const { return 0; }
  void GetCoreMemSize(CoreMemType memory, uint64_t& bytes) const;
  void GetCoreMemBw(CoreMemType memory, uint64_t& bytesPerCycle) const;
  void ReserveLocalMemory(ReservedSize size) { reservedBytes_ = 8192U << static_cast<int>(size); }
  uint32_t GetLibApiWorkSpaceSize() const;
  uint32_t GetVecRegLen() const;
  SocVersion GetSocVersion() const;
  NpuArch GetCurNpuArch() const;
  uint32_t CalcTschNumBlocks(uint32_t slices, uint32_t cubeCores, uint32_t vectorCores) const;
  uint32_t CalcTschBlockDim(uint32_t slices, uint32_t cubeCores, uint32_t vectorCores) const {
    return CalcTschNumBlocks(slices, cubeCores, vectorCores);
  }

 private:
  fe::PlatFormInfos platform_;
  uint32_t reservedBytes_ = 0;
};

struct PlatformAscendCManager {
  // Null for an unknown name.
  static PlatformAscendC* GetInstance(const char* chipName = nullptr);
};

}  // namespace platform_ascendc
