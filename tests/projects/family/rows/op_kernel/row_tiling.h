#pragma once

#include "ascendc/host_api/tiling/template_argument.h"

struct RowTiling {
  int64_t count;
  int64_t stride;
  float factor;
};

ASCENDC_TPL_ARGS_DECL(Stretch, ASCENDC_TPL_BOOL_DECL(DOUBLES, 0));
ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_BOOL_SEL(DOUBLES, 0, NEVER_DEFINED)));
