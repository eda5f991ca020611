"""Brings together what the two sides of a run-time condition have made."""

from __future__ import annotations

from typing import Any, cast

from asc.codegen.scope import Slot, Unavailable, fits, held, is_copyable, is_same, is_weak, stored
from asc.ir import builder
from asc.ir.nodes import Block, Effect, If, Let, Variable
from asc.language.core import scalar
from asc.language.core.scalar import Scalar
from asc.language.core.value import Value, describe


class Branches:
    """Made before the condition is evaluated, so that the variables which both sides set are declared ahead of it."""

    def __init__(self) -> None:
        self._build = builder.current()
        self._start = len(self._build.block.statements)
        self.blocks = Block(), Block()

    def close(self, condition: Scalar) -> None:
        self._build.add(If(self._build.location, scalar.truth(condition), *self.blocks))

    def join(self, before: dict[str, Any], then: dict[str, Any], otherwise: dict[str, Any]) -> dict[str, Any]:
        where = f"the run-time `if` at line {self._build.location.line}"
        missing = Unavailable(f"only one branch of {where} gives it a value")
        names = {}
        for name in then | otherwise:
            sides = then.get(name, missing), otherwise.get(name, missing)
            try:
                unavailable = next((side for side in sides if isinstance(side, Unavailable)), None)
                names[name] = unavailable or self.merge(*sides, name, before.get(name))
            except TypeError as error:
                names[name] = Unavailable(f"after {where}, {error}")
        return names

    def merge(self, then: Any, otherwise: Any, name: str = "", before: Any = None) -> Any:
        first, second = held(then), held(otherwise)
        if is_same(first, second):
            return otherwise if is_weak(first) else then
        if type(first) is type(second) and type(first) in (tuple, list) and len(first) == len(second):
            return type(first)(map(self.merge, first, second))
        holder = _holder_for(first, second)
        if isinstance(before, Slot) and not holder.is_object and before.value.cpp_type == holder.cpp_type:
            variable = before.variable
        else:
            variable = holder.new_variable(name)
            self._build.block.statements.insert(self._start, Let(self._build.location, variable, None, Effect.NONE))
        merged = holder.at(variable)
        for block, binding in zip(self.blocks, (then, otherwise)):
            self._leave(block, binding, merged)
        return Slot(merged) if name and not merged.is_object else merged

    def _leave(self, block: Block, binding: Any, merged: Value) -> None:
        variable = cast(Variable, merged.expression)
        is_own = isinstance(binding, Slot) and binding.variable.block is block and not merged.is_object
        if is_own and binding.variable.type == variable.type:
            block.use_instead(binding.variable, variable)
        elif not is_same(held(binding), merged):
            with self._build.inside(block):
                self._build.assign(variable, stored(held(binding), merged))


def _holder_for(first: Any, second: Any) -> Value:
    if is_weak(first) and is_weak(second):
        return scalar.scalar_type(scalar.wider(scalar.type_of(first), scalar.type_of(second)), is_weak=True)
    for holder, other in ((first, second), (second, first)):
        if is_copyable(holder) and not is_weak(holder) and fits(other, holder):
            return cast(Value, holder)
    raise TypeError(f"one variable cannot hold both {describe(first)} and {describe(second)}")
