"""A function's names, and what each of them holds."""

from __future__ import annotations

import enum
from collections import Counter
from dataclasses import dataclass
from typing import Any, cast

from asc.ir import builder
from asc.ir.nodes import Expression, Variable
from asc.language.core import scalar
from asc.language.core.dtype import DataType
from asc.language.core.scalar import Scalar
from asc.language.core.value import Value, is_run_time


@dataclass(frozen=True)
class Slot:
    """A variable that belongs to one name, and can so be assigned in place."""

    value: Any

    @property
    def variable(self) -> Variable:
        return cast(Variable, self.value.expression)


@dataclass(frozen=True)
class Unavailable:
    reason: str


class Scope:
    def __init__(self) -> None:
        self.names: dict[str, Any] = {}
        """Each is bound to a constant, a value, a Slot, or Unavailable."""
        self.reads: Counter[Variable] = Counter()

    def load(self, name: str) -> Any:
        binding = self.names[name]
        if isinstance(binding, Unavailable):
            raise NameError(f"{name} cannot be used here: {binding.reason}")
        if not isinstance(binding, Slot):
            return binding
        self.reads[binding.variable] += 1
        return binding.value if binding.value.is_object else binding.value.let(binding.variable)

    def assign(self, name: str, value: Any) -> None:
        old = self.names.get(name)
        if not is_run_time(value) or value.is_object:
            if is_run_time(value) and isinstance(value.expression, Variable):
                value.expression.name = value.expression.name or name
            self.names[name] = value
        elif isinstance(old, Slot) and old.value.cpp_type == value.cpp_type:
            builder.current().assign(old.variable, value.expression)
            self.names[name] = Slot(value.at(old.variable))
        else:
            self.names[name] = Slot(value.let(value.expression, name=name))


def held(binding: Any) -> Any:
    return binding.value if isinstance(binding, Slot) else binding


def is_plain_number(value: object) -> bool:
    return scalar.is_number(value) and not isinstance(value, enum.Enum)


def is_weak(value: object) -> bool:
    """It is a Python number, or began as one."""
    return value.is_weak if isinstance(value, Scalar) else is_plain_number(value)


def is_same(first: Any, second: Any) -> bool:
    if is_run_time(first) and is_run_time(second):
        return first.expression is second.expression
    is_comparable = type(first) is type(second) and isinstance(first, (int, float, str, DataType))
    return first is second or (is_comparable and repr(first) == repr(second))


def is_copyable(value: Any) -> bool:
    return is_run_time(value) and value.is_copyable and vars(value).get("dtype", "") is not None


def fits(value: Any, holder: Value) -> bool:
    """Whether a variable of the holder's type can take it without loss."""
    if isinstance(holder, Scalar) and isinstance(value, Scalar) and value.is_weak:
        return scalar.wider(holder.dtype, value.dtype) == holder.dtype
    if is_run_time(value):
        return is_copyable(value) and value.cpp_type == holder.cpp_type
    if not (is_plain_number(value) and isinstance(holder, Scalar)):
        return False
    lowest, highest = holder.dtype.limits()
    return holder.dtype.is_float() or (scalar.is_integer(value) and lowest <= value <= highest)


def stored(value: Any, holder: Value) -> Expression:
    return scalar.converted(value, holder.dtype) if isinstance(holder, Scalar) else value.expression
