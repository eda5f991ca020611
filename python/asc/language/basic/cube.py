"""The cube unit's own instructions: loads into its memories, products, and the way out."""

from __future__ import annotations

from typing import Any

from asc.ir import builder, spelling
from asc.ir.nodes import Expression, Operation, Variable
from asc.language.core.enums import CO2Layout
from asc.language.core.literals import Setting
from asc.language.core.types import Record
from asc.language.core.value import blank
from asc.language.forms import ANY, Call, Form, constructor, function

_MEANINGS = {
    "params": "The sizes and strides.",
    "start_index": "The first fractal of the source.",
    "repeat_times": "How many repeats.",
    "src_stride": "Fractals from one repeat of the source to the next.",
    "dst_gap": "The gap between two repeats of the destination.",
    "if_transpose": "Transposes each fractal.",
    "addr_mode": "1 goes through the source backwards.",
    "sid": "Unused.",
    "unit_flag": "2 keeps the sums for more work, and 3 hands them over, so that no flag is needed between M and FIX.",
}


def _declare(cpp_type: str, fields: dict[str, Expression]) -> Variable:
    """Field by field, as their order is not that of any constructor in C++."""
    build = builder.current()
    variable = build.let(Variable(cpp_type, build.block, hint=Record.hint, is_object=True, is_changed=True), None)
    for member, value in fields.items():
        for index in [f"[{at}]" for at in range(4)] if member == "padList" else [""]:
            build.assign(Operation(f"{{}}.{member}{index}", (variable,)), Operation("{}" + index, (value,)))
    return variable


def _construct(call: Call) -> None:
    element = {"dtype": call.types["T"]} if "T" in call.types else {}
    cpp_type = f"AscendC::{call.form.cpp}" + "".join(f"<{one.cpp}>" for one in element.values())
    fields = {spelling.camel_case(one.name): call.lowered(one.name)[0] for one in call.form.parameters}
    vars(call["self"]).update(element, constructed_type=cpp_type, expression=_declare(cpp_type, fields))


def _emit_in_element_type(call: Call) -> None:
    """The number in the last argument was given before the elements' type was known."""
    name, element = call.form.parameters[-1].name, call.types["T"].cpp
    given = call[name]
    members = [spelling.camel_case(one.name) for one in given.__init__.forms[0].parameters]
    fields: dict[str, Expression] = {
        one: Operation(
            f"static_cast<{element}>({{}}.{one})" if one.endswith("Value") else f"{{}}.{one}", (given.expression,)
        )
        for one in members
    }
    call.extras[name] = [_declare(f"AscendC::{type(given).__name__}<{element}>", fields)]
    call.emit()


def _record(name: str, purpose: str, signature: str, **meanings: str) -> Any:
    return constructor(name, purpose, Form(signature, name, emit=_construct), **(_MEANINGS | meanings))


def _function(name: str, purpose: str, *forms: Form, limits: str = "", **meanings: str) -> Any:
    return function(name, purpose, *forms, limits=f"It runs on a cube core. {limits}", **(_MEANINGS | meanings))


class LoadData2DParams(Record):
    __init__ = _record(
        "LoadData2DParams",
        "Describes a load of fractals of 512 bytes, one in each repeat.",
        "start_index: uint16 = 0, repeat_times: uint8 = 1, src_stride: uint16 = 0, sid: uint8 = 0, "
        "dst_gap: uint16 = 0, if_transpose: bool = False, addr_mode: uint8 = 0",
    )


class LoadData2dTransposeParams(Record):
    __init__ = _record(
        "LoadData2dTransposeParams",
        "Describes a load that transposes a square of fractals in each repeat.",
        "start_index: uint16 = 0, repeat_times: uint8 = 1, src_stride: uint16 = 0, dst_gap: uint16 = 0, "
        "dst_frac_gap: uint16 = 0, addr_mode: uint8 = 0",
        dst_frac_gap="The gap between the fractals of a square in the destination.",
    )


