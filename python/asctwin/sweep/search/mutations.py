"""Small changes to a valid case, which may take the operator down another path."""

from __future__ import annotations

import random
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import replace
from typing import Any

from asctwin._signature import Attribute
from asctwin.sweep.cases import sizes
from asctwin.sweep.cases.model import Case, Signature, members
from asctwin.sweep.worker.values import is_float

Tensor = dict[str, Any]

_MOST_RANK = 8
_LIST_LENGTHS = (1, 2, 3, 9, 33)


def with_tensors(case: Case, names: Collection[str], change: Callable[[Tensor], Tensor]) -> Case:
    """`names` may be those of inputs and of outputs."""

    def changed(tensors: Mapping[str, Any]) -> dict[str, Any]:
        return {
            name: value
            if name not in names or not value
            else [*map(change, value)]
            if isinstance(value, list)
            else change(value)
            for name, value in tensors.items()
        }

    return replace(
        case, family=replace(case.family, inputs=changed(case.family.inputs), outputs=changed(case.family.outputs))
    )


def with_positive_values(case: Case) -> Case:
    """Most functions take these, such as powers of integers and roots."""

    def positive(tensor: Tensor) -> Tensor:
        low = tensor.get("range", [-1])[0]
        return tensor if "values" in tensor or isinstance(low, str) or low >= 0 else tensor | {"range": [1, 4]}

    return with_tensors(case, case.family.inputs, positive)


