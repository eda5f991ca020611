#pragma once

#include "asctwin/kernel/adv/tiling_structs.h"

#define ASCTWIN_GLOBAL_NAME(Name, FIELDS) using AscendC::tiling::Name;
ASCTWIN_TILING_STRUCTS(ASCTWIN_GLOBAL_NAME)
#undef ASCTWIN_GLOBAL_NAME
