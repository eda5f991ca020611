#include "aclnn_grouped_dynamic_mx_quant.h"

#include "aclnn_grouped_dynamic_mx_quant_v2.h"
#include "op_api/layer.h"
#include "opdev/platform.h"

OP_TYPE_REGISTER(GroupedDynamicMxQuant);

aclnnStatus aclnnGroupedDynamicMxQuantV2GetWorkspaceSize(const aclTensor* x, const aclTensor* groupIndex,
                                                         const char* roundMode, int64_t dstType, int64_t blocksize,
                                                         int64_t scaleAlg, double dstTypeMax, const aclTensor* y,
                                                         const aclTensor* mxscale, uint64_t* workspaceSize,
                                                         aclOpExecutor** executor) {
  L2_DFX_PHASE_1(aclnnGroupedDynamicMxQuantV2,
                 DFX_IN(x, groupIndex, roundMode, dstType, blocksize, scaleAlg, dstTypeMax), DFX_OUT(y, mxscale));
  return library::FirstPhase(workspaceSize, executor, [&](aclOpExecutor* executor) {
    const op::SocVersion chip = op::GetCurrentPlatformInfo().GetSocVersion();
    CHECK_COND(chip == op::SocVersion::ASCEND950, ACLNN_ERR_RUNTIME_ERROR,
               "only the Ascend950 has 8-bit floats, but the chip is %s", op::ToString(chip).GetString());
    REQUIRE_GIVEN(x);
    REQUIRE_GIVEN(groupIndex);
    REQUIRE_GIVEN(roundMode);
    REQUIRE_GIVEN(y);
    REQUIRE_GIVEN(mxscale);
    REQUIRE(!op::CheckType(y->GetDataType(), {ge::DT_FLOAT4_E2M1, ge::DT_FLOAT4_E1M2}),
            "4-bit outputs are not supported, but y is %s", op::ToString(y->GetDataType()).GetString());

    const aclTensor* input = l0op::Contiguous(x, executor);
    const aclTensor* ends = l0op::Contiguous(groupIndex, executor);
    REQUIRE_MADE(input);
    REQUIRE_MADE(ends);
    const aclTensor* elements = library::ResultFor(y, y->GetDataType(), executor);
    const aclTensor* scales = library::ResultFor(mxscale, mxscale->GetDataType(), executor);
    aclnnStatus status =
        ADD_TO_LAUNCHER_LIST_AICORE(GroupedDynamicMxQuant, OP_INPUT(input, ends), OP_OUTPUT(elements, scales),
                                    OP_ATTR(roundMode, dstType, blocksize, scaleAlg, static_cast<float>(dstTypeMax)));
    if (status == ACLNN_SUCCESS) status = library::Deliver(elements, y, executor);
    return status == ACLNN_SUCCESS ? library::Deliver(scales, mxscale, executor) : status;
  });
}

aclnnStatus aclnnGroupedDynamicMxQuantGetWorkspaceSize(const aclTensor* x, const aclTensor* groupIndex,
                                                       const char* roundMode, int64_t dstType, int64_t blocksize,
                                                       const aclTensor* y, const aclTensor* mxscale,
                                                       uint64_t* workspaceSize, aclOpExecutor** executor) {
  return aclnnGroupedDynamicMxQuantV2GetWorkspaceSize(x, groupIndex, roundMode, dstType, blocksize, 0, 0.0, y, mxscale,
                                                      workspaceSize, executor);
}

SECOND_PHASE(aclnnGroupedDynamicMxQuant)
SECOND_PHASE(aclnnGroupedDynamicMxQuantV2)
