// The C-style kernel API, whose functions start with asc_ and take raw pointers where the C++ one takes tensors.
#pragma once

#include "asctwin/c_api/copies.h"
#include "asctwin/c_api/core.h"
#include "asctwin/c_api/vector.h"
#include "asctwin/kernel/api.h"

#if __NPU_ARCH__ == 3510
#include "asctwin/c_api/registers.h"
#endif