class Mutations:
    def __init__(self, signature: Signature, known_values: Mapping[str, list[Any]], generator: random.Random) -> None:
        """`known_values` has, for each attribute, the values that the project's examples give it."""
        self._signature, self._known_values, self._generator = signature, known_values, generator

    def each_choice(self, case: Case) -> Iterator[Case]:
        """Those that every sweep tries: other attributes, each optional input left out, and ordinary values."""
        for attribute in self._signature.attributes:
            yield from self._with_other_values(case, attribute)
        yield from self._with_inputs_absent(case)
        floats = [name for name in case.family.inputs if is_float(case.types[name])]
        usual = with_tensors(
            case, floats, lambda one: {"shape": one["shape"]} if "range" in one and _is_many(one) else one
        )
        if usual.family != case.family:
            yield usual.departed("its values lie outside the range of the example", is_for_the_reference=True)

    def each_size_changed(self, case: Case) -> Iterator[Case]:
        """These show which of the example's lengths the operator does not need to be as they are."""
        for name in case.family.open_names():
            size = case.sizes[name]
            yield from (case.resized(name, other) for other in (2 * size, size + 1, size // 2))

    def any_of(self, case: Case) -> Case:
        """A case that the user has stated keeps all but its open sizes."""
        draw = self._generator.random()
        if not case.source or draw < 0.6:
            return self._resized(case)
        if draw < 0.75 and self._signature.attributes:
            choices = self._with_other_values(case, self._generator.choice(self._signature.attributes))
        else:
            kinds = (self._with_inputs_absent, self._with_inputs_added, self._broadcast, self._with_other_rank)
            choices = self._generator.choice((*kinds, self._with_other_count, self._with_other_numbers))(case)
        return self._generator.choice(list(choices) or [self._resized(case)])

    def _resized(self, case: Case) -> Case:
        choice, names = self._generator.choice, case.family.open_names()
        chosen = self._generator.sample(names, min(len(names), choice((1, 1, 2, 3))))
        for name in chosen:
            case = case.resized(name, self._length(case.sizes[name]))
        # One long axis needs the others to be short.
        for name in self._generator.sample(names, len(names)):
            if case.elements() > sizes.MOST_SWEPT_ELEMENTS // 8 and name not in chosen[:1]:
                case = case.resized(name, choice((1, 2, 3)))
        ub = sizes.small_ub(self._signature) if self._generator.random() < 0.1 else 0
        return replace(case, cores=choice((0, 0, sizes.SMALL_CORES, 6)), ub=ub)

    def _length(self, size: int) -> int:
        generator = self._generator
        return generator.choice(
            (
                generator.choice(sizes.REAL_LENGTHS),
                (1 << generator.randrange(3, 18)) + generator.choice((-1, 0, 0, 1)),
                int(2 ** generator.uniform(0, 19)),
                generator.randrange(1, 70),
                generator.choice((1, size + 1, 2 * size, max(size // 2, 1))),
            )
        )

    def _with_other_values(self, case: Case, attribute: Attribute) -> Iterator[Case]:
        if self._signature.is_type_attribute(attribute) or self._signature.is_count_attribute(attribute):
            return
        usual = case.entry().get("attributes", {}).get(attribute.name, attribute.default)
        known = [one for one in (*self._known_values.get(attribute.name, []), attribute.default) if one is not None]
        others = [one for one in (*_values_near(usual, _rank_of(case)), *known[:8]) if one != usual]
        for value in {repr(one): one for one in others}.values():
            changed = replace(case, attributes=case.attributes | {attribute.name: value})
            yield changed.departed(f"no case passes with {attribute.name}={value!r}", is_for_the_reference=True)

    def _with_inputs_absent(self, case: Case) -> Iterator[Case]:
        given = [one.name for one in self._signature.inputs if one.is_optional and case.family.inputs[one.name]]
        for names in [[name] for name in given] + [given] * (len(given) > 1):
            absent = _with_inputs(case, dict.fromkeys(names))
            yield absent.departed(f"no case passes without {' and '.join(names)}", is_for_the_reference=True)

    def _with_inputs_added(self, case: Case) -> Iterator[Case]:
        shapes = [one["shape"] for one in members(case.family.inputs)]
        for one in self._signature.inputs:
            if one.is_optional and not case.family.inputs[one.name]:
                for shape in (*shapes, *(shape[-1:] for shape in shapes[:1]), [1]):
                    yield _with_inputs(case, {one.name: {"shape": shape}}).departed(
                        f"{one.name} has a guessed shape, {shape}"
                    )

    def _broadcast(self, case: Case) -> Iterator[Case]:
        for name, tensor in case.family.inputs.items() if len(case.family.inputs) > 1 else ():
            shape = tensor["shape"] if isinstance(tensor, dict) and "values" not in tensor else []
            for axis in (axis for axis, length in enumerate(shape) if length != 1):
                narrow = _with_inputs(case, {name: tensor | {"shape": [*shape[:axis], 1, *shape[axis + 1 :]]}})
                yield narrow.departed(f"axis {axis} of {name} is 1, unlike that of the others")

    def _with_other_rank(self, case: Case) -> Iterator[Case]:
        """All tensors of the highest rank gain or lose their first axis, or an axis that is 1 in all of them grows."""
        rank, name, family = _rank_of(case), f"n{len(case.sizes)}", case.family
        tensors = [one for one in members(family.inputs) if len(one["shape"]) == rank and "values" not in one]
        changes: dict[str, Callable[[list[Any]], list[Any]]] = {}
        if rank < _MOST_RANK:
            changes[f"its rank is {rank + 1}"] = lambda shape: [name, *shape]
        if rank > 1:
            changes[f"its rank is {rank - 1}"] = lambda shape: shape[1:]
        for axis in (axis for axis in range(rank) if all(one["shape"][axis] == 1 for one in tensors)):
            changes[f"axis {axis} is longer than 1"] = lambda shape, at=axis: [*shape[:at], name, *shape[at + 1 :]]  # type: ignore[misc]
        for text, change in changes.items():

            def changed(one: Tensor, change: Callable[[list[Any]], list[Any]] = change) -> Tensor:
                return (
                    one | {"shape": change(one["shape"])} if len(one["shape"]) == rank and "values" not in one else one
                )

            other = with_tensors(case, [*family.inputs, *family.outputs], changed).resized(name, 3)
            yield other.departed(f"{text}, unlike that of {case.source}")

    def _with_other_count(self, case: Case) -> Iterator[Case]:
        """All lists get another number of tensors, and so does what counts them."""
        family = case.family
        count = next((len(one) for one in family.inputs.values() if isinstance(one, list)), 0)
        for other in _LIST_LENGTHS if count else ():

            def recounted(value: Any, other: int = other) -> Any:
                if isinstance(value, list):
                    return [value[at % count] for at in range(other)] if len(value) == count else value
                return value and (value | {"shape": [other]} if count > 1 and value["shape"] == [count] else value)

            inputs, outputs = (
                {name: recounted(one) for name, one in side.items()} for side in (family.inputs, family.outputs)
            )
            changed = replace(case, family=replace(family, inputs=inputs, outputs=outputs))
            yield changed.departed(f"its lists have {other} tensors")

    def _with_other_numbers(self, case: Case) -> Iterator[Case]:
        """For the axes, shapes and paddings that tiling reads from an input."""
        for name in self._signature.read_by_host:
            tensor = case.family.inputs[name]
            values = tensor.get("values", []) if isinstance(tensor, dict) else []
            for other in _values_near(values, _rank_of(case)):
                yield _with_inputs(case, {name: tensor | {"values": other}}).departed(f"{name} holds {other}")


def _with_inputs(case: Case, inputs: dict[str, Any]) -> Case:
    return replace(case, family=replace(case.family, inputs=case.family.inputs | inputs))


def _rank_of(case: Case) -> int:
    return max((len(one["shape"]) for one in members(case.family.inputs)), default=0)


def _is_many(tensor: Tensor) -> bool:
    return any(length != 1 for length in tensor["shape"])


def _values_near(value: Any, rank: int) -> list[Any]:
    """They keep to what such a value usually has to be: a probability stays below 1, and an axis within the rank."""
    if isinstance(value, bool):
        return [not value]
    if isinstance(value, float):
        factors = (0.5, 0.75) if abs(value) < 1 else (0.5, 1.5)
        return [value * factor for factor in factors] if abs(value) > 1e-3 else [0.0625]
    if isinstance(value, int):
        return [one for one in (value + 1, value - 1, 0) if (0 <= one if value >= 0 else -rank <= one <= 0)]
    if isinstance(value, list) and len(value) <= 8:
        changed = ((at, one) for at, member in enumerate(value) for one in _values_near(member, rank)[:2])
        return [[*value[:at], one, *value[at + 1 :]] for at, one in changed]
    return []
