"""Copies between global memory and the UB, and the modes that colour them."""

from __future__ import annotations

from typing import Any

from asc.language.forms import MTE2, MTE3, Form, V, function

_IN = "dst: Local[T], src: Global[T]"
_OUT = "dst: Global[T], src: Local[T]"
_WITHIN = "dst: Local[T], src: Local[T]"
_SLICES = "slice_list1: List[SliceInfo, 1, 8], slice_list2: List[SliceInfo, 1, 8], dim_value: uint32 = 1"

data_copy = function(
    "data_copy",
    "Copies whole blocks of 32 bytes: a run of elements, bursts with gaps, slices, or matrices into another layout.",
    *(
        Form(f"{tensors}, {extent}", "DataCopy", pipe)
        for extent in (
            "count: uint32",
            "repeat_params: DataCopyParams",
            "intri_params: DataCopyParams, enhanced_params: DataCopyEnhancedParams",
        )
        for tensors, pipe in ((_IN, MTE2), (_OUT, MTE3), (_WITHIN, V))
    ),
    Form(f"{_IN}, {_SLICES}", "DataCopy", MTE2),
    Form(f"{_OUT}, {_SLICES}", "DataCopy", MTE3),
    Form(f"{_IN}, intri_params: Nd2NzParams", "DataCopy", MTE2),
    Form(f"{_OUT}, intri_params: Nz2NdParamsFull", "DataCopy", MTE3),
    limits="A count is rounded down to whole blocks; data_copy_pad copies any length.",
    repeat_params="The bursts.",
    intri_params="The bursts, or the matrices.",
    enhanced_params="Options that only the cube unit's copies use.",
    slice_list1="The axes of dst.",
    slice_list2="The axes of src.",
    dim_value="How many axes.",
)
data_copy_pad = function(
    "data_copy_pad",
    "Copies bursts of any number of bytes. In the UB, each starts a new block of 32 bytes.",
    Form(f"{_IN}, data_copy_params: DataCopyExtParams, pad_params: DataCopyPadExtParams[T]", "DataCopyPad", MTE2),
    Form(f"{_IN}, data_copy_params: DataCopyParams, pad_params: DataCopyPadParams", "DataCopyPad", MTE2),
    Form(f"{_OUT}, data_copy_params: DataCopyExtParams", "DataCopyPad", MTE3),
    Form(f"{_OUT}, data_copy_params: DataCopyParams", "DataCopyPad", MTE3),
    data_copy_params="The bursts.",
    pad_params="What goes before and after each.",
)
set_pad_value = function(
    "set_pad_value",
    "Sets what data_copy_pad pads with when is_pad is False.",
    Form("padding_value: T, pos: TPosition = TPosition.MAX", "SetPadValue<{T}, {pos}>"),
    limits="Its type must be that of the elements; asc.number gives a constant one.",
    padding_value="An element.",
)


def _atomic(name: str, cpp: str, purpose: str) -> Any:
    limits = "The type is float16, bfloat16, float32, int8, int16 or int32. End the mode with set_atomic_none."
    return function(name, purpose, Form("dtype: Type[T]", cpp + "<{T}>"), limits=limits)


set_atomic_add = _atomic("set_atomic_add", "SetAtomicAdd", "From now on, copies add to what is in global memory.")
set_atomic_max = _atomic("set_atomic_max", "SetAtomicMax", "From now on, copies to global memory keep the larger.")
set_atomic_min = _atomic("set_atomic_min", "SetAtomicMin", "From now on, copies to global memory keep the smaller.")
set_atomic_type = _atomic("set_atomic_type", "SetAtomicType", "Changes the type in which atomic copies work.")
set_atomic_none = function("set_atomic_none", "Makes copies plain again.", Form("", "SetAtomicNone"))

_IMAGE = "input_format: AippInputFormat, config: AippParams"
set_aipp_functions = function(
    "set_aipp_functions",
    "Says how images will be converted as they are loaded for the cube unit.",
    Form(f"src0: Global[T], {_IMAGE}", "SetAippFunctions"),
    Form(f"src0: Global[T], src1: Global[T], {_IMAGE}", "SetAippFunctions"),
    limits="It changes no other copy.",
    src0="The image, or its Y plane.",
    src1="Its UV plane.",
    input_format="How its pixels are stored.",
    config="The conversions.",
)
