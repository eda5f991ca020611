# Written by scripts/write_stubs.py.
# mypy: disable-error-code="assignment, misc, overload-cannot-match, overload-overlap, override, valid-type"

from asc.language import LocalTensor, Scalar
from asc.language.adv.quantization import QuantConfig as _QuantConfig
from asc.language.adv.rows import RmsNormTiling, SoftmaxTiling

_Int = int | Scalar
_Bool = bool | Scalar
_Number = float | Scalar

__all__ = [
    "QuantConfig",
    "RmsNormTiling",
    "SoftmaxTiling",
    "acos",
    "acosh",
    "asin",
    "asinh",
    "atan",
    "atanh",
    "axpy",
    "ceil",
    "concat",
    "cos",
    "cosh",
    "digamma",
    "erf",
    "erfc",
    "exp",
    "extract",
    "floor",
    "frac",
    "lgamma",
    "log",
    "power",
    "quant",
    "rmsnorm",
    "round",
    "sign",
    "sin",
    "sinh",
    "softmax",
    "tan",
    "tanh",
    "trunc",
    "xor",
]

class QuantConfig(_QuantConfig):
    def __init__(
        self, calc_count: int = ..., offset_count: int = ..., scale_count: int = ..., work_local_size: int = ...
    ) -> None:
        """The sizes of a quant, as constants."""

def acos(
    dst: LocalTensor,
    src: LocalTensor,
    count: _Int | None = ...,
    temp_buffer: LocalTensor | None = ...,
    is_reuse_source: bool = ...,
) -> None:
    """dst = the arc cosine of src, for each element."""

def acosh(
    dst: LocalTensor,
    src: LocalTensor,
    count: _Int | None = ...,
    temp_buffer: LocalTensor | None = ...,
    is_reuse_source: bool = ...,
) -> None:
    """dst = the inverse hyperbolic cosine of src, for each element."""

def asin(
    dst: LocalTensor,
    src: LocalTensor,
    count: _Int | None = ...,
    temp_buffer: LocalTensor | None = ...,
    is_reuse_source: bool = ...,
) -> None:
    """dst = the arc sine of src, for each element."""

def asinh(
    dst: LocalTensor,
    src: LocalTensor,
    count: _Int | None = ...,
    temp_buffer: LocalTensor | None = ...,
    is_reuse_source: bool = ...,
) -> None:
    """dst = the inverse hyperbolic sine of src, for each element."""

def atan(
    dst: LocalTensor,
    src: LocalTensor,
    count: _Int | None = ...,
    temp_buffer: LocalTensor | None = ...,
    is_reuse_source: bool = ...,
) -> None:
    """dst = the arc tangent of src, for each element."""

def atanh(
    dst: LocalTensor,
    src: LocalTensor,
    count: _Int | None = ...,
    temp_buffer: LocalTensor | None = ...,
    is_reuse_source: bool = ...,
) -> None:
    """dst = the inverse hyperbolic tangent of src, for each element."""

def axpy(
    dst: LocalTensor,
    src: LocalTensor,
    scalar: _Number,
    count: _Int | None = ...,
    temp_buffer: LocalTensor | None = ...,
    is_reuse_source: bool = ...,
) -> None:
    """dst = src * scalar + dst, for each element."""

def ceil(
    dst: LocalTensor,
    src: LocalTensor,
    count: _Int | None = ...,
    temp_buffer: LocalTensor | None = ...,
    is_reuse_source: bool = ...,
) -> None:
    """dst = src rounded up, for each element."""

def concat(dst: LocalTensor, src: LocalTensor, tmp: LocalTensor, repeat_time: _Int) -> None:
    """Prepares scores for asc.sort. On the chips here, that makes dst another view of src."""

def cos(
    dst: LocalTensor,
    src: LocalTensor,
    count: _Int | None = ...,
    temp_buffer: LocalTensor | None = ...,
    is_reuse_source: bool = ...,
) -> None:
    """dst = the cosine of src, for each element."""

def cosh(
    dst: LocalTensor,
    src: LocalTensor,
    count: _Int | None = ...,
    temp_buffer: LocalTensor | None = ...,
    is_reuse_source: bool = ...,
) -> None:
    """dst = the hyperbolic cosine of src, for each element."""

def digamma(
    dst: LocalTensor,
    src: LocalTensor,
    count: _Int | None = ...,
    temp_buffer: LocalTensor | None = ...,
    is_reuse_source: bool = ...,
) -> None:
    """dst = the derivative of lgamma at src, for each element."""

def erf(
    dst: LocalTensor,
    src: LocalTensor,
    count: _Int | None = ...,
    temp_buffer: LocalTensor | None = ...,
    is_reuse_source: bool = ...,
) -> None:
    """dst = the error function of src, for each element."""

def erfc(
    dst: LocalTensor,
    src: LocalTensor,
    count: _Int | None = ...,
    temp_buffer: LocalTensor | None = ...,
    is_reuse_source: bool = ...,
) -> None:
    """dst = 1 - erf(src), for each element."""

