"""The tensors of one launch, in device memory, so that a trace's addresses can be matched with them."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from asctwin import _native
from asctwin._arrays import DTYPES, HOST_VALUES, PACKED, UNWRITTEN, WRITTEN, Arrays
from asctwin._errors import Error
from asctwin._operator import Operator
from asctwin.sweep.cases.model import MOST_LIST_MEMBERS, Entry, Types, members

Shape = tuple[int, ...]

# Outputs start as one of these bytes, so that what a kernel leaves unwritten shows, and is the same in each run.
POISONS = (0x6B, 0x94)


class ShapesRefused(Exception):
    """Its cause is the Error of infershape."""


@dataclass
class Tensor:
    label: str
    type: str
    array: NDArray[Any]
    view: Any
    """As the native operator takes it."""

    @property
    def address(self) -> int:
        return int(self.view[0])

    @property
    def parameter(self) -> str:
        return self.label.partition("[")[0]

    def element(self, position: int) -> str:
        """Such as y[2, 7]."""
        return f"{self.label}[{', '.join(map(str, np.unravel_index(position, self.array.shape)))}]"

    def holds(self, poison: int) -> NDArray[np.bool_]:
        """For each element, in row-major order, whether it is still the poison."""
        elements, width = self.array.reshape(-1), min(self.array.itemsize, 8)
        word = int.from_bytes(bytes([poison & 15 if self.type in PACKED else poison] * width), "little")
        matches: NDArray[np.bool_] = elements.view(f"u{width}")[:: elements.itemsize // width] == word
        return matches


class Operands:
    """Each parameter has a list of tensors. The outputs are added once their shapes are known."""

    def __init__(self, op: Operator, types: Types, inputs: Sequence[Any]) -> None:
        self._op, self._types = op, types
        self.arrays = Arrays()
        self.outputs: list[list[Tensor]] = []
        self.has_reported_shapes = False
        self.are_complete = True
        """False if a fault has stopped the launch."""
        self.poisoned: list[Tensor] = []
        self.guessed: list[str] = []
        self.inputs = [
            [
                self._placed(label, types[one.name], HOST_VALUES if one.takes_values else WRITTEN, array)
                for label, array in _labelled(one.name, value)
            ]
            for one, value in zip(op.inputs, inputs)
        ]

    def views(self) -> list[list[Any]]:
        return [[one.view for one in own] for own in (*self.inputs, *self.outputs)]

    def results(self) -> list[Tensor]:
        """An operator without outputs updates its first input."""
        return [one for own in self.outputs or self.inputs[:1] for one in own]

    def add_outputs(self, shapes: Sequence[list[Shape]], poison: int, keeps_poison: bool = False) -> None:
        """The checker zeroes what counts as unwritten, so outputs that must keep their poison count as written."""
        for output, own in zip(self._op.outputs, shapes):
            if output.in_place_of is not None:
                self.outputs.append(self.inputs[output.in_place_of])
                continue
            type_name = self._types[output.name]
            labelled = _labelled(output.name, own if output.is_list else next(iter(own), None))
            # Packed elements are copied to the device, which only happens to what counts as written.
            contents = WRITTEN if keeps_poison or type_name in PACKED else UNWRITTEN
            self.outputs.append(
                [self._placed(label, type_name, contents, _filled(type_name, one, poison)) for label, one in labelled]
            )
            self.poisoned += self.outputs[-1]

    def output_shapes(
        self, entry: Entry, native: Any, attributes: list[Any], expected: Callable[[], list[Any]]
    ) -> list[list[Shape]]:
        """The case's, or else those of infershape, or else the reference's. The last resort is a guess."""
        known, unknown = output_shapes(self._op, entry, self.views(), native, attributes)
        usual = next((own[0].array.shape for own in self.inputs if own), ())
        results = iter(expected() if any(unknown) else [])
        for output, count, own in zip(self._op.outputs, unknown, known):
            offered = [next(results, None) for _ in range(count or len(own))]
            if count:
                own += [usual if one is None else one.shape for one in offered]
                self.guessed += [output.name] * any(one is None for one in offered)
        return known

    def _placed(self, label: str, type_name: str, contents: int, array: NDArray[Any]) -> Tensor:
        copy = _native.device_bytes(array.nbytes).view(array.dtype).reshape(array.shape)
        copy[...] = array
        return Tensor(label, type_name, copy, self.arrays.view_as(copy, type_name, contents))


def output_shapes(
    op: Operator, entry: Entry, inputs: list[list[Any]], native: Any, attributes: list[Any]
) -> tuple[list[list[Shape]], list[int]]:
    """For each output, the shapes that the case or infershape gives, and how many tensors are left without one."""
    types, stated = entry["types"], entry.get("outputs", {})
    views: list[list[Any]] = []
    unknown = []
    for output in op.outputs:
        if output.in_place_of is not None:
            views.append(inputs[output.in_place_of])
        else:
            shapes = [tuple(one["shape"]) for one in members({"": stated.get(output.name)})]
            views.append([(0, types[output.name], shape, (), UNWRITTEN) for shape in shapes])
        is_known = output.name in stated or output.in_place_of is not None
        unknown.append(0 if is_known else _list_length(op, output.name, entry) if output.is_list else 1)
    known = [[tuple(view[2]) for view in own] for own in views]
    if not any(unknown):
        return known, unknown
    try:
        inferred = native.infer(inputs + views, attributes, [0] * len(op.inputs) + unknown)[len(op.inputs) :]
    except Error as error:
        if error._cause != "unknown shape":
            raise ShapesRefused from error
        return known, unknown
    return [own or [tuple(shape) for _, shape in found] for own, found in zip(known, inferred)], [0] * len(unknown)


def _list_length(op: Operator, output: str, entry: Entry) -> int:
    """A case states it as a number or as an attribute's name. Otherwise it is that of the first input list."""
    lists = (entry["inputs"][one.name] or [] for one in op.inputs if one.is_list)
    count = entry.get("counts", {}).get(output, next(map(len, lists), 1))
    if isinstance(count, str):
        count = entry.get("attributes", {}).get(count, next(one.default for one in op.attributes if one.name == count))
    if count not in range(MOST_LIST_MEMBERS + 1):
        raise Error(f"the list {output} must have 0 to {MOST_LIST_MEMBERS} tensors, but would have {count}")
    return int(count)


def _filled(type_name: str, shape: Shape, byte: int) -> NDArray[Any]:
    dtype = DTYPES[type_name]
    return np.full(math.prod(shape) * dtype.itemsize, byte, np.uint8).view(dtype).reshape(shape)


def _labelled(name: str, value: Any) -> list[tuple[str, Any]]:
    if isinstance(value, list):
        return [(f"{name}[{at}]", one) for at, one in enumerate(value)]
    return [] if value is None else [(name, value)]
