#pragma once

#include "asctwin/graph/operator.h"
#include "asctwin/host/op_def.h"
