"""Case files, and the single cases that come of them. A single case is itself an entry that a case file could hold."""

from __future__ import annotations

import json
import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from asctwin._arrays import DTYPES
from asctwin._errors import Error
from asctwin._signature import Attribute, Parameter
from asctwin.sweep import formulas

FORMAT = 1
MAX_ELEMENTS = 1 << 28
_MAX_FILE_BYTES = 1 << 24
_ENTRY_KEYS = ("inputs", "outputs", "attributes", "sizes", "types", "cores", "ub", "rtol", "atol")
_TENSOR_KEYS = ("shape", "range", "values")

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


def require_type_names(names: Iterable[object], where: str) -> None:
    if unknown := [name for name in names if not isinstance(name, str) or name not in DTYPES]:
        raise ValueError(f"{where} must be among {', '.join(DTYPES)}, but one is {unknown[0]!r}")


@dataclass(frozen=True)
class Family:
    """One entry of a case file. A tensor is a dict with _TENSOR_KEYS, a list of those, or None."""

    inputs: dict[str, Any]
    outputs: dict[str, Any] = field(default_factory=dict)
    attributes: dict[str, list[Any]] = field(default_factory=dict)
    """The choices for each."""
    sizes: dict[str, list[int]] = field(default_factory=dict)
    types: dict[str, list[str]] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)
    """cores, ub, rtol and atol."""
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


