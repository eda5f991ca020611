#pragma once

#include "asctwin/opdev/api.h"
#include "asctwin/opdev/l0op_math.h"
