// The platform as code without a tiling context asks for it, such as infershape.
#pragma once

#include "asctwin/host/platform.h"

namespace fe {

struct PlatformInfo {
  struct {
    std::string short_soc_version;
  } str_info;
  struct {
    uint32_t ai_core_cnt = 0;
    uint32_t vector_core_cnt = 0;
  } soc_info;
};

struct OptionalInfo {
  std::string soc_version;
};

class PlatformInfoManager {
 public:
  static PlatformInfoManager& Instance();

  // A unit test adds a platform to the map, and chooses it by its name.
  void SetOptionalCompilationInfo(const OptionalInfo& choice) { chosen_ = choice; }
  // The chosen platform, or else the chip of the call.
  uint32_t GetPlatformInfoWithOutSocVersion(PlatformInfo& platform, OptionalInfo& choice) const;

  std::map<std::string, PlatformInfo> platform_info_map_;

 private:
  OptionalInfo chosen_;
};

}  // namespace fe