def members(tensors: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    for value in tensors.values():
        yield from value if isinstance(value, list) else [] if value is None else [value]


@dataclass(frozen=True)
class Case:
    family: Family
    types: Types
    sizes: dict[str, int]
    attributes: dict[str, Any]
    cores: int = 0
    ub: int = 0
    """What tiling is told, where it is less than the chip has."""

    def resized(self, name: str, size: int) -> Case:
        return replace(self, sizes=self.sizes | {name: size})

    def entry(self) -> dict[str, Any]:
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

    def elements(self) -> float:
        """Of its largest tensor. Sizes that give no tensors count as endless."""
        try:
            entry = self.entry()
        except ZeroDivisionError:
            return math.inf
        shapes = [one["shape"] for side in ("inputs", "outputs") for one in members(entry.get(side, {}))]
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
    chip = [
        text.format(entry[key]) for key, text in (("cores", "{} cores"), ("ub", "{} bytes of UB")) if entry.get(key)
    ]
    return ", ".join(parts) + (f", tiled for {' and '.join(chip)}" if chip else "")


# ---- Reading


def read(path: Path, signature: Signature) -> list[Family]:
    try:
        if path.stat().st_size > _MAX_FILE_BYTES:
            raise ValueError(f"it may have {_MAX_FILE_BYTES} bytes, but has {path.stat().st_size}")
        # A note may be in any encoding, since nothing reads it.
        saved = path.read_bytes()
        content = _json(saved.decode(json.detect_encoding(saved), "surrogateescape"))
        _require(
            isinstance(content, dict) and content.get("format") == FORMAT, f'an object with "format": {FORMAT}', content
        )
        _require(
            isinstance(content.get("cases"), list) and content["cases"], '"cases" must be a list', content.get("cases")
        )
        return [_family(entry, signature) for entry in content["cases"]]
    except (OSError, ValueError, TypeError) as error:
        raise Error(f"{path}: {error}") from None


def parse(text: str, signature: Signature) -> Family:
    try:
        return _family(_json(text), signature)
    except (ValueError, TypeError) as error:
        raise Error(f"--case: {error}") from None


def _json(text: str) -> Any:
    try:
        return json.loads(text)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def _require(holds: object, rule: str, value: object) -> None:
    if not holds:
        raise ValueError(f"{rule if ' must ' in rule else 'it must be ' + rule}, but is {json.dumps(value)[:200]}")


def _keyed(value: Any, what: str, keys: Any) -> dict[str, Any]:
    _require(isinstance(value, dict), f"{what} must be an object", value)
    if unknown := [key for key in value if key not in keys and key != "note"]:
        raise ValueError(f"{what} has no {unknown[0]!r}; it has {', '.join(keys) or 'nothing'}")
    return {key: one for key, one in value.items() if key in keys}


def _is_size(value: object) -> bool:
    return type(value) is int and 0 <= value <= MAX_ELEMENTS


def _tensor(value: Any, name: str) -> dict[str, Any]:
    tensor = _keyed({"shape": value} if isinstance(value, list) else value, name, _TENSOR_KEYS)
    if "values" in tensor:
        values = tensor["values"]
        is_flat = isinstance(values, list) and all(isinstance(one, (int, float, str)) for one in values)
        _require(is_flat, f"the values of {name} must be a flat list", values)
        tensor.setdefault("shape", [len(values)])
    shape, bounds = tensor.setdefault("shape", ["n"]), tensor.get("range", [0, 0])
    is_shape = (
        isinstance(shape, list) and len(shape) <= 25 and all(_is_size(one) or isinstance(one, str) for one in shape)
    )
    _require(is_shape, f"the shape of {name} must be a list of sizes or formulas", shape)
    is_pair = isinstance(bounds, list) and len(bounds) == 2
    is_range = is_pair and all(
        isinstance(one, str) or (type(one) in (int, float) and abs(one) < 1e300) for one in bounds
    )
    _require(is_range, f"the range of {name} must be two numbers or formulas", bounds)
    return tensor


def _tensors(value: Any, parameter: Parameter) -> Any:
    if value is None:
        _require(parameter.is_optional or parameter.is_list, f"{parameter.name} must be given", value)
        return None
    is_several = parameter.is_list and isinstance(value, list) and all(isinstance(one, (list, dict)) for one in value)
    tensors = [_tensor(one, parameter.name) for one in (value if is_several else [value])]
    return tensors if parameter.is_list else tensors[0]


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _family(value: Any, signature: Signature) -> Family:
    entry = _keyed(value, "a case", _ENTRY_KEYS)
    inputs = _keyed(entry.get("inputs", {}), "inputs", ["*", *(one.name for one in signature.inputs)])
    outputs = _keyed(entry.get("outputs", {}), "outputs", [one.name for one in signature.outputs])
    declared = {one.name: one for one in signature.attributes}
    attributes = {}
    for name, given in _keyed(entry.get("attributes", {}), "attributes", declared).items():
        attributes[name] = _keyed(given, name, ["any"]).get("any") if isinstance(given, dict) else [given]
        _require(
            isinstance(attributes[name], list) and attributes[name], f"the choices of {name} must be a list", given
        )
    types = _keyed(entry.get("types", {}), "types", signature.combinations[0])
    family = Family(
        {one.name: _tensors(inputs.get(one.name, inputs.get("*", ["n"])), one) for one in signature.inputs},
        {one.name: _tensors(outputs[one.name], one) for one in signature.outputs if one.name in outputs},
        attributes,  # type: ignore[arg-type]
        types={name: _listed(allowed) for name, allowed in types.items()},
        settings={key: entry[key] for key in ("cores", "ub", "rtol", "atol") if key in entry},
        formula_attributes=tuple(name for name in attributes if declared[name].type.startswith("int")),
    )
    for key, setting in family.settings.items():
        is_fine = _is_size(setting) or (key.endswith("tol") and type(setting) is float and setting >= 0)
        _require(is_fine, f"{key} must be a number from 0 on", setting)
    require_type_names((name for allowed in family.types.values() for name in allowed), "types")
    _require(any(map(family.takes, signature.combinations)), "types must fit one of the OpDef's combinations", types)
    sizes = {name: _listed(one) for name, one in _keyed(entry.get("sizes", {}), "sizes", family.names()).items()}
    _require(all(one and all(map(_is_size, one)) for one in sizes.values()), "sizes must be lists of lengths", sizes)
    for name, choices in family.attributes.items():
        for choice in choices:
            declared[name].convert(_ones_for_formulas(choice) if name in family.formula_attributes else choice)
    return replace(family, sizes=sizes)


def _ones_for_formulas(value: Any) -> Any:
    return list(map(_ones_for_formulas, value)) if isinstance(value, list) else 1 if isinstance(value, str) else value
