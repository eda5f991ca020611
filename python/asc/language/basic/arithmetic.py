"""Elementwise arithmetic, logic and conversions."""

from __future__ import annotations

from typing import Any

from asc.language.forms import Form, V, function

UNARY_REPEATS = "mask: Mask, repeat_times: uint8, repeat_params: UnaryRepeatParams"
BINARY_REPEATS = "mask: Mask, repeat_times: uint8, repeat_params: BinaryRepeatParams"
SET_MASK = "is_set_mask: Const[bool] = True"

_FLOATS = "float16 or float32"
_NUMBERS = "float16, float32, int16 or int32"
_WORDS = "int16 or uint16"


def on_910b(types: str) -> str:
    return f"On the 910B, the elements are {types}."


def _unary(name: str, cpp: str, formula: str, types: str) -> Any:
    operands = "dst: Local[T], src: Local[T]"
    return function(
        name,
        f"dst = {formula}, for each element.",
        Form(f"{operands}, count: int32", cpp, V),
        Form(f"{operands}, {UNARY_REPEATS}, {SET_MASK}", cpp + "[<{T}, {is_set_mask}>]", V),
        limits=on_910b(types),
    )


def _binary(name: str, cpp: str, formula: str, types: str, is_mixed: bool = False) -> Any:
    operands = f"dst: Local[{'U' if is_mixed else 'T'}], src0: Local[T], src1: Local[T]"
    template = "[<{U}, {T}, {is_set_mask}>]" if is_mixed else "[<{T}, {is_set_mask}>]"
    return function(
        name,
        f"dst = {formula}, for each element.",
        Form(f"{operands}, count: int32, {SET_MASK}", cpp, V),
        Form(f"{operands}, {BINARY_REPEATS}, {SET_MASK}", cpp + template, V),
        limits=on_910b(types),
    )


def _with_scalar(name: str, cpp: str, formula: str, types: str) -> Any:
    operands = "dst: Local[T], src: Local[T], scalar: T"
    cpp += "[<{T}, {is_set_mask}>]"
    return function(
        name,
        f"dst = {formula}, for each element.",
        Form(f"{operands}, count: int32, {SET_MASK}", cpp, V),
        Form(f"{operands}, {UNARY_REPEATS}, {SET_MASK}", cpp, V),
        limits=on_910b(types),
    )


abs = _unary("abs", "Abs", "|src|", _FLOATS)
bitwise_not = _unary("bitwise_not", "Not", "~src", _WORDS)
exp = _unary("exp", "Exp", "e to the power of src", _FLOATS)
ln = _unary("ln", "Ln", "the natural logarithm of src", _FLOATS)
reciprocal = _unary("reciprocal", "Reciprocal", "1 / src", _FLOATS)
relu = _unary("relu", "Relu", "max(src, 0)", "float16, float32 or int32")
rsqrt = _unary("rsqrt", "Rsqrt", "1 / sqrt(src)", _FLOATS)
sqrt = _unary("sqrt", "Sqrt", "the square root of src", _FLOATS)

add = _binary("add", "Add", "src0 + src1", _NUMBERS)
sub = _binary("sub", "Sub", "src0 - src1", _NUMBERS)
mul = _binary("mul", "Mul", "src0 * src1", _NUMBERS)
div = _binary("div", "Div", "src0 / src1", _FLOATS)
max = _binary("max", "Max", "the larger of src0 and src1", _NUMBERS)
min = _binary("min", "Min", "the smaller of src0 and src1", _NUMBERS)
bitwise_and = _binary("bitwise_and", "And", "src0 & src1", _WORDS)
bitwise_or = _binary("bitwise_or", "Or", "src0 | src1", _WORDS)
add_relu = _binary("add_relu", "AddRelu", "max(src0 + src1, 0)", "float16, float32 or int16")
sub_relu = _binary("sub_relu", "SubRelu", "max(src0 - src1, 0)", "float16, float32 or int16")
fused_mul_add = _binary("fused_mul_add", "FusedMulAdd", "src0 * dst + src1", _FLOATS)
fused_mul_add_relu = _binary("fused_mul_add_relu", "FusedMulAddRelu", "max(src0 * dst + src1, 0)", _FLOATS)

