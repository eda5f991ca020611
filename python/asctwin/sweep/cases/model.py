"""An entry of a case file, and the single cases that come of it. A single case is itself such an entry."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from asctwin._signature import Attribute, Parameter
from asctwin.sweep.cases import formulas

MAX_ELEMENTS = 1 << 28
TYPE_ATTRIBUTES = ("dst_type", "dst_dtype", "dtype", "out_dtype", "output_dtype")
"""These hold the number of an output's type."""

MOST_LIST_MEMBERS = 1024

GUESS = "the guessed shapes"
"""The source of a case that comes from no example."""

Entry = dict[str, Any]
"""A single case, as a case file has it."""
Types = dict[str, str]
"""The type of each input and output, by name. One that is updated in place comes once."""


@dataclass(frozen=True)
class Signature:
    name: str
    soc: str
    inputs: list[Parameter]
    outputs: list[Parameter]
    attributes: list[Attribute]
    combinations: list[Types]
    cores: int
    ub: int
    unsweepable: list[tuple[Types, str]]
    """The combinations for which the sweep cannot make tensors, each with the reason."""
    read_by_host: list[str]
    """The inputs whose values infershape or tiling may read."""
    architecture_folder: str
    """Such as arch35."""
    is_instrumented: bool
    """Whether its code tells which blocks have run. That of a package is used as it was built."""

    @property
    def result_names(self) -> list[str]:
        """An operator without outputs updates its first input."""
        return [one.name for one in self.outputs or self.inputs[:1]]

    def is_type_attribute(self, attribute: Attribute) -> bool:
        return attribute.name in TYPE_ATTRIBUTES and attribute.type == "int" and bool(self.outputs)

    def is_count_attribute(self, attribute: Attribute) -> bool:
        """By the convention of graphs, it holds the length of the input list."""
        return attribute.name == "N" and attribute.type == "int" and any(one.is_list for one in self.inputs)


@dataclass(frozen=True)
class Family:
    """One entry of a case file. A tensor is a dict with its shape and contents, a list of those, or None."""

    inputs: dict[str, Any]
    outputs: dict[str, Any] = field(default_factory=dict)
    attributes: dict[str, list[Any]] = field(default_factory=dict)
    """The choices for each."""
    sizes: dict[str, list[int]] = field(default_factory=dict)
    types: dict[str, list[str]] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)
    """The keys that a case passes on as they are, such as `cores` and `tolerances`."""
    formula_attributes: tuple[str, ...] = ()

    def names(self) -> list[str]:
        """Of its sizes."""
        parts = [part for tensor in (*members(self.inputs), *members(self.outputs)) for part in tensor.values()]
        parts += [self.attributes[name] for name in self.formula_attributes]
        return list(dict.fromkeys(formulas.names_in(parts)))

    def open_names(self) -> list[str]:
        """Of the sizes that it leaves to the sweep."""
        return [name for name in self.names() if name not in self.sizes]

    def choice_count(self) -> int:
        return math.prod(map(len, (*self.attributes.values(), *self.sizes.values())))

    def takes(self, types: Types) -> bool:
        return all(types[name] in allowed for name, allowed in self.types.items())


def is_fractal_nz(format_name: str) -> bool:
    """A case has such a tensor as plain matrices, and so has its reference. Only the operator sees the fractals."""
    return format_name.startswith("FRACTAL_NZ")


def may_hold_indices(name: str, types: Types) -> bool:
    """Wide integers beside other types are most often indices, counts or offsets."""
    is_wide = types[name] in ("int32", "int64", "uint32", "uint64")
    return is_wide and (len(set(types.values())) > 1 or "ind" in name.lower())


def members(tensors: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    for value in tensors.values():
        yield from value if isinstance(value, list) else [] if value is None else [value]


class Departure(NamedTuple):
    """A way in which the sweep has made a case differ from what is known to be valid."""

    text: str
    origin: str
    """Where the case that it departs from came from."""
    is_for_the_reference: bool = False
    """Whether it counts as valid once the reference takes it. Otherwise some case with it must pass."""


@dataclass(frozen=True)
class Case:
    family: Family
    types: Types
    sizes: dict[str, int]
    attributes: dict[str, Any]
    cores: int = 0
    ub: int = 0
    """What tiling is told, where it is less than the chip has."""
    source: str = ""
    """The example that it comes from. Empty if the user has stated it."""
    departures: frozenset[Departure] = frozenset()
    origin: Case | None = None
    """The example itself, if this is a mutation of one."""

    def departed(self, text: str, is_for_the_reference: bool = False) -> Case:
        return replace(self, departures=self.departures | {Departure(text, self.source, is_for_the_reference)})

    def resized(self, name: str, size: int) -> Case:
        return replace(self, sizes=self.sizes | {name: size})

    def entry(self) -> Entry:
        """With every formula worked out."""

        def tensor(value: Any) -> Any:
            if isinstance(value, list):
                return list(map(tensor, value))
            return value and {key: formulas.evaluated(part, self.sizes) for key, part in value.items()}

        attributes = {
            name: formulas.evaluated(value, self.sizes) if name in self.family.formula_attributes else value
            for name, value in self.attributes.items()
        }
        entry = {
            "inputs": {name: tensor(value) for name, value in self.family.inputs.items()},
            "outputs": {name: tensor(value) for name, value in self.family.outputs.items()},
            "attributes": attributes,
            "types": self.types,
            "cores": self.cores,
            "ub": self.ub,
        }
        return {key: value for key, value in entry.items() if value} | self.family.settings

    def shapes(self) -> list[list[int]]:
        tensors = (*members(self.family.inputs), *members(self.family.outputs))
        return [formulas.evaluated(one["shape"], self.sizes) for one in tensors]

    def lacks_inputs_of_origin(self) -> bool:
        usual = self.origin.family.inputs if self.origin else {}
        return any(tensor and not self.family.inputs[name] for name, tensor in usual.items())

    def has_empty_tensor(self) -> bool:
        return any(0 in shape for shape in self.shapes())

    def elements(self) -> float:
        """Of its largest tensor. Sizes that give no tensors count as endless."""
        try:
            shapes = self.shapes()
        except ZeroDivisionError:
            return math.inf
        if any(length < 0 for shape in shapes for length in shape):
            return math.inf
        return max((math.prod(max(length, 1) for length in shape) for shape in shapes), default=0)


def described(entry: Mapping[str, Any]) -> str:
    def tensor(name: str, value: Any) -> str:
        if isinstance(value, list):
            return f"[{', '.join(tensor(name, one) for one in value)}]"
        return f"{entry['types'][name]}{value['shape']}" if value else "None"

    parts = [f"{name}={tensor(name, value)}" for name, value in entry.get("inputs", {}).items()]
    parts += [f"{name}={value}" for name, value in entry.get("attributes", {}).items()]
    return ", ".join(filter(None, [*parts, tiling_of(entry)]))


def tiling_of(entry: Mapping[str, Any]) -> str:
    """Empty if it is tiled for the whole of the usual chip."""
    texts = (("soc", "{}"), ("cores", "{} cores"), ("ub", "{} bytes of UB"))
    chip = [text.format(entry[key]) for key, text in texts if entry.get(key)]
    return f"tiled for {' and '.join(chip)}" if chip else ""