def exp(
    dst: LocalTensor,
    src: LocalTensor,
    count: _Int,
    taylor_expand_level: int,
    temp_buffer: LocalTensor | None = ...,
    is_reuse_source: bool = ...,
) -> None:
    """dst = e to the power of src, for each element, with a choice of precision."""

def extract(dst_value: LocalTensor, dst_index: LocalTensor, src: LocalTensor, repeat_time: _Int) -> None:
    """Splits a sorted list into its scores and its indices."""

def floor(
    dst: LocalTensor,
    src: LocalTensor,
    count: _Int | None = ...,
    temp_buffer: LocalTensor | None = ...,
    is_reuse_source: bool = ...,
) -> None:
    """dst = src rounded down, for each element."""

def frac(
    dst: LocalTensor,
    src: LocalTensor,
    count: _Int | None = ...,
    temp_buffer: LocalTensor | None = ...,
    is_reuse_source: bool = ...,
) -> None:
    """dst = src - trunc(src), for each element."""

def lgamma(
    dst: LocalTensor,
    src: LocalTensor,
    count: _Int | None = ...,
    temp_buffer: LocalTensor | None = ...,
    is_reuse_source: bool = ...,
) -> None:
    """dst = the logarithm of |gamma(src)|, for each element."""

def log(
    dst: LocalTensor,
    src: LocalTensor,
    count: _Int | None = ...,
    temp_buffer: LocalTensor | None = ...,
    is_reuse_source: bool = ...,
) -> None:
    """dst = the natural logarithm of src, for each element."""

def power(
    dst: LocalTensor,
    src0: LocalTensor,
    src1: LocalTensor,
    count: _Int | None = ...,
    temp_buffer: LocalTensor | None = ...,
    is_reuse_source: bool = ...,
) -> None:
    """dst = src0 to the power of src1, for each element."""

def quant(
    dst: LocalTensor,
    src: LocalTensor,
    scale: _Number,
    offset: _Number,
    count: _Int | None = ...,
    temp_buffer: LocalTensor | None = ...,
    reuse_source: bool = ...,
    config: QuantConfig | None = ...,
) -> None:
    """dst = src * scale + offset, for each element, rounded and held to int8."""

def rmsnorm(
    dst: LocalTensor,
    src: LocalTensor,
    gamma: LocalTensor,
    epsilon: _Number,
    tiling: RmsNormTiling,
    temp_buffer: LocalTensor | None = ...,
    basic_block: bool = ...,
) -> None:
    """Divides each row by the root of its mean square, and multiplies it by gamma."""

def round(
    dst: LocalTensor,
    src: LocalTensor,
    count: _Int | None = ...,
    temp_buffer: LocalTensor | None = ...,
    is_reuse_source: bool = ...,
) -> None:
    """dst = src rounded to the nearest integer, ties to even, for each element."""

def sign(
    dst: LocalTensor,
    src: LocalTensor,
    count: _Int | None = ...,
    temp_buffer: LocalTensor | None = ...,
    is_reuse_source: bool = ...,
) -> None:
    """dst = -1, 0 or 1, as src is negative, zero or positive, for each element."""

def sin(
    dst: LocalTensor,
    src: LocalTensor,
    count: _Int | None = ...,
    temp_buffer: LocalTensor | None = ...,
    is_reuse_source: bool = ...,
) -> None:
    """dst = the sine of src, for each element."""

def sinh(
    dst: LocalTensor,
    src: LocalTensor,
    count: _Int | None = ...,
    temp_buffer: LocalTensor | None = ...,
    is_reuse_source: bool = ...,
) -> None:
    """dst = the hyperbolic sine of src, for each element."""

def softmax(
    dst: LocalTensor,
    sum: LocalTensor,
    max: LocalTensor,
    src: LocalTensor,
    tiling: SoftmaxTiling,
    temp_buffer: LocalTensor | None = ...,
    reuse_source: bool = ...,
    basic_block: bool = ...,
    data_format_nz: bool = ...,
) -> None:
    """The softmax of each row."""

def tan(
    dst: LocalTensor,
    src: LocalTensor,
    count: _Int | None = ...,
    temp_buffer: LocalTensor | None = ...,
    is_reuse_source: bool = ...,
) -> None:
    """dst = the tangent of src, for each element."""

def tanh(
    dst: LocalTensor,
    src: LocalTensor,
    count: _Int | None = ...,
    temp_buffer: LocalTensor | None = ...,
    is_reuse_source: bool = ...,
) -> None:
    """dst = the hyperbolic tangent of src, for each element."""

def trunc(
    dst: LocalTensor,
    src: LocalTensor,
    count: _Int | None = ...,
    temp_buffer: LocalTensor | None = ...,
    is_reuse_source: bool = ...,
) -> None:
    """dst = src rounded towards zero, for each element."""

def xor(
    dst: LocalTensor,
    src0: LocalTensor,
    src1: LocalTensor,
    count: _Int | None = ...,
    temp_buffer: LocalTensor | None = ...,
    is_reuse_source: bool = ...,
) -> None:
    """dst = src0 ^ src1, for each element."""
