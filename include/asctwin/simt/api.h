// The whole SIMT API.
#pragma once

#include <ctime>  // For `clock`, with which threads time themselves.

#include "asctwin/kernel/debug.h"

#if __NPU_ARCH__ == 3510
#include "asctwin/simt/atomics.h"
#include "asctwin/simt/groups.h"
#include "asctwin/simt/math.h"
#endif
