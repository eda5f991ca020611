#pragma once

#include "platform/platform_infos_def.h"

// With 4 cube and 8 vector cores, 1,000 bytes of UB, and no version.
fe::PlatFormInfos SmallPlatform(const char* coreTypes);
