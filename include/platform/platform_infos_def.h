#pragma once

#include "asctwin/host/platform.h"
#include "asctwin/host/std_names.h"
