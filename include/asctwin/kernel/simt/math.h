// All the maths functions of SIMT code.
#pragma once

#include "asctwin/kernel/simt/conversions.h"
#include "asctwin/kernel/simt/float_math.h"
#include "asctwin/kernel/simt/generic_math.h"
#include "asctwin/kernel/simt/half_math.h"
#include "asctwin/kernel/simt/integer_math.h"
#include "asctwin/kernel/simt/math_constants.h"
