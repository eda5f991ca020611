"""Names of pyasc's that a kernel cannot use here, and why."""

from __future__ import annotations

from collections.abc import Callable
from typing import NoReturn

_CUBE = """BatchMode CO2Layout CubeFormat DataCopyCO12DstParams FixpipeConfig FixpipeParamsV220 InitConstValueParams
IterateMode IterateOrder LayoutMode LoadData2DParams LoadData2DParamsV2 LoadData2dTransposeParams
LoadData2dTransposeParamsV2 LoadData3DParamsV1 LoadData3DParamsV2 LoadData3DParamsV2Pro LoadDataRepeatParam
LoadImageToLocalParams Matmul MatmulApiStaticTiling MatmulBatchParams MatmulConfig MatmulConfigMode MatmulFuncParams
MatmulQuantParams MatmulShapeParams MatmulType MmadParams QuantModes ScheduleType TCubeTiling cross_core_set_flag
cross_core_wait_flag fixpipe get_basic_config get_ib_share_norm_config get_matmul_api_tiling get_mdl_config
get_mm_config get_normal_config get_special_basic_config get_special_mdl_config init_const_value load_data
load_data_with_sparse load_data_with_transpose load_image_to_local mmad mmad_with_sparse register_matmul
set_fix_pipe_pre_quant_flag set_hf32_mode set_hf32_trans_mode set_load_data_boundary set_load_data_padding_value
set_load_data_repeat set_mm_layout_transform"""
_OLDER_CHIPS = "mrg_sort4 proposal_concat proposal_extract rp_sort16"

REASONS = {
    **dict.fromkeys(_CUBE.split(), "needs the cube unit, which is not supported yet"),
    **dict.fromkeys(_OLDER_CHIPS.split(), "is only on chips before the 910B; asc.sort32 and asc.mrg_sort replace it"),
}


def explainer(module: str) -> Callable[[str], NoReturn]:
    """A module's `__getattr__`."""

    def explain(name: str) -> NoReturn:
        raise AttributeError(f"{module}.{name} {REASONS[name]}" if name in REASONS else f"{module} has no {name}")

    return explain
