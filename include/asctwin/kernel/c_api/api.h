// The C-style kernel API, whose functions start with asc_ and take raw pointers where the C++ one takes tensors.
#pragma once

#include "asctwin/kernel/api.h"
#include "asctwin/kernel/c_api/copies.h"
#include "asctwin/kernel/c_api/core.h"
#include "asctwin/kernel/c_api/cube_loads.h"
#include "asctwin/kernel/c_api/cube_products.h"
#include "asctwin/kernel/c_api/scalars.h"
#include "asctwin/kernel/c_api/sorting.h"
#include "asctwin/kernel/c_api/vector.h"

#if __NPU_ARCH__ == 3510
#include "asctwin/kernel/c_api/register_conversions.h"
#include "asctwin/kernel/c_api/register_memory.h"
#include "asctwin/kernel/c_api/registers.h"
#else
#include "asctwin/kernel/c_api/conversions.h"
#include "asctwin/kernel/c_api/reductions.h"
#include "asctwin/kernel/c_api/selection.h"
#endif
