"""Numbers and addresses that are only known at run time.

Arithmetic is that of C, in the type of the first run-time operand.
"""

from __future__ import annotations

import math
import numbers
import operator
import warnings
from collections.abc import Callable
from typing import Any, NoReturn, Union

import ml_dtypes
import numpy as np

from asc.ir import builder
from asc.ir.emit import PREFIX
from asc.ir.nodes import Expression, Literal, Operation
from asc.language.core.dtype import BY_NAME, DataType, float32, float64, int1, int32, int64, uint32, uint64
from asc.language.core.value import Value, blank, describe

Number = Union[int, float, "Scalar"]

# As in C.
_PRECEDENCE = {
    "*": 13,
    "/": 13,
    "%": 13,
    "+": 12,
    "-": 12,
    "<<": 11,
    ">>": 11,
    "&": 7,
    "^": 6,
    "|": 5,
    "&&": 4,
    "||": 3,
}
_COMPARISON = 9
_FOR_INTEGERS = ("<<", ">>", "&", "^", "|")

_CEIL_DIV = """\
template <class T>
__aicore__ inline T {name}(T a, T b) {{
  return static_cast<T>(a / b + (a % b != 0 && (a < 0) == (b < 0)));
}}"""
_FLOAT_MODULO = """\
__aicore__ inline double {name}(double a, double b) {{
  const double rest = __builtin_fmod(a, b);
  return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}}"""


def is_constant_number(value: object) -> bool:
    return isinstance(value, (numbers.Real, np.bool_, ml_dtypes.bfloat16))


def is_number(value: object) -> bool:
    return isinstance(value, Scalar) or is_constant_number(value)


def is_integer(value: object) -> bool:
    return value.dtype.is_int() if isinstance(value, Scalar) else isinstance(value, (numbers.Integral, np.bool_))


def type_of(number: Any) -> DataType:
    """A Python number takes the first of int32, int64 and uint64 that holds it, or float32."""
    if isinstance(number, Scalar):
        return number.dtype
    if isinstance(number, (bool, np.bool_)):
        return int1
    if isinstance(number, np.generic):
        return BY_NAME[number.dtype.name]
    if not is_integer(number):
        return float32
    for dtype in (int32, int64, uint64):
        if dtype.limits()[0] <= number <= dtype.limits()[1]:
            return dtype
    raise OverflowError(f"an integer must fit in 64 bits, but is {describe(number)}")


def wider(first: DataType, second: DataType) -> DataType:
    return max(first, second, key=lambda dtype: (dtype.is_float(), dtype.bitwidth, dtype.is_unsigned()))


def infix(symbol: str, left: Expression, right: Expression) -> Operation:
    return Operation(f"{{}} {symbol} {{}}", (left, right), _PRECEDENCE.get(symbol, _COMPARISON))


def _cast(expression: Expression, dtype: DataType) -> Operation:
    return Operation(f"static_cast<{dtype.cpp}>({{}})", (expression,))


def _float_literal(number: float, dtype: DataType) -> str:
    if dtype == float32:
        with np.errstate(over="ignore"):
            rounded = np.float32(number)
        if np.isfinite(rounded):
            return f"{rounded!s}F"
        number = float(rounded)
    special = '__builtin_nan("")' if math.isnan(number) else "__builtin_inf()" if number > 0 else "-__builtin_inf()"
    text = repr(number) if math.isfinite(number) else special
    return text if dtype == float64 else f"{dtype.cpp}({text})"


def _whole(number: Any, dtype: DataType) -> int:
    """What a C cast makes of a constant. That is said where it changes more than the sign."""
    if not is_integer(number) and not math.isfinite(number):
        raise ValueError(f"{number} has no value as {dtype}")
    lowest, highest = dtype.limits()
    whole = (int(number) - lowest) % (1 << dtype.bitwidth) + lowest
    if int(number) != number or not -(1 << dtype.bitwidth - 1) <= int(number) < 1 << dtype.bitwidth:
        message = f"{describe(number)} becomes {whole} here, since it is taken as {dtype}"
        warnings.warn_explicit(message, SyntaxWarning, *builder.current().location)
    return whole


