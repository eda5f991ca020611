// For the paths that both kernels and tiling code include.
#pragma once

#ifdef __aicore__
#include "asctwin/kernel/api.h"
#else
#include "asctwin/shims/kernel_tiling.h"
#include "asctwin/shims/tiling_api.h"
#endif