class LoadData3DParamsV2(Record):
    __init__ = _record(
        "LoadData3DParamsV2",
        "Describes a load that unfolds an image into a matrix with a row for each place of a filter.",
        "pad_list: List[uint8, 4] = (0, 0, 0, 0), l1_h: uint16 = 1, l1_w: uint16 = 1, channel_size: uint16 = 1, "
        "k_extension: uint16 = 1, m_extension: uint16 = 1, k_start_pt: uint16 = 0, m_start_pt: uint16 = 0, "
        "stride_w: uint8 = 1, stride_h: uint8 = 1, filter_w: uint8 = 1, filter_h: uint8 = 1, "
        "dilation_filter_w: uint8 = 1, dilation_filter_h: uint8 = 1, en_transpose: bool = False, pad_value: T = 0, "
        "filter_size_w: bool = False, filter_size_h: bool = False, f_matrix_ctrl: bool = False",
        pad_list="The padding on the left, right, top and bottom.",
        channel_size="The image's channels.",
        k_extension="How many columns of the matrix are loaded.",
        m_extension="How many rows.",
        k_start_pt="The first column.",
        m_start_pt="The first row.",
        en_transpose="Loads the transpose.",
        pad_value="What the padding holds.",
        f_matrix_ctrl="Uses the right matrix's registers.",
        **{
            f"{name}_{axis[0]}": meaning.format(axis)
            for axis in ("width", "height")
            for name, meaning in (
                ("l1", "The image's {}."),
                ("stride", "The filter's step along the {}."),
                ("filter", "The filter's {}."),
                ("dilation_filter", "From one of the filter's points to the next along the {}."),
                ("filter_size", "Adds 256 to the filter's {}."),
            )
        },
    )


class InitConstValueParams(Record):
    __init__ = _record(
        "InitConstValueParams",
        "Describes what init_const_value fills.",
        "repeat_times: uint16 = 0, block_num: uint16 = 0, dst_gap: uint16 = 0, init_value: T = 0",
        block_num="The length of a repeat: in blocks of 32 bytes in L1, and in fractals in L0.",
        init_value="An element.",
    )


class MmadParams(Record):
    __init__ = _record(
        "MmadParams",
        "The shape of a product, and what its sums start from.",
        "m: uint16 = 0, n: uint16 = 0, k: uint16 = 0, is_bias: bool = False, fm_offset: int32 = 0, "
        "en_ssparse: bool = False, en_winograd_a: bool = False, en_winograd_b: bool = False, unit_flag: uint8 = 0, "
        "cmatrix_source: bool = False, cmatrix_init_val: bool = True",
        m="The rows of the left matrix.",
        n="The columns of the right one.",
        k="The length that they share.",
        is_bias="Adds to what dst holds.",
        cmatrix_source="Starts from the bias table.",
        cmatrix_init_val="Starts from zero.",
        **dict.fromkeys(("fm_offset", "en_ssparse", "en_winograd_a", "en_winograd_b"), "Unused."),
    )


class FixpipeParamsV220(Record):
    __init__ = _record(
        "FixpipeParamsV220",
        "Describes how sums leave L0C.",
        "n_size: uint16, m_size: uint16, src_stride: uint16, dst_stride: uint32, "
        "quant_pre: QuantModes = QuantModes.NoQuant, deq_scalar: uint64 = 0, nd_num: uint16 = 1, "
        "src_nd_stride: uint16 = 0, dst_nd_stride: uint16 = 0, relu_en: bool = False, unit_flag: uint8 = 0, "
        "is_channel_split: bool = False",
        n_size="The columns.",
        m_size="The rows.",
        src_stride="Rows from one column of fractals to the next.",
        dst_stride="Elements from one row to the next, or for NZ, blocks from one column of fractals to the next.",
        quant_pre="The conversion.",
        deq_scalar="The bits of its float32 factor, with an offset and a sign above them.",
        nd_num="How many matrices.",
        src_nd_stride="Fractals from one matrix of the source to the next.",
        dst_nd_stride="Elements from one matrix of the destination to the next.",
        relu_en="Negative sums become 0.",
        is_channel_split="A float32 result in NZ has fractals of 8 columns.",
    )


