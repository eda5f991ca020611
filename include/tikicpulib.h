#pragma once

#include "asctwin/testing/cpu_mode.h"
