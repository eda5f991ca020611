// The 950's Tensor API, in which a tensor's layout says what a copy or a product has to do.
#pragma once

#include "asctwin/kernel/api.h"

#if __NPU_ARCH__ == 3510
#include "asctwin/kernel/tensor_api/copy.h"
#include "asctwin/kernel/tensor_api/mmad.h"
#endif