def literal(number: Any, dtype: DataType) -> Literal:
    if dtype == int1:
        return Literal("true" if number else "false")
    if dtype.is_float():
        return Literal(_float_literal(float(number), dtype))
    whole = _whole(number, dtype)
    suffix = {int32: "", uint32: "U", int64: "L", uint64: "UL"}.get(dtype)
    if suffix is None:
        return Literal(f"{dtype.cpp}({whole})")
    # C++ reads a minus and a number, which would not fit.
    return Literal(f"({whole + 1}{suffix} - 1)" if whole == -(1 << dtype.bitwidth - 1) else f"{whole}{suffix}")


def converted(number: Any, dtype: DataType) -> Expression:
    if not isinstance(number, Scalar):
        return literal(number, dtype)
    return number.expression if number.dtype == dtype else _cast(number.expression, dtype)


def scalar_type(dtype: DataType, is_weak: bool = False) -> Scalar:
    if not isinstance(dtype, DataType) or dtype.is_void():
        raise TypeError(f"a number's type must be one such as asc.int32, but is {describe(dtype)}")
    return blank(Scalar, dtype=dtype, is_weak=is_weak)


def _common_type(left: Any, right: Any) -> Scalar:
    first, second = (left, right) if isinstance(left, Scalar) else (right, left)
    if not first.is_weak:
        return scalar_type(first.dtype)
    stays_weak = not isinstance(second, Scalar) or second.is_weak
    return scalar_type(wider(first.dtype, type_of(second)), stays_weak)


def _arithmetic(symbol: str, left: Any, right: Any) -> Any:
    if not (is_number(left) and is_number(right)):
        return NotImplemented
    result = _common_type(left, right)
    if result.dtype == int1 and not (symbol in "&|^" and type_of(left) == type_of(right)):
        result.dtype = int32
    dtype = result.dtype
    if dtype.is_float() and symbol in (*_FOR_INTEGERS, "ceildiv"):
        raise TypeError(f"{symbol} takes integers, but has {describe(left)} and {describe(right)}")
    operands = converted(left, dtype), converted(right, dtype)
    if dtype.is_int() and not isinstance(right, Scalar):
        if symbol in ("/", "//", "%", "ceildiv") and operands[1] == literal(0, dtype):
            raise ZeroDivisionError(f"this divides {describe(left)} by zero")
        if symbol in ("<<", ">>") and not 0 <= right < max(dtype.bitwidth, 32):
            raise ValueError(f"{dtype} can be shifted by 0 to {max(dtype.bitwidth, 32) - 1} bits, but not by {right}")
    return result.let(_operation(symbol, operands, dtype))


def _operation(symbol: str, operands: tuple[Expression, Expression], dtype: DataType) -> Operation:
    define = builder.current().define
    if symbol == "ceildiv":
        return Operation(define(symbol, "CeilDiv", lambda name: _CEIL_DIV.format(name=name)) + "({}, {})", operands)
    if dtype.is_float() and symbol == "%":
        function = define(symbol, "Modulo", lambda name: _FLOAT_MODULO.format(name=name))
        return _cast(Operation(function + "({}, {})", operands), dtype)
    if dtype.is_float() and symbol == "//":
        return _cast(Operation("__builtin_floor({})", (infix("/", *operands),)), dtype)
    operation = infix("/" if symbol == "//" else symbol, *operands)
    return _cast(operation, dtype) if dtype.is_int() and dtype.bitwidth < 32 else operation


def _operator(symbol: str, is_reflected: bool = False) -> Callable[[Scalar, Number], Scalar]:
    def apply(self: Scalar, other: Number) -> Any:
        return _arithmetic(symbol, other, self) if is_reflected else _arithmetic(symbol, self, other)

    return apply


def _comparison(symbol: str) -> Callable[[Scalar, Any], Any]:
    def compare(self: Scalar, other: Any) -> Any:
        if not is_number(other):
            return NotImplemented
        dtype = _common_type(self, other).dtype
        dtype = int32 if dtype == int1 else dtype
        return scalar_type(int1).let(infix(symbol, converted(self, dtype), converted(other, dtype)))

    return compare


def _refusal(symbol: str, remedy: str) -> Callable[..., NoReturn]:
    def refuse(self: Scalar, *_: object) -> NoReturn:
        raise TypeError(f"{symbol} needs values that are known at compile time, but has {describe(self)}; {remedy}")

    return refuse


