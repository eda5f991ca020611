#pragma once

#include "asctwin/graph/operator.h"
