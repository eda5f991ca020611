#pragma once

// Some kernels include this without using it, and their DT_ macros rule out the host's types.
#ifndef DT_FLOAT
#include "asctwin/host/platform_manager.h"
#include "asctwin/host/std_names.h"
#endif
