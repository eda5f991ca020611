"""Reads and writes case files."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from asctwin import _native
from asctwin._arrays import DTYPES
from asctwin._errors import Error
from asctwin._signature import Parameter
from asctwin.sweep.cases.model import MAX_ELEMENTS, Entry, Family, Signature

FORMAT = 1
_MAX_FILE_BYTES = 1 << 24
_SETTINGS = ("cores", "ub", "rtol", "atol")
_ENTRY_KEYS = (
    "inputs",
    "outputs",
    "counts",
    "attributes",
    "sizes",
    "types",
    "formats",
    "soc",
    "tolerances",
    *_SETTINGS,
)
_TENSOR_KEYS = ("shape", "range", "values", "distinct")
_TOLERANCE_KEYS = ("rtol", "atol", "steps", "share", "biased")


def require_type_names(names: Iterable[object], where: str) -> None:
    if unknown := [name for name in names if not isinstance(name, str) or name not in DTYPES]:
        raise ValueError(f"{where} must be among {', '.join(DTYPES)}, but one is {unknown[0]!r}")


def text_of(entries: Sequence[Entry]) -> str:
    lines = ",\n".join(f"    {json.dumps(entry, ensure_ascii=False)}" for entry in entries)
    return f'{{\n  "format": {FORMAT},\n  "saved_by": "asctwin test",\n  "cases": [\n{lines}\n  ]\n}}\n'


def read(path: Path, signature: Signature) -> dict[int, Family]:
    """The entries that are for this chip, by their numbers."""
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
        entries = enumerate(content["cases"], 1)
        return {number: _family(entry, signature) for number, entry in entries if _is_for(entry, signature)}
    except (OSError, ValueError, TypeError) as error:
        raise Error(f"{path}: {error}") from None


def parse(text: str, signature: Signature) -> Family:
    try:
        return _family(_json(text), signature)
    except (ValueError, TypeError) as error:
        raise Error(f"--case: {error}") from None


def _is_for(entry: Any, signature: Signature) -> bool:
    soc = entry.get("soc") if isinstance(entry, dict) else None
    _require(soc is None or isinstance(soc, str), "soc must be a chip's name", soc)
    return soc is None or _native.describe_chip(soc)[0] == signature.soc


def _json(text: str) -> Any:
    try:
        return json.loads(text)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def _require(holds: object, rule: str, value: object) -> None:
    if not holds:
        raise ValueError(
            f"{rule if ' must ' in rule else 'it must be ' + rule}, but is {json.dumps(value, default=repr)[:200]}"
        )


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
    _require(isinstance(tensor.get("distinct", False), bool), f"distinct of {name} must be true or false", tensor)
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
        settings={key: entry[key] for key in _SETTINGS if key in entry},
        formula_attributes=tuple(name for name in attributes if declared[name].type.startswith("int")),
    )
    for key, setting in family.settings.items():
        is_fine = _is_size(setting) or (key.endswith("tol") and type(setting) is float and setting >= 0)
        _require(is_fine, f"{key} must be a number from 0 on", setting)
    require_type_names((name for allowed in family.types.values() for name in allowed), "types")
    if "tolerances" in entry:
        family.settings["tolerances"] = checked_tolerances(entry["tolerances"], signature.result_names)
    if formats := _keyed(entry.get("formats", {}), "formats", signature.combinations[0]):
        _require(all(isinstance(one, str) for one in formats.values()), "formats must be names", formats)
        family.settings["formats"] = formats
    if counts := _keyed(entry.get("counts", {}), "counts", [one.name for one in signature.outputs if one.is_list]):
        names = [one.name for one in signature.attributes if one.type == "int"]
        is_fine = all(_is_size(one) or one in names for one in counts.values())
        _require(is_fine, "counts must be numbers or the names of integer attributes", counts)
        family.settings["counts"] = counts
    sizes = {name: _listed(one) for name, one in _keyed(entry.get("sizes", {}), "sizes", family.names()).items()}
    _require(all(one and all(map(_is_size, one)) for one in sizes.values()), "sizes must be lists of lengths", sizes)
    for name, choices in family.attributes.items():
        for choice in choices:
            declared[name].convert(_ones_for_formulas(choice) if name in family.formula_attributes else choice)
    return replace(family, sizes=sizes)


def _ones_for_formulas(value: Any) -> Any:
    return list(map(_ones_for_formulas, value)) if isinstance(value, list) else 1 if isinstance(value, str) else value


def checked_tolerances(value: Any, results: Sequence[str]) -> dict[str, dict[str, float]]:
    """A ValueError unless it gives tolerances by the names of results."""
    tolerances = {
        name: _keyed(one, f"the tolerance of {name}", _TOLERANCE_KEYS)
        for name, one in _keyed(value, "tolerances", results).items()
    }
    for name, tolerance in tolerances.items():
        for key, number in tolerance.items():
            _require(isinstance(number, (int, float)) and number >= 0, f"{key} of {name} must be from 0 on", number)
    return tolerances
