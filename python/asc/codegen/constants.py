"""Tells constants apart, for the caches."""

from __future__ import annotations

import dataclasses
from collections.abc import Hashable
from typing import Any

import numpy as np

from asc.language.core.constexpr import ConstExpr
from asc.language.core.struct import Struct


class _Identity:
    def __init__(self, value: object) -> None:
        self.value = value

    def __hash__(self) -> int:
        return id(self.value)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Identity) and self.value is other.value


def fingerprint(value: Any) -> Hashable:
    """The same for constants that give the same kernel. 1, 1.0 and True do not, nor do 0.0 and -0.0."""
    kind: Any = type(value)
    if kind in (int, bool, str):
        return kind, value
    if isinstance(value, (float, np.generic)):
        return kind, repr(value)
    if isinstance(value, (list, tuple)):
        return kind, *map(fingerprint, value)
    if isinstance(value, dict):
        return kind, *map(fingerprint, value.items())
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape, value.tobytes()
    if isinstance(value, Struct):
        return kind, value.pack()
    if isinstance(value, ConstExpr):
        return fingerprint(value.value)
    if hasattr(kind, "__dataclass_fields__"):
        return kind, *(fingerprint(getattr(value, field.name)) for field in dataclasses.fields(kind))
    try:
        hash(value)
    except TypeError:
        return _Identity(value)
    return kind, value
