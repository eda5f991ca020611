#pragma once

#include "asctwin/host/tiling_data.h"
