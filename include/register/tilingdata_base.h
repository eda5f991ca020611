#pragma once

#include "asctwin/host/std_names.h"
#include "asctwin/host/tiling_data.h"
