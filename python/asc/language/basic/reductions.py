"""Sums, maxima and minima."""

from __future__ import annotations

from typing import Any

from asc.language.basic.arithmetic import SET_MASK, on_910b
from asc.language.forms import Form, V, function

_OPERANDS = "dst: Local[T], src: Local[T]"
_STRIDES = "dst_rep_stride: int32, src_blk_stride: int32, src_rep_stride: int32"
_MASKED = "[<{T}, {is_set_mask}>]"
_COMMON = {
    "limits": on_910b("float16 or float32"),
    "dst_rep_stride": "From the results of one repeat to those of the next, in units of one repeat's results.",
}


def _of_blocks(name: str, cpp: str, what: str) -> Any:
    form = Form(f"{_OPERANDS}, repeat: int32, mask: Mask, {_STRIDES}, {SET_MASK}", cpp + _MASKED, V)
    return function(name, f"The {what} of each block of 32 bytes.", form, **_COMMON)


def _of_repeats(name: str, cpp: str, what: str, order: str = "") -> Any:
    form = Form(f"{_OPERANDS}, mask: Mask, repeat_time: int32, {_STRIDES}, {order}{SET_MASK}", cpp + _MASKED, V)
    return function(name, f"The {what} of each repeat.", form, order="The value, its index, or both.", **_COMMON)


def _of_all(name: str, cpp: str, what: str, index: str = "") -> Any:
    operands = f"{_OPERANDS}, shared_tmp_buffer: Local[T]"
    return function(
        name,
        f"The {what} of all elements, in the first of dst.",
        Form(f"{operands}, count: int32{index}", cpp, V),
        Form(f"{operands}, mask: Mask, repeat_time: int32, src_rep_stride: int32{index}", cpp, V),
        cal_index="The second element of dst gets the bits of its index.",
        **_COMMON,
    )


block_reduce_sum = _of_blocks("block_reduce_sum", "BlockReduceSum", "sum")
block_reduce_max = _of_blocks("block_reduce_max", "BlockReduceMax", "maximum")
block_reduce_min = _of_blocks("block_reduce_min", "BlockReduceMin", "minimum")

_ORDER = "order: ReduceOrder = ReduceOrder.ORDER_VALUE_INDEX, "
whole_reduce_sum = _of_repeats("whole_reduce_sum", "WholeReduceSum", "sum")
whole_reduce_max = _of_repeats("whole_reduce_max", "WholeReduceMax", "maximum", _ORDER)
whole_reduce_min = _of_repeats("whole_reduce_min", "WholeReduceMin", "minimum", _ORDER)

reduce_sum = _of_all("reduce_sum", "ReduceSum", "sum")
reduce_max = _of_all("reduce_max", "ReduceMax", "maximum", ", cal_index: bool = False")
reduce_min = _of_all("reduce_min", "ReduceMin", "minimum", ", cal_index: bool = False")

pair_reduce_sum = function(
    "pair_reduce_sum",
    "The sum of each two neighbours.",
    Form(f"{_OPERANDS}, repeat_time: int32, mask: Mask, {_STRIDES}, {SET_MASK}", "PairReduceSum" + _MASKED, V),
    **_COMMON,
)
repeat_reduce_sum = function(
    "repeat_reduce_sum",
    "The sum of each repeat's leading lanes.",
    Form(
        f"{_OPERANDS}, repeat_time: int32, mask: int32, dst_blk_stride: int32, src_blk_stride: int32, "
        f"dst_rep_stride: int32, src_rep_stride: int32, {SET_MASK}",
        "RepeatReduceSum" + _MASKED,
        V,
    ),
    mask="How many.",
    dst_blk_stride="Not used.",
    **_COMMON,
)
