#pragma once

#include "asctwin/high_level/tiling_structs.h"

using AscendC::tiling::RmsNormTiling, AscendC::tiling::SoftMaxTiling;
