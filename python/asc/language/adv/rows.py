"""Functions of whole rows."""

from __future__ import annotations

from asc.ir.spelling import camel_case
from asc.language.core.dtype import float32, int32
from asc.language.core.struct import Field, Struct
from asc.language.forms import Form, V, function


def _tiling(name: str, cpp: str, fields: str) -> type[Struct]:
    members = {
        one: Field(float32 if one.startswith("reciprocal") else int32, 0, camel_case(one)) for one in fields.split()
    }
    manual = (
        f"How a chip would split the work.\n\nAscend C: {cpp}\n\nParameters:\n    {fields}\n\n"
        "Limits:\n    They are keywords, and each is 0 by default."
    )
    return type(name, (Struct,), {**members, "__doc__": manual, "__module__": __name__}, built_in=f"AscendC::{cpp}")


SoftmaxTiling = _tiling(
    "SoftmaxTiling",
    "SoftMaxTiling",
    "src_m src_k src_size out_max_m out_max_k out_max_size split_m split_k split_size reduce_m reduce_k reduce_size "
    "range_m tail_m tail_split_size tail_reduce_size",
)
RmsNormTiling = _tiling(
    "RmsNormTiling",
    "RmsNormTiling",
    "b_length s_length h_length original_h_length reciprocal_of_h_length main_bsh_length main_bs_length "
    "main_bs_length_align loop_round input_tail_pos tail_bsh_length tail_bs_length",
)

_BASIC_BLOCK = "The shape allows a chip's faster path. The result is the same."

softmax = function(
    "adv.softmax",
    "The softmax of each row.",
    Form(
        "dst: Local[T], sum: Local[U], max: Local[U], src: Local[T], tiling: SoftmaxTiling, "
        "temp_buffer: Local[uint8] | None = None, reuse_source: Const[bool] = False, "
        "basic_block: Const[bool] = False, data_format_nz: Const[bool] = False",
        "SoftMax[<{T}, {reuse_source}, {basic_block}, {data_format_nz}>]"
        "({dst}, {sum}, {max}, {src}, {temp_buffer}, {tiling})",
        V,
    ),
    limits="The elements are float16 or float32. The shape is that of src.set_shape_info, with rows of whole blocks.",
    sum="Gets a block of 32 bytes for each row, filled with the sum of its exponentials.",
    max="Gets such a block with its maximum.",
    tiling="May be left at its defaults.",
    basic_block=_BASIC_BLOCK,
    data_format_nz="The layout is NZ, which is not supported yet.",
)
rmsnorm = function(
    "adv.rmsnorm",
    "Divides each row by the root of its mean square, and multiplies it by gamma.",
    Form(
        "dst: Local[T], src: Local[T], gamma: Local[T], epsilon: T, tiling: RmsNormTiling, "
        "temp_buffer: Local[uint8] | None = None, basic_block: Const[bool] = False",
        "RmsNorm[<{T}, {basic_block}>]({dst}, {src}, {gamma}, {temp_buffer}, {epsilon}, {tiling})",
        V,
    ),
    limits="The elements are float16 or float32.",
    gamma="A factor for each column.",
    epsilon="Is added to the mean square.",
    tiling="There are b_length times s_length rows of h_length. Of each, original_h_length elements count, and "
    "reciprocal_of_h_length makes their sum a mean.",
    basic_block=_BASIC_BLOCK,
)
