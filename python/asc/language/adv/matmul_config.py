"""What a Matmul is told ahead of time: its matrices, its options and its tiling."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any

from asc.ir import builder
from asc.ir.nodes import Literal
from asc.ir.spelling import camel_case
from asc.language.core.dtype import DataType, int32
from asc.language.core.enums import CubeFormat, LayoutMode, MatmulConfigMode, TPosition
from asc.language.core.literals import Setting, arguments_of, constants, setting_form
from asc.language.core.struct import Field, Struct
from asc.language.core.value import Value, blank, describe
from asc.language.forms import Call, Form, constructor, function

HEADER = "lib/matmul_intf.h"

# Where the name in C++ is not the camel case of this one, it follows.
_TILING = """used_core_num m:M n:N k_a:Ka k_b:Kb single_core_m single_core_n single_core_k base_m base_n base_k depth_a1
depth_b1 step_m step_n is_bias trans_length iterate_order share_mode share_l1_size share_l0c_size:shareL0CSize
share_ub_size batch_m batch_n single_batch_m single_batch_n step_k_a:stepKa step_k_b:stepKb
depth_a_l1_cache_ub:depthAL1CacheUB depth_b_l1_cache_ub:depthBL1CacheUB db_l0a:dbL0A db_l0b:dbL0B
db_l0c:dbL0C""".split()
_TILING += [
    f"{matrix}_layout_info_{axis}:{matrix.upper()}LayoutInfo{axis.upper()}"
    for matrix, axes in (("a", "b s n g d"), ("b", "b s n g d"), ("c", "b s1 n g s2"))
    for axis in axes.split()
]
_TILING += ["batch_num:BatchNum", "mx_type_para"]
_TILING_FIELDS = {
    name: Field(int32, 0, cpp or camel_case(name)) for name, _, cpp in (one.partition(":") for one in _TILING)
}
_TILING_MANUAL = f"""How a product is shared among cores, and cut into tiles. The classes of asc.lib.host fill it in.

Ascend C: TCubeTiling

Parameters:
    {" ".join(_TILING_FIELDS)}

