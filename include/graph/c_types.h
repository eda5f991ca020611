#pragma once

#include "asctwin/host/ge_types.h"
