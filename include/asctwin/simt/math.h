// All the maths functions of SIMT code.
#pragma once

#include "asctwin/simt/conversions.h"
#include "asctwin/simt/float_math.h"
#include "asctwin/simt/generic_math.h"
#include "asctwin/simt/half_math.h"
#include "asctwin/simt/integer_math.h"
#include "asctwin/simt/math_constants.h"
