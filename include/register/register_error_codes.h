#pragma once

#include "asctwin/host/framework_types.h"
