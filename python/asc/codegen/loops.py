"""Carries values from one turn of a run-time loop to the next."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import Any

from asc.codegen.compilation import Compilation, Widened
from asc.codegen.scope import (
    Scope,
    Slot,
    Unavailable,
    fits,
    held,
    is_copyable,
    is_plain_number,
    is_same,
    is_weak,
    stored,
)
from asc.ir.nodes import Block, Operation, Variable
from asc.language.core import scalar
from asc.language.core.dtype import int32, int64
from asc.language.core.range import range as kernel_range
from asc.language.core.scalar import Scalar
from asc.language.core.value import describe


class Carrier:
    def __init__(self, build: Compilation, scope: Scope, assigned: Iterable[str], key: Hashable) -> None:
        """What the loop assigns, and already has a value, must be in a variable before the first turn."""
        self._build, self._scope, self._key = build, scope, key
        self._where = f"the loop at line {build.location.line}"
        self._before = dict(scope.names)
        self._slots: dict[str, Slot] = {}
        for name in assigned:
            binding = scope.names.get(name, Unavailable("it has no value in the loop's first turn"))
            scope.names[name] = binding if isinstance(binding, Unavailable) else self._carried(name, binding)
            if isinstance(scope.names[name], Slot):
                self._slots[name] = scope.names[name]
        self._reads = scope.reads.copy()

    def _carried(self, name: str, binding: Any) -> Slot | Unavailable:
        value = held(binding)
        if isinstance(binding, Slot) and (value.is_object or is_weak(value)):
            self._scope.reads[binding.variable] += 1  # An outer loop must know that its variable is copied.
        if is_weak(value):
            dtype = self._build.loop_types.get((self._key, name), scalar.type_of(value))
            holder = scalar.scalar_type(scalar.wider(dtype, scalar.type_of(value)), is_weak=True)
            if not isinstance(binding, Slot) or holder.dtype != value.dtype:
                return Slot(holder.let(stored(value, holder), name=name))
        if isinstance(binding, Slot) and not value.is_object:
            return binding
        if is_copyable(value):
            return Slot(value.let(value.expression, name=name))
        return Unavailable(f"{self._where} assigns it, and no variable can hold {describe(value)}")

    def end_turn(self) -> None:
        """Leaves the values for the next turn, and the names as they are after the loop."""
        finals, names = self._scope.names, dict(self._before)
        for name, final in finals.items():
            if not (name in names and is_same(held(final), held(names[name]))):
                names[name] = Unavailable(f"it gets its value in {self._where}, which may not run")
        changes = []
        for name, slot in self._slots.items():
            value = held(finals[name])
            if not self._can_carry(name, slot.value, value):
                names[name] = self._lost(name, slot, value)
                continue
            if not is_same(value, slot.value):
                # It may be another name's variable, which is about to change too.
                changes.append(
                    (slot, value.let(value.expression, name=f"next_{name}") if slot.value.is_object else value)
                )
            after = slot.value.at(slot.variable)
            if isinstance(after, Scalar):
                after.is_weak = after.is_weak and is_weak(value)
            names[name] = after if after.is_object else Slot(after)
        for slot, value in changes:
            self._build.assign(slot.variable, stored(value, slot.value))
        self._scope.names = names

    def _can_carry(self, name: str, holder: Any, value: Any) -> bool:
        if not (is_weak(holder) and is_plain_number(value)):
            return fits(value, holder)
        widest = scalar.wider(holder.dtype, scalar.type_of(value))
        if widest != holder.dtype:
            self._build.loop_types[self._key, name] = widest
            raise Widened
        return True

    def _lost(self, name: str, slot: Slot, value: Any) -> Unavailable:
        """A name may be used afresh in each turn, as long as no turn reads what the one before left."""
        after = f"nothing, since {value.reason}" if isinstance(value, Unavailable) else describe(value)
        change = f"{self._where} changes it from {describe(slot.value)} to {after}"
        if self._scope.reads[slot.variable] > self._reads[slot.variable]:
            raise TypeError(f"{name} must keep its type from turn to turn, but {change}")
        return Unavailable(change)


def counter(name: str, bounds: kernel_range, body: Block) -> tuple[Scalar, Operation]:
    """A loop's index, and the header that counts it."""
    values = bounds.start, bounds.stop, bounds.step
    dtype = int32 if all(scalar.wider(scalar.type_of(value), int32) == int32 for value in values) else int64
    for value, hint in zip(values, ("first", "stop", "step")):
        if isinstance(value, Scalar) and isinstance(value.expression, Variable):
            value.expression.hint = hint
    index = Variable(dtype.cpp, body, name)
    start, stop, step = (scalar.converted(value, dtype) for value in values)
    if isinstance(bounds.step, Scalar):
        condition = Operation("{} > 0 ? {} < {} : {} < 0 && {} > {}", (step, index, stop, step, index, stop))
    else:
        condition = scalar.infix("<" if bounds.step > 0 else ">", index, stop)
    is_by_one = not isinstance(bounds.step, Scalar) and bounds.step == 1
    advance = Operation("++{}", (index,)) if is_by_one else Operation("{} += {}", (index, step))
    header = Operation(f"{dtype.cpp} {{}} = {{}}; {{}}; {{}}", (index, start, condition, advance))
    return scalar.scalar_type(dtype).at(index), header


def endless_counter(name: str, body: Block) -> tuple[Scalar, Operation]:
    index = Variable(int32.cpp, body, name)
    return scalar.scalar_type(int32).at(index), Operation(f"{int32.cpp} {{}} = 0;; ++{{}}", (index, index))
