#include "platforms.h"

fe::PlatFormInfos SmallPlatform(const char* coreTypes) {
  fe::PlatFormInfos platform;
  platform.Init();
  platform.SetPlatformRes(
      "SoCInfo",
      {{"core_type_list", coreTypes}, {"ai_core_cnt", "4"}, {"cube_core_cnt", "4"}, {"vector_core_cnt", "8"}});
  platform.SetPlatformRes("AICoreSpec", {{"ub_size", "1000"}});
  return platform;
}
