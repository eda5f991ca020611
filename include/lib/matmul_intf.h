// Matmul is not supported yet. Many vector kernels include this without using it.
#pragma once

#include "asctwin/kernel/api.h"

namespace matmul {}