_NARROWED = "float32 to float16, or float16 or int16 to int8"
mul_add_dst = _binary("mul_add_dst", "MulAddDst", "src0 * src1 + dst", f"{_FLOATS}, and dst may be wider", True)
mul_cast = _binary("mul_cast", "MulCast", "src0 * src1, narrowed", "float16 to int8 or uint8", True)
add_relu_cast = _binary("add_relu_cast", "AddReluCast", "max(src0 + src1, 0), narrowed", _NARROWED, True)
sub_relu_cast = _binary("sub_relu_cast", "SubReluCast", "max(src0 - src1, 0), narrowed", _NARROWED, True)
add_deq_relu = _binary(
    "add_deq_relu", "AddDeqRelu", "max((src0 + src1) * the scale of set_deq_scale, 0)", "int32 to float16", True
)

adds = _with_scalar("adds", "Adds", "src + scalar", _NUMBERS)
muls = _with_scalar("muls", "Muls", "src * scalar", _NUMBERS)
maxs = _with_scalar("maxs", "Maxs", "the larger of src and scalar", _NUMBERS)
mins = _with_scalar("mins", "Mins", "the smaller of src and scalar", _NUMBERS)
leaky_relu = _with_scalar("leaky_relu", "LeakyRelu", "src where that is positive, and else src * scalar", _FLOATS)
shift_left = _with_scalar("shift_left", "ShiftLeft", "src << scalar", "integers of 16 or 32 bits")
shift_right = _with_scalar("shift_right", "ShiftRight", "src >> scalar", "integers of 16 or 32 bits")

axpy = function(
    "axpy",
    "dst = src * scalar + dst, for each element.",
    Form("dst: Local[U], src: Local[T], scalar: T, count: int32", "Axpy", V),
    Form(f"dst: Local[U], src: Local[T], scalar: T, {UNARY_REPEATS}, {SET_MASK}", "Axpy[<{U}, {T}, {is_set_mask}>]", V),
    limits=on_910b(f"{_FLOATS}, and dst may be wider"),
)

_CONVERTED = "dst: Local[U], src: Local[T]"
cast = function(
    "cast",
    "Converts each element to the type of dst.",
    Form(f"{_CONVERTED}, round_mode: RoundMode, count: uint32", "Cast", V),
    Form(f"{_CONVERTED}, round_mode: RoundMode, {UNARY_REPEATS}, {SET_MASK}", "Cast[<{U}, {T}, {is_set_mask}>]", V),
    limits="Each pair of types has its own modes. One that the chip lacks stops the kernel, and says which it has.",
)

_DEQ_OPTIONS = "is_vec_deq: Const[bool] = True, half_block: Const[bool] = True"
cast_deq = function(
    "cast_deq",
    "Scales int16 elements as set_deq_scale has said, and narrows them to bytes.",
    Form(f"{_CONVERTED}, count: uint32, {_DEQ_OPTIONS}", "CastDeq[<{U}, {T}, {is_vec_deq}, {half_block}>]", V),
    Form(
        f"{_CONVERTED}, {UNARY_REPEATS}, {SET_MASK}, {_DEQ_OPTIONS}",
        "CastDeq[<{U}, {T}, {is_set_mask}, {is_vec_deq}, {half_block}>]",
        V,
    ),
    limits="Each block of the source fills half a block of dst.",
    is_vec_deq="Each of the 16 lanes has a scale of its own.",
    half_block="Write the upper half of each block.",
)
set_deq_scale = function(
    "set_deq_scale",
    "Sets the scale of cast_deq and add_deq_relu, and of a cast from int32 to float16.",
    Form("scale: float16", "SetDeqScale"),
    Form("scale: float32, offset: int16, sign_mode: bool", "SetDeqScale"),
    Form("vdeq: Local[uint64], vdeq_info: VdeqInfo", "SetDeqScale", V),
    scale="The factor.",
    offset="What is added after it.",
    sign_mode="Whether the result is signed.",
    vdeq="16 words that will hold the scales.",
    vdeq_info="A scale for each lane.",
)
