// Nothing refers to this file: it registers itself for an operator of another folder.
#include "../../op_kernel/row_tiling.h"

#include "../../../factors/op_host/factors.h"
#include "atvoss/elewise/elewise_tiling.h"

static ge::graphStatus TileRow(gert::TilingContext* context) {
  const int64_t stride = context->InputIsView(0) ? context->GetInputStride(0)->GetStride(0) : 1;
  *context->GetTilingData<RowTiling>() = {context->GetInputTensor(0)->GetShapeSize(), stride, Factor()};
  ASCENDC_TPL_SEL_PARAM(context, 0);
  return context->SetBlockDim(1);
}

IMPL_OP_OPTILING(Stretch).Tiling(TileRow);
