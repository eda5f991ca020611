#pragma once

#include "asctwin/graph/built_in_ops.h"
