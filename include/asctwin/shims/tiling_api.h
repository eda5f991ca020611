#pragma once

// Programs count on this coming with it.
#include <iostream>

#include "asctwin/host/high_level_tiling.h"
#include "asctwin/host/matmul_tiling.h"
#include "asctwin/host/platform.h"
#include "asctwin/host/std_names.h"
#include "asctwin/host/tiling_data.h"

// An operator's tiling shares plain structs with its kernel, which name TCubeTiling and its kin without a namespace.
#ifndef __aicore__
#include "asctwin/shims/kernel_tiling.h"
#endif
