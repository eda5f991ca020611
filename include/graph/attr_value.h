#pragma once

#include "asctwin/graph/attr_value.h"
