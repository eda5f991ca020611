"""Reads the CSV files of TTK, the vendor's test tool for kernels. Their cells are Python literals."""

from __future__ import annotations

import ast
import csv
import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from asctwin._signature import Parameter
from asctwin.sweep.cases.model import Signature, is_fractal_nz
from asctwin.sweep.examples.example import Example, contents_within, type_named
from asctwin.sweep.references.reference import plain

_MOST_CELL_BYTES = 1 << 24
# A looser tolerance would let through mistakes such as a scale of 128 for 127.
_LOOSEST_RTOL = 4e-3


def examples_in(project: Path, signature: Signature, note: Callable[[str], object]) -> Iterator[Example]:
    """`note` hears of what cannot be read. A row that is disabled, or for another operator, is passed over."""
    csv.field_size_limit(_MOST_CELL_BYTES)
    for path in sorted(project.glob("tests/**/*.csv")):
        name, unread = path.relative_to(project), []
        try:
            with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
                rows = list(reader := csv.DictReader(file, restval=""))
        except (OSError, csv.Error) as error:
            note(f"{name} cannot be read: {error}")
            continue
        if path.name.startswith("ttk_kernel") and not {"input_shapes", "op_name"} <= set(reader.fieldnames or ()):
            note(f"{name} is not used: its first line must name op_name and input_shapes, in UTF-8 and with commas")
        for number, row in enumerate(rows, 2):
            try:
                yield from [_example(f"{name}:{number}", row, path, signature)] if _is_for(row, signature) else []
            except (ValueError, TypeError, SyntaxError, LookupError, AttributeError, RecursionError) as error:
                unread.append(f"{name}:{number}: {error}")
        if unread:
            note(f"{len(unread)} of its rows for TTK cannot be read, such as {unread[0]}")


def _is_for(row: Mapping[str, str], signature: Signature) -> bool:
    is_enabled = row.get("is_enabled", "").lower() != "false"
    return is_enabled and bool(row.get("input_shapes")) and plain(row.get("op_name", "")) == plain(signature.name)


def _example(source: str, row: Mapping[str, str], path: Path, signature: Signature) -> Example:
    # A row that is written for another chip is still worth a try, but the project does not vouch for it on this one.
    folders = [part for part in path.parts[-3:] if re.fullmatch(r"arch\d+", part)]
    example = Example(source, folders in ([], [signature.architecture_folder]))
    constants = _cell(row, "attributes") or {}
    declared = {plain(one.name): one.name for one in signature.attributes}
    example.attributes = {declared[plain(name)]: value for name, value in constants.items() if plain(name) in declared}
    ranges = _cell(row, "input_data_ranges") or [()]
    ranges = _leaves(ranges if isinstance(ranges[0], (tuple, list, type(None))) else [ranges])
    for side, parameters, tensors in (
        ("input", signature.inputs, example.inputs),
        ("output", signature.outputs, example.outputs),
    ):
        types, formats = _names(row, f"{side}_dtypes"), _names(row, f"{side}_formats")
        stored, origins = (_shapes(_cell(row, f"{side}{kind}_shapes"), parameters) for kind in ("", "_ori"))
        for at, (parameter, shapes) in enumerate(zip(parameters, stored)):
            shapes = _at(origins, at) if is_fractal_nz(_at(formats, at) or "") else shapes
            if shapes is None:
                continue
            type_name = example.types[parameter.name] = type_named(_at(types, at))
            example.formats.setdefault(parameter.name, _at(formats, at) or "ND")
            own = [{"shape": [int(length) for length in shape]} for shape in shapes]
            for tensor in own if side == "input" else []:
                # The ranges go on through the members of a list, and the last holds for all that follow.
                bounds = ranges.pop(0) if len(ranges) > 1 else ranges[0]
                tensor |= _contents(constants.get(parameter.name), bounds or (), type_name, tensor["shape"])
            tensors[parameter.name] = own if parameter.is_list else own[0]
    tolerances = _leaves(_cell(row, "precision_tolerances") or [()])
    for at, name in enumerate(signature.result_names):
        if (tolerance := _at(tolerances, at)) and isinstance(tolerance[0], float):
            example.tolerances[name] = {"rtol": min(tolerance[0], _LOOSEST_RTOL)}
    return example


def _contents(constant: Any, bounds: Sequence[Any], type_name: str, shape: Any) -> dict[str, Any]:
    """The attributes of a row also hold the values of the inputs that tiling reads."""
    values = [one for part in _leaves([constant]) for one in (part if isinstance(part, (tuple, list)) else [part])]
    if values and all(isinstance(one, (int, float)) and math.isfinite(one) for one in values):
        return {"values": values}
    return contents_within(bounds, type_name, shape)


def _cell(row: Mapping[str, str], column: str) -> Any:
    """`inf` and `nan` are no literals, and bound nothing."""
    text = re.sub(r"""(?<!["'\w])-?(inf|nan|float\([^()]*\))(?!["'\w])""", "None", row.get(column) or "")
    return ast.literal_eval(text.strip() or "None")


def _names(row: Mapping[str, str], column: str) -> list[Any]:
    """The members of a list have one type and one format."""
    names = _cell(row, column) or ()
    return [one[0] if isinstance(one, (tuple, list)) else one for one in ([names] if isinstance(names, str) else names)]


def _at(values: Sequence[Any], index: int) -> Any:
    return values[min(index, len(values) - 1)] if values else None


def _is_nested(value: Any) -> bool:
    return isinstance(value, (tuple, list)) and any(isinstance(one, (tuple, list)) for one in value)


def _leaves(values: Sequence[Any]) -> list[Any]:
    return [leaf for one in values for leaf in (_leaves(one) if _is_nested(one) else [one])]


def _shapes(cell: Any, parameters: Sequence[Parameter]) -> list[Any]:
    """For each parameter, a list of shapes or None."""
    # One tuple in brackets, without a comma, is that tuple itself.
    cell = cell or () if _is_nested(cell) or not cell else [cell]
    if len(parameters) == 1 and parameters[0].is_list:
        return [_leaves(cell)]
    return [None if one is None else one if _is_nested(one) else [one] for one in cell]
