#pragma once

#include "asctwin/host/platform.h"
#include "asctwin/host/tiling_data.h"
