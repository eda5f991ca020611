// The whole SIMT API.
#pragma once

#include <ctime>  // For `clock`, with which threads time themselves.

#include "asctwin/kernel/scalar/debug.h"

#if __NPU_ARCH__ == 3510
#include "asctwin/kernel/simt/atomics.h"
#include "asctwin/kernel/simt/groups.h"
#include "asctwin/kernel/simt/math.h"
#endif
