"""Turns one example into cases whose lengths have names, so that those which belong together change together."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from typing import Any

from asctwin._arrays import DTYPES
from asctwin.sweep.cases.model import Case, Family, Signature, Types, may_hold_indices, members
from asctwin.sweep.examples.example import Example, is_integer

_MOST_LISTED_VALUES = 64
_MOST_RELATED_NAMES = 8


def cases_from(example: Example, types: Types, signature: Signature, states_outputs: bool) -> list[Case]:
    """The first takes a length for a coincidence wherever it can, and the second takes it for a relation."""
    if any(one.name not in example.inputs and not (one.is_optional or one.is_list) for one in signature.inputs):
        return []
    shapes = [one["shape"] for one in (*members(example.inputs), *members(example.outputs))]
    if any(length < 0 for shape in shapes for length in shape):
        return []
    try:
        loose, tight = (_Names(example, types, signature, is_tight).case(states_outputs) for is_tight in (False, True))
    except (TypeError, ValueError):
        return []
    return [loose] if loose.family == tight.family else [loose, tight]


class _Names:
    def __init__(self, example: Example, types: Types, signature: Signature, is_tight: bool) -> None:
        self._example, self._types, self._signature, self._is_tight = example, types, signature, is_tight
        self._rank = max((len(one["shape"]) for one in members(example.inputs)), default=0)
        self._sizes: dict[str, int] = {}
        self._formulas: dict[tuple[int, int], Any] = {}
        """By a length, and by how often it comes again further on in its shape."""
        self._fixed = {
            length
            for name, tensor in self._tensors()
            if self._keeps_values(name, tensor) and (name not in signature.read_by_host or len(tensor["values"]) > 8)
            for length in tensor["shape"]
        }

    def case(self, states_outputs: bool) -> Case:
        example, signature = self._example, self._signature
        shapes = [tensor["shape"] for name, tensor in self._tensors() if not self._keeps_values(name, tensor)]
        for key in sorted({key for shape in shapes for key in self._keys(shape)}):
            self._name(key, shapes)
        inputs = {one.name: _mapped(example.inputs.get(one.name), self._input, one.name) for one in signature.inputs}
        outputs = {
            one.name: _mapped(example.outputs[one.name], lambda _, tensor: {"shape": self._shape(tensor["shape"])}, "")
            for one in signature.outputs
            if states_outputs and one.name in example.outputs and one.in_place_of is None
        }
        attributes = self._attributes()
        formats = {name: one for name, one in example.formats.items() if one != "ND"}
        settings = {"formats": formats, "tolerances": self._tolerances(), "counts": self._counts()}
        family = Family(
            inputs,
            outputs,
            {name: [value] for name, value in attributes.items()},
            {name: [self._sizes[name]] for name in self._pinned_by(outputs)},
            settings={key: one for key, one in settings.items() if one},
            formula_attributes=tuple(
                one.name for one in signature.attributes if one.name in attributes and one.type.startswith("int")
            ),
        )
        source = example.source + " with its lengths related" * self._is_tight
        case = Case(family, self._types, self._sizes, attributes, source=source)
        drawn = [
            name
            for name, one in self._tensors()
            if "values" in one and self._is_index(name) and not self._keeps_values(name, one)
        ]
        return case.departed(f"the values of {drawn[0]} are drawn at random") if drawn else case

    def _tensors(self) -> Iterator[tuple[str, dict[str, Any]]]:
        return ((name, one) for name, value in self._example.inputs.items() for one in members({name: value}))

    def _keeps_values(self, name: str, tensor: dict[str, Any]) -> bool:
        """Whether its values are listed, so that its shape must stay as it is."""
        count = len(set(tensor.get("values", ())))
        if name in self._signature.read_by_host:
            return count > 1 or (count == 1 and math.prod(tensor["shape"]) <= 8)
        return self._is_tight and self._is_index(name) and count > 1 and len(tensor["values"]) <= _MOST_LISTED_VALUES

    def _is_index(self, name: str) -> bool:
        return may_hold_indices(name, self._types)

    def _keys(self, shape: list[int]) -> list[tuple[int, int]]:
        return [(length, 0 if self._is_tight else shape[at + 1 :].count(length)) for at, length in enumerate(shape)]

    def _name(self, key: tuple[int, int], shapes: list[list[int]]) -> None:
        length = key[0]
        # Two lengths of one tensor are seldom related.
        beside = {other for shape in shapes if length in shape for other in shape}
        apart = {name: size for name, size in self._sizes.items() if size not in beside}
        if length < 2 or length in self._fixed:
            self._formulas[key] = length
        elif self._is_tight and (formula := _formula_for(length, apart)):
            self._formulas[key] = formula
        else:
            self._formulas[key] = name = f"n{len(self._sizes)}"
            self._sizes[name] = length

    def _shape(self, shape: list[int]) -> list[Any]:
        return [self._formulas.get(key) or self._length(key[0]) for key in self._keys(shape)]

    def _length(self, length: int) -> Any:
        return self._formulas.get((length, 0)) or (length > 1 and _formula_for(length, self._sizes)) or length

    def _input(self, name: str, tensor: dict[str, Any]) -> dict[str, Any]:
        type_name = self._types[name]
        if self._keeps_values(name, tensor):
            is_read = name in self._signature.read_by_host
            is_partition = self._is_tight and self._is_partition(tensor["values"])
            values = (self._numbers if is_read and not is_partition else self._indices)(tensor["values"])
            return {"shape": tensor["shape"], "values": values}
        made = {"shape": self._shape(tensor["shape"])}
        # What was meant for floats does not suit integers, and the other way round.
        if is_integer(self._example.types.get(name, type_name)) != is_integer(type_name) or type_name not in DTYPES:
            return made
        values = tensor.get("values", [])
        if len(set(values)) == 1 and (name in self._signature.read_by_host or not is_integer(type_name)):
            return made | {"values": self._numbers(values[:1])}
        if not (bounds := tensor.get("range") or (values and [min(values), max(values) + 1])):
            return made
        # An index may count from the end of an axis, but hardly by more than it may count from the start.
        if not self._is_index(name) or bounds[0] < -max(bounds[1], 1):
            return made | {"range": bounds}
        is_distinct = len(set(values)) == len(values) > 0
        return made | {"range": self._index_range(*bounds)} | ({"distinct": True} if is_distinct else {})

    def _index_range(self, low: int, end: int) -> list[Any]:
        """It may index any axis that is long enough, so it must stay within each of them."""
        names = [name for name, size in self._sizes.items() if size >= end - 1][:_MOST_RELATED_NAMES]
        exact = [name for name in names if self._sizes[name] in (end, end - 1)]
        limits = [*names, *([] if exact else [str(end)])]
        bound = f"min({', '.join(limits)})" if len(limits) > 1 else limits[0]
        start = f"min({low}, {bound} - 1)" if low > 0 else f"max({low}, 0 - {bound})" if low < -1 else low
        return [start, bound] if names else [low, end]

    def _is_partition(self, values: list[Any]) -> bool:
        are_counts = len(values) > 1 and all(type(one) is int and one > 0 for one in values)
        return are_counts and sum(values) in self._sizes.values() and max(values) not in self._sizes.values()

    def _indices(self, values: list[Any]) -> list[Any]:
        """Offsets that end with a length grow with it, and so do counts that add up to one."""
        by_size = {size: name for name, size in self._sizes.items()}
        if values == sorted(values) and (name := by_size.get(values[-1])):
            return [f"{value} * {name} // {values[-1]}" for value in values]
        if name := by_size.get(total := sum(values)):
            ends = [f"{end} * {name} // {total}" for end in itertools.accumulate(values, initial=0)]
            return [f"{end} - {start}" for start, end in zip(ends, ends[1:])]
        bound = self._index_range(0, max(values) + 1)[1]
        return [f"min({value}, {bound} - 1)" if value > 0 and isinstance(bound, str) else value for value in values]

    def _numbers(self, value: Any) -> Any:
        """A number that is too small to be told from an axis counts as a length only beside larger ones."""
        if not isinstance(value, list):
            return self._numbers([value])[0]
        if not all(type(one) is int for one in value):
            return [self._numbers(one) if isinstance(one, list) else one for one in value]
        is_lengths = max(value, default=0) > self._rank or (self._is_tight and len(value) > 1 and min(value) > 0)
        return [self._formulas.get((one, 0), one) for one in value] if is_lengths else value

    def _attributes(self) -> dict[str, Any]:
        has_same_types = all(self._types[name] == one for name, one in self._example.types.items())
        counts = {len(one) for one in self._example.inputs.values() if isinstance(one, list)}
        attributes = {}
        for one in self._signature.attributes:
            value = self._example.attributes.get(one.name)
            if (
                value is None
                or self._signature.is_count_attribute(one)
                or (self._signature.is_type_attribute(one) and not (has_same_types and type(value) is int))
            ):
                continue
            is_single = one.type.endswith("[]") and not isinstance(value, (list, tuple))
            value = one.convert([value] if is_single else value)
            is_count = one.type == "int" and value in counts
            attributes[one.name] = self._numbers(value) if one.type.startswith("int") and not is_count else value
            if self._is_tight and one.name in self._counts().values():
                attributes[one.name] = self._formulas.get((value, 0), value)
        return attributes

    def _counts(self) -> dict[str, Any]:
        """For each output list that is not as long as an input list, the attribute that gives its length, or that."""
        example = self._example
        of_inputs = [len(one) for one in example.inputs.values() if isinstance(one, list)]
        lengths = {name: len(one) for name, one in example.outputs.items() if isinstance(one, list)}
        # An axis may have the same value by chance.
        counters = [one.name for one in self._signature.attributes if one.type == "int" and "num" in one.name.lower()]
        return {
            name: next((one for one in counters if example.attributes.get(one) == length), length)
            for name, length in lengths.items()
            if length not in of_inputs[:1]
        }

    def _pinned_by(self, outputs: dict[str, Any]) -> list[str]:
        """A length of an output that no formula gives may depend on any size that the outputs do not name."""
        lengths = [length for one in members(outputs) for length in one["shape"]]
        is_unexplained = any(isinstance(one, int) and one > 1 and one not in self._fixed for one in lengths)
        return [name for name in self._sizes if is_unexplained and name not in lengths]

    def _tolerances(self) -> dict[str, dict[str, float]]:
        """The project's own only hold for its types, and only where they are looser than the usual ones."""
        return {
            name: tolerance
            for name, tolerance in self._example.tolerances.items()
            if self._example.types.get(name) == self._types[name] == "float32" and tolerance["rtol"] > 1e-4
        }


def _mapped(value: Any, function: Any, name: str) -> Any:
    if isinstance(value, list):
        return [function(name, one) for one in value]
    return value and function(name, value)


def _formula_for(length: int, sizes: dict[str, int]) -> str | None:
    named = list(sizes.items())[-_MOST_RELATED_NAMES:]
    candidates = [(f"{factor} * {name}", factor * size) for factor in (2, 3, 4) for name, size in named]
    for count in (2, 3, 4):
        for chosen in itertools.combinations(named, count):
            names, values = zip(*chosen)
            candidates += [(" * ".join(names), math.prod(values)), (" + ".join(names), sum(values))][: 1 + (count == 2)]
    candidates += [(f"{name} + 1", size + 1) for name, size in named]
    candidates += [
        (f"({name} + {part - 1}) // {part}", -(-size // part)) for part in (2, 8, 32) for name, size in named
    ]
    return next((formula for formula, value in candidates if value == length), None)
