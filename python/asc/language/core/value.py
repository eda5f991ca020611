"""What stands in for a run-time value while a kernel is compiled."""

from __future__ import annotations

import copy
import enum
import reprlib
from typing import Any, ClassVar, NoReturn, TypeVar

from asc.ir import builder
from asc.ir.nodes import Effect, Expression, Pipe, Variable

Self = TypeVar("Self", bound="Value")


class Value:
    """Anything else that a kernel handles is an ordinary Python object, and so a constant."""

    is_object: ClassVar[bool] = True
    """Names share it, as they do a Python list. Otherwise each has its own, as with a number."""
    is_copyable: ClassVar[bool] = True
    hint: ClassVar[str] = "value"
    classes: ClassVar[dict[str, type[Value]]] = {}

    expression: Expression
    # NumPy's scalars must leave their operators to ours.
    __array_ufunc__ = None

    def __init_subclass__(cls) -> None:
        if cls.__module__.startswith("asc."):
            Value.classes[cls.__name__] = cls
        if hasattr(vars(cls).get("__init__"), "forms"):
            cls.__doc__ = cls.__init__.__doc__

    @property
    def cpp_type(self) -> str:
        return str(vars(self).get("constructed_type") or f"AscendC::{type(self).__name__}")

    def describe(self) -> str:
        dtype = vars(self).get("dtype")
        return f"{type(self).__name__}[{dtype}]" if dtype else type(self).__name__

    def lowered(self) -> Expression:
        """As an argument."""
        return self.expression

    def __repr__(self) -> str:
        return f"<{self.describe()}>"

    def __bool__(self) -> bool:
        if is_run_time(self):
            raise TypeError(f"this needs a value that is known at compile time, but has {describe(self)}")
        return True

    def __iter__(self) -> NoReturn:
        raise TypeError(f"{describe(self)} cannot be unpacked or iterated over")

    def at(self: Self, expression: Expression) -> Self:
        """A value of the same type, somewhere else."""
        other = copy.copy(self)
        other.expression = expression
        return other

    def new_variable(self, name: str = "") -> Variable:
        return Variable(self.cpp_type, builder.current().block, name, self.hint, is_object=self.is_object)

    def let(
        self: Self, value: Expression | None, effect: Effect = Effect.NONE, pipe: Pipe | None = None, name: str = ""
    ) -> Self:
        """A value of the same type, in a new variable."""
        return self.at(builder.current().let(self.new_variable(name), value, effect, pipe))


def is_run_time(value: object) -> bool:
    return isinstance(value, Value) and "expression" in vars(value)


def blank(kind: type[Self], **attributes: Any) -> Self:
    """A value that has a type but is nowhere yet, made without the constructor that kernels call."""
    value = object.__new__(kind)
    vars(value).update(attributes)
    return value


def describe(value: object) -> str:
    """For messages."""
    if isinstance(value, Value):
        return value.describe()
    if isinstance(value, enum.Enum):
        return f"{type(value).__name__}.{value.name}"
    return reprlib.repr(value)
