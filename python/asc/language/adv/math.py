"""Elementwise functions that take a chip many instructions."""

from __future__ import annotations

from typing import Any

from asc.language.basic.arithmetic import on_910b
from asc.language.forms import Call, Form, V, function

_OPTIONS = "temp_buffer: Local[uint8] | None = None, is_reuse_source: Const[bool] = False"
_COUNT = "count: uint32 | None = None"
_COUNT_MEANING = "How many elements. The default is all of the source's."
_FLOATS = "float16 or float32"


def _emit_counted(call: Call) -> None:
    if call["count"] is None:
        call.arguments["count"] = call["src" if "src" in call.arguments else "src0"].get_size()
    call.emit()


def _elementwise(name: str, formula: str, sources: str = "src", types: str = _FLOATS) -> Any:
    tensors = ["dst", *sources.split()]
    arguments = ", ".join(f"{{{one}}}" for one in (*tensors, "temp_buffer", "count"))
    form = Form(
        ", ".join([*(f"{one}: Local[T]" for one in tensors), _COUNT, _OPTIONS]),
        f"{name.capitalize()}[<{{T}}, {{is_reuse_source}}>]({arguments})",
        V,
        emit=_emit_counted,
    )
    return function(
        f"adv.{name}", f"dst = {formula}, for each element.", form, limits=on_910b(types), count=_COUNT_MEANING
    )


acos = _elementwise("acos", "the arc cosine of src")
acosh = _elementwise("acosh", "the inverse hyperbolic cosine of src")
asin = _elementwise("asin", "the arc sine of src")
asinh = _elementwise("asinh", "the inverse hyperbolic sine of src")
atan = _elementwise("atan", "the arc tangent of src")
atanh = _elementwise("atanh", "the inverse hyperbolic tangent of src")
ceil = _elementwise("ceil", "src rounded up")
cos = _elementwise("cos", "the cosine of src")
cosh = _elementwise("cosh", "the hyperbolic cosine of src")
digamma = _elementwise("digamma", "the derivative of lgamma at src")
erf = _elementwise("erf", "the error function of src")
erfc = _elementwise("erfc", "1 - erf(src)")
floor = _elementwise("floor", "src rounded down")
frac = _elementwise("frac", "src - trunc(src)")
lgamma = _elementwise("lgamma", "the logarithm of |gamma(src)|")
log = _elementwise("log", "the natural logarithm of src")
round = _elementwise("round", "src rounded to the nearest integer, ties to even")
sign = _elementwise("sign", "-1, 0 or 1, as src is negative, zero or positive")
sin = _elementwise("sin", "the sine of src")
sinh = _elementwise("sinh", "the hyperbolic sine of src")
tan = _elementwise("tan", "the tangent of src")
tanh = _elementwise("tanh", "the hyperbolic tangent of src")
trunc = _elementwise("trunc", "src rounded towards zero")
power = _elementwise("power", "src0 to the power of src1", "src0 src1", "float16, float32 or int32")
xor = _elementwise("xor", "src0 ^ src1", "src0 src1", "int16 or uint16")

exp = function(
    "adv.exp",
    "dst = e to the power of src, for each element, with a choice of precision.",
    Form(
        f"dst: Local[T], src: Local[T], count: uint32, taylor_expand_level: Const[uint8], {_OPTIONS}",
        "Exp<{T}, {taylor_expand_level}, {is_reuse_source}>({dst}, {src}, {temp_buffer}, {count})",
        V,
    ),
    limits=on_910b(_FLOATS),
    taylor_expand_level="Terms of the series for the fraction of src. With 0, this is asc.exp.",
)
axpy = function(
    "adv.axpy",
    "dst = src * scalar + dst, for each element.",
    Form(
        f"dst: Local[U], src: Local[T], scalar: T, {_COUNT}, {_OPTIONS}",
        "Axpy({dst}, {src}, {scalar}, {temp_buffer}, {count})",
        V,
        emit=_emit_counted,
    ),
    limits=on_910b(f"{_FLOATS}, and dst may be wider"),
    count=_COUNT_MEANING,
)
