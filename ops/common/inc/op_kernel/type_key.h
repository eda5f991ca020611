// A tiling key that gives the kernel the type of its first input, as its one template argument.
#pragma once

#include "ascendc/host_api/tiling/template_argument.h"

#define LIBRARY_TYPES \
  C_DT_FLOAT, C_DT_FLOAT16, C_DT_BF16, C_DT_DOUBLE, C_DT_INT64, C_DT_INT32, C_DT_INT16, C_DT_INT8, C_DT_UINT8, C_DT_BOOL

ASCENDC_TPL_ARGS_DECL(Typed, ASCENDC_TPL_DATATYPE_DECL(T, LIBRARY_TYPES, ASCENDC_TPL_INPUT(0)));
ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_DATATYPE_SEL(T, LIBRARY_TYPES)));
