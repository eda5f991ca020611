// The prototype is among the toolkit's headers, which are installed where this project is not.
#pragma once

#include "all_ops.h"
