#pragma once

#include "asctwin/graph/tensor.h"
