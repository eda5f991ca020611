// The whole kernel API.
#pragma once

#include "asctwin/high_level/arrangement.h"
#include "asctwin/high_level/axes.h"
#include "asctwin/high_level/math.h"
#include "asctwin/high_level/normalization.h"
#include "asctwin/high_level/quantization.h"
#include "asctwin/high_level/softmax.h"
#include "asctwin/kernel/buffer_pool.h"
#include "asctwin/kernel/debug.h"
#include "asctwin/kernel/dequantize.h"
#include "asctwin/kernel/fill.h"
#include "asctwin/kernel/gather_mask.h"
#include "asctwin/kernel/image.h"
#include "asctwin/kernel/limits.h"
#include "asctwin/kernel/scalar.h"
#include "asctwin/kernel/shaped_copy.h"
#include "asctwin/kernel/sort.h"
#include "asctwin/kernel/tensor_list.h"
#include "asctwin/kernel/tiling.h"
#include "asctwin/kernel/transpose.h"
#include "asctwin/kernel/vector_move.h"
#include "asctwin/kernel/vector_operators.h"
#include "asctwin/kernel/vector_reduce.h"

#if __NPU_ARCH__ == 3510
#include "asctwin/high_level/math_950.h"
#include "asctwin/high_level/quantization_950.h"
#include "asctwin/registers/api.h"
#include "asctwin/simt/api.h"
#endif
