// The whole register API.
#pragma once

#include "asctwin/kernel/reg/intrinsics.h"
#include "asctwin/kernel/reg/loads.h"
#include "asctwin/kernel/reg/reduce.h"
#include "asctwin/kernel/reg/stores.h"
