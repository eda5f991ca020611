// The C-style kernel API, whose functions start with asc_ and take raw pointers where the C++ one takes tensors.
#pragma once

#include "asctwin/kernel/api.h"
#include "asctwin/kernel/c_api/copies.h"
#include "asctwin/kernel/c_api/core.h"
#include "asctwin/kernel/c_api/vector.h"

#if __NPU_ARCH__ == 3510
#include "asctwin/kernel/c_api/registers.h"
#endif
