// The whole register API.
#pragma once

#include "asctwin/registers/intrinsics.h"
#include "asctwin/registers/loads.h"
#include "asctwin/registers/reduce.h"
#include "asctwin/registers/stores.h"
