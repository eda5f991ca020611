"""One call that a project carries, and the values that the sweep gives its tensors."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from asctwin.sweep.cases.model import Types

_TYPE_NAMES = {
    **{"fp16": "float16", "fp32": "float32", "fp64": "float64", "bf16": "bfloat16"},
    **{"half": "float16", "float": "float32", "double": "float64"},
}
_LARGEST_USUAL, _LARGEST, _SMALLEST, _NARROWEST = 10, 1000, 1e-12, 0.1


@dataclass
class Example:
    source: str
    """Such as "tests/st/cases.csv:12"."""
    is_vouched: bool
    """Whether the project runs the kernel on it. A test of tiling alone may hold any shapes that tiling takes."""
    inputs: dict[str, Any] = field(default_factory=dict)
    """As in a case file, without formulas."""
    outputs: dict[str, Any] = field(default_factory=dict)
    attributes: dict[str, Any] = field(default_factory=dict)
    types: Types = field(default_factory=dict)
    """Of the tensors that it has."""
    formats: dict[str, str] = field(default_factory=dict)
    tolerances: dict[str, dict[str, float]] = field(default_factory=dict)


def type_named(name: object) -> str:
    return _TYPE_NAMES.get(str(name), str(name))


def is_integer(type_name: str) -> bool:
    return type_name.startswith(("int", "uint", "bool"))


def contents_within(bounds: Sequence[Any], type_name: str, shape: Sequence[int]) -> dict[str, Any]:
    """The keys of a tensor whose values lie within these bounds, of which the second is included.

    Test tools try floats as large, as small and as strange as can be. There the order of operations decides a result,
    so a kernel cannot be held to its reference. What the bounds say of signs and of single numbers is kept.
    """
    low, high = [*bounds, math.nan, math.nan][:2]
    if not all(isinstance(one, (int, float)) and abs(one) < 2**62 for one in (low, high)) or low > high:
        return {}
    if is_integer(type_name):
        return {"range": [math.ceil(low), math.floor(high) + 1]}
    if math.prod(shape) == 1 and (low == high == 0 or _SMALLEST <= max(-low, high) <= _LARGEST):
        return {"range": [low, high]}
    if min(high, _LARGEST_USUAL) - max(low, -_LARGEST_USUAL) >= _NARROWEST:
        return {"range": [max(low, -_LARGEST_USUAL), min(high, _LARGEST_USUAL)]}
    return {"range": [0.1, 0.9]} if low > 0 else {"range": [-0.9, -0.1]} if high < 0 else {}
