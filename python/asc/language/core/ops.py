"""Functions of the language itself, with no call of Ascend C behind them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from asctwin import _native

from asc.ir import builder
from asc.ir.nodes import Expression, Literal, Operation, Pipe
from asc.language.core import scalar
from asc.language.core.dtype import DataType, int16, int32
from asc.language.core.scalar import Number, Scalar
from asc.language.core.value import Value, describe


class Property(NamedTuple):
    name: str
    dtype: DataType


DEFAULT_C0_SIZE = Property("DEFAULT_C0_SIZE", int32)
ONE_BLK_SIZE = Property("ONE_BLK_SIZE", int16)
TOTAL_L1_SIZE = Property("TOTAL_L1_SIZE", int32)
TOTAL_L0C_SIZE = Property("TOTAL_L0C_SIZE", int32)


def property(prop: Property) -> Scalar:
    """Reads one of the chip's sizes, in bytes.

    Ascend C: the constant of the same name

    Parameters:
        prop: `asc.DEFAULT_C0_SIZE`, `asc.ONE_BLK_SIZE`, `asc.TOTAL_L1_SIZE` or `asc.TOTAL_L0C_SIZE`.

    Limits:
        The result counts as a run-time value.
    """
    _, _, l1, l0c, _ = _native.describe_chip(builder.current("asc.property").soc)
    if not isinstance(prop, Property):
        raise TypeError(f"prop must be a property such as asc.ONE_BLK_SIZE, but is {describe(prop)}")
    sizes = {TOTAL_L1_SIZE: str(l1), TOTAL_L0C_SIZE: str(l0c)}
    text = sizes.get(prop, f"static_cast<{prop.dtype.cpp}>(AscendC::{prop.name})")
    return scalar.scalar_type(prop.dtype).let(Literal(text))


def number(value: Number, dtype: DataType) -> Scalar:
    """Makes a run-time number of a chosen type.

    Ascend C: static_cast

    Parameters:
        value: Any number.
        dtype: Its new type.

    Limits:
        As in C, a float loses its fraction, and an integer its high bits.
    """
    builder.current("asc.number")
    if not scalar.is_number(value):
        raise TypeError(f"value must be a number, but is {describe(value)}")
    return scalar.scalar_type(dtype).let(scalar.converted(value, dtype))


def ceildiv(x: Any, y: Any) -> Any:
    """Divides, and rounds up. The host can call it too.

    Ascend C: CeilDivision

    Parameters:
        x: An integer.
        y: The divisor.

    Limits:
        It is `(x + y - 1) // y`, so both should be positive.
    """
    return (x + y - 1) // y


def inline(code: str, args: Sequence[object] | None = None, before_function: bool = False) -> None:
    """Puts a piece of C++ into the kernel.

    Ascend C: any

    Parameters:
        code: The C++, in which `$0`, `$1` and so on stand for the arguments.
        args: Numbers, addresses, tensors or other objects of the kernel's.
        before_function: Puts it ahead of all functions, for a definition.

    Limits:
        A mistake in it is reported in the C++ compiler's words. Definitions take no arguments.
    """
    build = builder.current("asc.inline")
    if not isinstance(code, str):
        raise TypeError(f"code must be a string, but is {describe(code)}")
    build.has_inline_code = True
    if before_function:
        return build.require(code)
    operands: list[Expression] = []
    for position, piece in enumerate(re.split(r"\$(\d+)", code) if args else [code]):
        operands.append(_operand(args or (), int(piece)) if position % 2 else Literal(piece))
    # The line break ends a comment that the code may end with.
    build.do(Operation("{}" * len(operands) + "\n", tuple(operands)), Pipe.ANY)


def _operand(args: Sequence[Any], position: int) -> Expression:
    if position >= len(args):
        raise IndexError(f"the code uses ${position}, but there are only {len(args)} arguments")
    value = args[position]
    if scalar.is_number(value):
        # A name of its own keeps it one operand, whatever stands around it.
        dtype = scalar.type_of(value)
        return scalar.scalar_type(dtype).let(scalar.converted(value, dtype), name="argument").expression
    if not isinstance(value, Value):
        raise TypeError(f"an argument must be a number or an object of the kernel's, but is {describe(value)}")
    return value.lowered() if value.is_object else value.let(value.expression, name="argument").expression
