"""Names of pyasc's that a kernel cannot use here, and why."""

from __future__ import annotations

from collections.abc import Callable
from typing import NoReturn

_NOT_YET = """DataCopyCO12DstParams LoadData2DParamsV2 LoadData2dTransposeParamsV2 LoadData3DParamsV1
LoadData3DParamsV2Pro LoadDataRepeatParam LoadImageToLocalParams MatmulApiStaticTiling get_matmul_api_tiling
get_special_basic_config load_data_with_sparse load_image_to_local mmad_with_sparse set_fix_pipe_pre_quant_flag
set_load_data_boundary set_load_data_padding_value set_load_data_repeat"""
_OLDER_CHIPS = "mrg_sort4 proposal_concat proposal_extract rp_sort16"

REASONS = {
    **dict.fromkeys(_NOT_YET.split(), "is not supported yet"),
    **dict.fromkeys(_OLDER_CHIPS.split(), "is only on chips before the 910B; asc.sort32 and asc.mrg_sort replace it"),
}


def explainer(module: str) -> Callable[[str], NoReturn]:
    """A module's `__getattr__`."""

    def explain(name: str) -> NoReturn:
        raise AttributeError(f"{module}.{name} {REASONS[name]}" if name in REASONS else f"{module} has no {name}")

    return explain
