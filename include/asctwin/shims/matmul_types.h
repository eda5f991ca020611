// The types of Matmul, which both kernels and tiling code include.
#pragma once

#ifdef __aicore__
#include "asctwin/kernel/cube/matmul.h"
#else
#include "asctwin/shims/either_side.h"
#endif
