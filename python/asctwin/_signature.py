"""An operator's parameters and attributes, and Python's values for them."""

from __future__ import annotations

import numbers
import operator
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Parameter:
    name: str
    is_output: bool
    is_optional: bool
    is_list: bool
    takes_values: bool  # Its tiling reads it, so it may also be given as numbers.
    in_place_of: int | None  # The input whose memory this output shares.
    kernel_decides_shape: bool

    def __str__(self) -> str:
        return f"{'*' if self.is_list else ''}{self.name}{'=None' if self.is_optional and not self.is_output else ''}"


@dataclass(frozen=True)
class Attribute:
    name: str
    type: str  # Such as "float" or "int[]".
    is_required: bool
    default: Any

    def __str__(self) -> str:
        default = f"{self.default:g}" if isinstance(self.default, float) else repr(self.default)
        return f"{self.name}: {self.type}{'' if self.is_required else f' = {default}'}"

    def convert(self, value: object) -> Any:
        try:
            return _convert(self.type, value)
        except TypeError:
            raise TypeError(f"attribute {self.name} must be {self.type}, but is {value!r}") from None
        except OverflowError:
            raise ValueError(f"attribute {self.name} must fit in 64 bits, but is {value!r}") from None


def _convert(kind: str, value: Any) -> Any:
    if kind == "float" and isinstance(value, numbers.Real):
        return float(value)
    if kind == "int":
        whole = operator.index(value)
        if not -(2**63) <= whole < 2**63:
            raise OverflowError
        return whole
    if kind == "bool" and isinstance(value, (int, np.bool_, np.integer)) and value in (0, 1):
        return bool(value)
    if kind == "str" and isinstance(value, str):
        return value
    if kind.endswith("[]"):
        values = value.tolist() if hasattr(value, "tolist") else value
        if isinstance(values, Sequence) and not isinstance(values, (str, bytes)):
            return [_convert(kind[:-2], each) for each in values]
    raise TypeError
