// The tiling data and key, which tiling and the kernel both include.
#pragma once

#include "ascendc/host_api/tiling/template_argument.h"

namespace library {

constexpr uint32_t kBlockRows = 32;
// A row of mxscale holds the scales of two blocks, side by side.
constexpr uint32_t kPairRows = 2 * kBlockRows;
// The elements of x that fill a register.
constexpr uint32_t kRegisterColumns = 128;

// A task is one strip of columns in one row of mxscale.
struct MxTiling {
  int64_t rows;
  int64_t columns;
  int64_t groups;
  int64_t strips;
  int64_t tasks;
  uint32_t stripColumns;
  bool roundsScaleUp;
};

}  // namespace library

ASCENDC_TPL_ARGS_DECL(GroupedDynamicMxQuant,
                      ASCENDC_TPL_DATATYPE_DECL(X, C_DT_FLOAT16, C_DT_BF16, ASCENDC_TPL_INPUT(0)),
                      ASCENDC_TPL_DATATYPE_DECL(Y, C_DT_FLOAT8_E4M3FN, C_DT_FLOAT8_E5M2, ASCENDC_TPL_OUTPUT(0)));
ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_DATATYPE_SEL(X, C_DT_FLOAT16, C_DT_BF16),
                                     ASCENDC_TPL_DATATYPE_SEL(Y, C_DT_FLOAT8_E4M3FN, C_DT_FLOAT8_E5M2)));