Limits:
    They are keywords, and each is 0 by default."""

TCubeTiling: Any = type(
    "TCubeTiling",
    (Struct,),
    {**_TILING_FIELDS, "__doc__": _TILING_MANUAL, "__module__": __name__},
    built_in="AscendC::tiling::TCubeTiling",
)


@dataclass(frozen=True, repr=False)
class MatmulType(Value):
    """Describes one matrix of a Matmul.

    Ascend C: MatmulType

    Parameters:
        position: The memory that it is in.
        format: Rows, or fractals.
        dtype: The type of its elements.
        is_trans: Whether it may be given transposed.
        layout: How the matrices of a batch lie together.

    Limits:
        All are known at compile time.
    """

    position: TPosition
    format: CubeFormat
    dtype: DataType
    is_trans: bool = False
    layout: LayoutMode = LayoutMode.NONE

    def __post_init__(self) -> None:
        for name, kind in zip(vars(self), (TPosition, CubeFormat, DataType, bool, LayoutMode)):
            if not isinstance(value := getattr(self, name), kind):
                raise TypeError(f"MatmulType: {name} must be a constant {kind.__name__}, but is {describe(value)}")

    def lowered(self) -> Literal:
        arguments = self.position.cpp, self.format.cpp, self.dtype.cpp, str(self.is_trans).lower(), self.layout.cpp
        return Literal(f"AscendC::MatmulType<{', '.join(arguments)}>")


_EFFECTS = {
    "basic_m": "The rows of a tile, in place of the tiling's.",
    "basic_n": "Its columns.",
    "basic_k": "Its depth.",
    "iterate_order": "Which way the tiles are gone through, where the schedule is OUTER_PRODUCT.",
    "schedule_type": "Whether iterate_order holds, or the tiling's order.",
    "is_bias_batch": "Each product of a batch has a bias of its own.",
    "is_partial_output": "Each step along K gives a result of its own.",
    "is_enable_channel_split": "A float32 result in NZ has fractals of 8 columns.",
    "enable_mix_dual_master": "The cube core runs the kernel too, and does not wait to be called.",
    "intra_block_part_sum": "Not supported yet.",
}


def _meanings(signature: str) -> dict[str, str]:
    return {name: _EFFECTS.get(name, "Only tunes a chip's speed.") for name in re.findall(r"(\w+):", signature)}


def _flags(names: str, default: bool = False) -> str:
    return ", ".join(f"{name}: bool = {default}" for name in names.split())


def _sizes(names: str, default: str = " = 0") -> str:
    return ", ".join(f"{name}: uint32{default}" for name in names.split())


def _aggregate(name: str, purpose: str, *parts: str) -> Any:
    signature = ", ".join(parts)
    return constructor(f"adv.{name}", purpose, setting_form(signature, name), **_meanings(signature))


_TILE, _SHARE = "basic_m basic_n basic_k", "single_core_m single_core_n single_core_k"
_BATCHING = "BatchMode = BatchMode.BATCH_LESS_THAN_L1"
_SCHEDULE = "iterate_order: IterateOrder = IterateOrder.{}, schedule_type: ScheduleType = ScheduleType.INNER_PRODUCT"


class _Option(Setting):
    hint = "matmul_config"

    def lowered(self) -> Literal:
        builder.current().include(HEADER)
        return super().lowered()


class MatmulConfig(_Option):
    __init__ = _aggregate(
        "MatmulConfig",
        "The options of a Matmul.",
        _flags("do_norm", True),
        _flags("do_basic_block do_multi_data_load"),
        _sizes(_TILE),
        _flags("intrinsics_check is_n_batch en_vec_nd2nz do_special_basic_block"),
        _sizes(f"do_mte2_preload {_SHARE} step_m step_n base_mn single_core_mn"),
        _flags("en_unit_flag", True),
        _flags("is_per_tensor has_anti_quant_offset do_ib_share_norm do_special_mdl"),
        f"enable_init: bool = True, batch_mode: {_BATCHING}",
        _flags("enable_end enable_get_tensor_c enable_set_org_shape enable_set_bias enable_set_tail", True),
        _flags("enable_quant_vector enable_set_define_data", True),
        "iterate_mode: IterateMode = IterateMode.ITERATE_MODE_DEFAULT, enable_reuse: bool = True",
        _flags("enable_ub_reuse enable_l1_cache_ub intra_block_part_sum"),
        _SCHEDULE.format("UNDEF"),
        "enable_double_cache: bool = False, is_bias_batch: bool = True",
        _flags("enable_static_pad_zeros is_partial_output enable_mix_dual_master is_a2b2_shared"),
        _flags("is_enable_channel_split enable_kdim_reorder_load is_co1_shared"),
        "shared_co1_buffer_size: uint32 = 65536, batch_out_mode: BatchOutMode = BatchOutMode.SINGLE_BATCH",
    )


class MatmulShapeParams(_Option):
    __init__ = _aggregate("MatmulShapeParams", "The sizes for get_mm_config.", _sizes(f"{_SHARE} {_TILE}"))


class MatmulQuantParams(_Option):
    __init__ = _aggregate(
        "MatmulQuantParams", "The quantisation for get_mm_config.", _flags("is_per_tensor has_anti_quant_offset")
    )


class MatmulBatchParams(_Option):
    __init__ = _aggregate(
        "MatmulBatchParams",
        "The batches for get_mm_config.",
        f"is_b_batch: bool = False, batch_mode: {_BATCHING}, is_bias_batch: bool = False",
    )


class MatmulFuncParams(_Option):
    __init__ = _aggregate(
        "MatmulFuncParams",
        "The features for get_mm_config.",
        _flags("intrinsics_limit en_vec_nd2_nz enable_double_cache enable_l1_cache"),
        _sizes("do_mte2_pre_load"),
        _SCHEDULE.format("ORDER_M"),
        _flags("enable_reuse", True),
        _flags("enable_ub_reuse is_partial_output is_a2_b2_shared is_enable_channel_split enable_kdim_reorder_load"),
    )


def _config(text: str) -> MatmulConfig:
    config: MatmulConfig = blank(MatmulConfig, text=text)
    return config


def get_mm_config(*parts: Any) -> MatmulConfig:
    """Puts a MatmulConfig together.

    Ascend C: GetMMConfig

    Parameters:
        parts: A MatmulConfigMode, and Matmul...Params objects, in any order.

    Limits:
        It can only be called in a kernel.
    """
    mode, texts = MatmulConfigMode.CONFIG_NORM, []
    for part in parts:
        if isinstance(part, MatmulConfigMode):
            mode = part
        elif isinstance(part, _Option) and not isinstance(part, MatmulConfig):
            texts.append(part.text)
        else:
            raise TypeError(f"get_mm_config takes a MatmulConfigMode and Matmul...Params, but got {describe(part)}")
    return _config(f"::GetMMConfig<{mode.cpp}>({', '.join(texts)})")


def _make_config(call: Call) -> MatmulConfig:
    return _config(f"::{call.form.cpp}({arguments_of(call)})")


def _template(name: str, cpp: str, purpose: str, *parts: str) -> Any:
    signature = ", ".join(parts)
    form = Form(constants(signature.split(", ")) + " -> MatmulConfig", cpp, emit=_make_config)
    return function(f"adv.{name}", f"The MatmulConfig for {purpose}.", form, **_meanings(signature))


_LOOPS = _flags("intrinsics_limit batch_loop")
_QUANTISING = _flags("is_vec_nd2_nz is_per_tensor has_anti_quant_offset")

get_normal_config = _template(
    "get_normal_config",
    "GetNormalConfig",
    "most products",
    f"{_LOOPS}, is_vec_nd2_nz: bool = False, bmm_mode: {_BATCHING}, is_msg_reuse: bool = True",
    _SCHEDULE.format("ORDER_M"),
    _flags("en_unit_flag", True),
)
get_mdl_config = _template(
    "get_mdl_config",
    "GetMDLConfig",
    "large products",
    f"{_LOOPS}, do_mte2_preload: uint32 = 0, {_QUANTISING}, en_unit_flag: bool = False",
    _flags("is_msg_reuse enable_ub_reuse", True),
    _flags("enable_l1_cache_ub enable_mix_dual_master enable_kdim_reorder_load"),
)
get_special_mdl_config = _template(
    "get_special_mdl_config",
    "GetSpecialMDLConfig",
    "large products that load two tiles of B at a time",
    f"{_LOOPS}, do_mte2_pre_load: uint32 = 0, {_QUANTISING}",
)
get_ib_share_norm_config = _template(
    "get_ib_share_norm_config",
    "GetIBShareNormConfig",
    "a matrix that both vector cores use",
    f"{_LOOPS}, is_vec_nd2_nz: bool = False, bmm_mode: {_BATCHING}, is_double_cache: bool = False",
    _flags("en_unit_flag", True),
)
get_basic_config = _template(
    "get_basic_config", "GetBasicConfig", "tiles of one size", _sizes(_TILE, ""), f"{_LOOPS}, bmm_mode: {_BATCHING}"
)
