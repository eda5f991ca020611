"""Filling, gathering and transposing, within the UB."""

from __future__ import annotations

from typing import Any

from asc.language.basic.arithmetic import SET_MASK, on_910b
from asc.language.forms import Form, V, function

_OF_16_OR_32_BITS = on_910b("of 16 or 32 bits")

duplicate = function(
    "duplicate",
    "Fills a tensor with a number.",
    Form("dst: Local[T], scalar: T, count: int32", "Duplicate", V),
    Form(
        "dst: Local[T], scalar: T, mask: Mask, repeat_times: uint8, dst_block_stride: uint16, "
        f"dst_repeat_stride: uint8, {SET_MASK}",
        "Duplicate[<{T}, {is_set_mask}>]",
        V,
    ),
    limits=_OF_16_OR_32_BITS,
    scalar="The number.",
    dst_block_stride="Blocks of 32 bytes from one block to the next, within a repeat.",
    dst_repeat_stride="Blocks of 32 bytes from one repeat to the next.",
)
copy = function(
    "copy",
    "Copies under a mask, with strides.",
    Form(
        f"dst: Local[T], src: Local[T], mask: Mask, repeat_time: uint8, repeat_params: CopyRepeatParams, {SET_MASK}",
        "Copy[<{T}, {is_set_mask}>]",
        V,
    ),
    limits=_OF_16_OR_32_BITS,
)
brcb = function(
    "brcb",
    "Fills a block of 32 bytes with each element.",
    Form("dst: Local[T], src0: Local[T], repeat_times: uint8, repeat_params: BrcbRepeatParams", "Brcb", V),
    limits=_OF_16_OR_32_BITS,
    src0="The elements.",
    repeat_times="How many groups of 8 elements.",
)
gatherb = function(
    "gatherb",
    "Gathers blocks of 32 bytes.",
    Form(
        "dst: Local[T], src0: Local[T], offset: Local[uint32], repeat_times: uint8, repeat_params: GatherRepeatParams",
        "Gatherb",
        V,
    ),
    limits=_OF_16_OR_32_BITS,
    src0="The source.",
    offset="Where each block is in the source, in bytes.",
)


def _indexed(name: str, purpose: str, indexed: str, other: str, limits: str) -> Any:
    operands = f"dst: Local[T], src: Local[T], {indexed}_offset: Local[uint32], {indexed}_base: uint32"
    return function(
        name,
        purpose,
        Form(f"{operands}, count: uint32", name.capitalize(), V),
        Form(f"{operands}, mask: Mask, repeat_times: uint8, {other}_rep_stride: uint16", name.capitalize(), V),
        limits=limits,
        **{
            f"{indexed}_offset": f"Where each element is in {indexed}, in bytes.",
            f"{indexed}_base": "Bytes that are added to each offset.",
        },
    )


gather = _indexed("gather", "Reads elements from anywhere in src.", "src", "dst", _OF_16_OR_32_BITS)
scatter = _indexed("scatter", "Writes elements to anywhere in dst.", "dst", "src", "The 910B does not have it.")

transpose = function(
    "transpose",
    "Transposes a matrix of 16 by 16, or with params moves the channels of images to the front or the back.",
    Form("dst: Local[T], src: Local[T]", "Transpose", V),
    Form("dst: Local[T], src: Local[T], shared_tmp_buffer: Local[uint8], params: TransposeParamsExt", "Transpose", V),
    limits="The matrix's elements have 16 bits.",
    params="The shape, and the change of layout.",
)

_BY_ADDRESS = "params: TransDataTo5HDParams, dtype: Type[T] = float16"
trans_data_to_5hd = function(
    "trans_data_to_5hd",
    "Transposes 16 blocks of 32 bytes into 16 others.",
    Form(
        "dst_list: List[Local[T], 16], src_list: List[Local[T], 16], params: TransDataTo5HDParams", "TransDataTo5HD", V
    ),
    Form(f"dst_list: List[uint64, 16], src_list: List[uint64, 16], {_BY_ADDRESS}", "TransDataTo5HD<{T}>", V),
    Form(f"dst: Local[uint64], src: Local[uint64], {_BY_ADDRESS}", "TransDataTo5HD<{T}>", V),
    limits="The elements have 8, 16 or 32 bits.",
    dst_list="The blocks to write: tensors, or what their get_phy_addr gives.",
    src_list="The blocks to read.",
    dst="Holds the addresses of the blocks to write.",
    src="Holds the addresses of the blocks to read.",
    params="The repeats and strides.",
    dtype="A type as wide as the elements, which addresses do not say.",
)
bilinear_interpolation = function(
    "bilinear_interpolation",
    "Gathers blocks, weighs them, and adds them up.",
    Form(
        "dst: Local[T], src0: Local[T], src0_offset: Local[uint32], src1: Local[T], mask: Mask, h_repeat: uint8, "
        "repeat_mode: bool, dst_blk_stride: uint16, v_r_offset: uint16, v_repeat: uint8, "
        "shared_tmp_buffer: Local[uint8]",
        "BilinearInterpolation",
        V,
    ),
    limits="The elements are float16.",
    src0="The blocks.",
    src0_offset="Where each block is in src0, in bytes.",
    src1="The weights.",
    h_repeat="How many repeats are added into each result.",
    repeat_mode="Each block has a weight of its own, and not each repeat.",
    v_r_offset="Elements from one result to the next.",
    v_repeat="How many results.",
)
