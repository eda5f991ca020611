#pragma once

#include "asctwin/graph/operator.h"
#include "asctwin/host/framework_types.h"