class Scalar(Value):
    """A number that is only known at run time."""

    is_object = False
    dtype: DataType
    is_weak = False
    """It began as a Python number, so it takes the type of a wider operand."""

    __add__, __radd__ = _operator("+"), _operator("+", True)
    __sub__, __rsub__ = _operator("-"), _operator("-", True)
    __mul__, __rmul__ = _operator("*"), _operator("*", True)
    __truediv__, __rtruediv__ = _operator("/"), _operator("/", True)
    __floordiv__, __rfloordiv__ = _operator("//"), _operator("//", True)
    __mod__, __rmod__ = _operator("%"), _operator("%", True)
    __lshift__, __rlshift__ = _operator("<<"), _operator("<<", True)
    __rshift__, __rrshift__ = _operator(">>"), _operator(">>", True)
    __and__, __rand__ = _operator("&"), _operator("&", True)
    __or__, __ror__ = _operator("|"), _operator("|", True)
    __xor__, __rxor__ = _operator("^"), _operator("^", True)
    __lt__, __le__, __gt__, __ge__ = _comparison("<"), _comparison("<="), _comparison(">"), _comparison(">=")
    __eq__, __ne__ = _comparison("=="), _comparison("!=")
    __hash__ = Value.__hash__
    __pow__ = __rpow__ = _refusal("**", "multiply instead")
    __invert__ = _refusal("~", "write x ^ -1")
    __int__ = _refusal("int()", "write x.cast(asc.int32)")
    __float__ = _refusal("float()", "write x.cast(asc.float32)")
    __index__ = _refusal("this", "an asc.array can be indexed at run time")

    @property
    def cpp_type(self) -> str:
        return self.dtype.cpp

    def describe(self) -> str:
        return f"a run-time {'bool' if self.dtype == int1 else self.dtype}"

    def __pos__(self) -> Scalar:
        return self

    def __neg__(self) -> Scalar:
        if self.dtype.is_int() and self.dtype.bitwidth < 32:
            return 0 - self
        return self.let(Operation("-{}", (self.expression,), PREFIX))

    def cast(self, dtype: DataType) -> Scalar:
        """Converts as C does: a float loses its fraction, and an integer its high bits."""
        return scalar_type(dtype).let(converted(self, dtype))

    def ceildiv(self, other: Number) -> Scalar:
        """Divides integers, and rounds up."""
        return _checked(_arithmetic("ceildiv", self, other), other)

    def logical_and(self, other: Number) -> Scalar:
        return scalar_type(int1).let(infix("&&", truth(self), truth(other)))

    def logical_or(self, other: Number) -> Scalar:
        return scalar_type(int1).let(infix("||", truth(self), truth(other)))

    def logical_not(self) -> Scalar:
        return scalar_type(int1).let(Operation("!{}", (truth(self),), PREFIX))


def _checked(result: Any, operand: object) -> Scalar:
    if not isinstance(result, Scalar):
        raise TypeError(f"the divisor must be a number, but is {describe(operand)}")
    return result


def truth(value: object) -> Expression:
    if not isinstance(value, Value):
        return literal(value, int1)
    if not isinstance(value, Scalar):
        raise TypeError(f"a condition must be a number, but is {describe(value)}")
    return value.expression if value.dtype == int1 else infix("!=", value.expression, Literal("0"))


def index(value: Any, what: str) -> Expression:
    """An integer, in whichever type it has."""
    if not is_integer(value):
        raise TypeError(f"{what} must be an integer, but is {describe(value)}")
    return value.expression if isinstance(value, Scalar) else literal(operator.index(value), type_of(int(value)))


class GlobalAddress(Value):
    """Where a tensor that a kernel was given starts. `address + n` is n elements further on."""

    is_object = False
    hint = "address"
    dtype: DataType

    @property
    def cpp_type(self) -> str:
        return f"__gm__ {self.dtype.cpp}*"

    def __add__(self, offset: int | Scalar) -> GlobalAddress:
        return self.let(infix("+", self.expression, index(offset, "an address's offset")))

    __radd__ = __add__

    def __sub__(self, offset: int | Scalar) -> GlobalAddress:
        return self.let(infix("-", self.expression, index(offset, "an address's offset")))