def _fixpipe_config(layout: int) -> str:
    return f"AscendC::FixpipeConfig{{{CO2Layout(layout).cpp}}}"


class FixpipeConfig(Setting):
    hint = "fixpipe_config"
    __init__ = constructor(
        "FixpipeConfig",
        "The layout in which fixpipe writes.",
        Form(
            "layout: CO2Layout",
            "FixpipeConfig",
            emit=lambda call: setattr(call["self"], "text", _fixpipe_config(call["layout"])),
        ),
        layout="Fractals, rows or columns.",
    )

    @classmethod
    def cfg_row_major(cls) -> FixpipeConfig:
        return blank(cls, text=_fixpipe_config(CO2Layout.ROW_MAJOR))


_ON_CHIP = "dst: Local[T], src: Local[T]"
_CONFIG = "params: FixpipeParamsV220, config: FixpipeConfig | None = None"

load_data = _function(
    "load_data",
    "Loads a matrix into L0A, L0B or L1.",
    Form("dst: Local[T], src: BaseTensor[T], params: LoadData2DParams", "LoadData", ANY),
    Form(f"{_ON_CHIP}, params: LoadData3DParamsV2", "LoadData", ANY, emit=_emit_in_element_type),
)
load_data_with_transpose = _function(
    "load_data_with_transpose",
    "Loads the transpose of a matrix into L0A or L0B.",
    Form(f"{_ON_CHIP}, params: LoadData2dTransposeParams", "LoadDataWithTranspose", ANY),
)
init_const_value = _function(
    "init_const_value",
    "Fills a part of L1, L0A or L0B.",
    Form(
        "dst: Local[T], init_const_value_params: InitConstValueParams",
        "InitConstValue",
        ANY,
        emit=_emit_in_element_type,
    ),
    init_const_value_params="Which part, and with what.",
)
mmad = _function(
    "mmad",
    "Multiplies a matrix in L0A by one in L0B.",
    Form("dst: Local[C], fm: Local[T], filter: Local[T], params: MmadParams", "Mmad", ANY),
    Form("dst: Local[C], fm: Local[T], filter: Local[T], bias: Local[C], params: MmadParams", "Mmad", ANY),
    limits="The sums are float32, or int32 for int8 operands.",
    fm="The left matrix.",
    filter="The right one.",
    bias="A row in the bias table.",
)
fixpipe = _function(
    "fixpipe",
    "Converts sums in L0C, and writes them to global memory.",
    *(
        Form(
            f"dst: Global[T], src: Local[C], {words}{_CONFIG}",
            f"Fixpipe[<{{T}}, {{C}}, {{config}}>]({{dst}}, {{src}}, {'{cbuf_workspace}, ' * bool(words)}{{params}})",
            ANY,
        )
        for words in ("", "cbuf_workspace: Local[uint64], ")
    ),
    cbuf_workspace="For each column, a word like deq_scalar, in L1.",
    config="The layout. The default is rows.",
)
set_hf32_mode = _function(
    "set_hf32_mode",
    "Has mmad round float32 operands to 10 bits of fraction.",
    Form("hf32_mode: bool", "SetHF32Mode"),
    hf32_mode="Whether it does.",
)
set_hf32_trans_mode = _function(
    "set_hf32_trans_mode",
    "Says how those operands are rounded.",
    Form("trans_mode: bool", "SetHF32TransMode"),
    trans_mode="Ties go away from zero, and not to even.",
)
set_mm_layout_transform = _function(
    "set_mm_layout_transform",
    "Says in which order mmad makes its fractals.",
    Form("mm_layout_mode: bool", "SetMMLayoutTransform"),
    limits="It changes only a chip's speed.",
    mm_layout_mode="Along N first.",
)
