"""The contents of a case's inputs. A smaller case gets a prefix of a larger one's."""

from __future__ import annotations

import math
import zlib
from collections.abc import Mapping
from typing import Any

import ml_dtypes
import numpy as np
from numpy.typing import NDArray

from asctwin._arrays import DTYPES
from asctwin._errors import Error


def is_float(type_name: str) -> bool:
    return type_name.startswith(("float", "bfloat", "complex"))


def _limits(dtype: np.dtype[Any]) -> tuple[int, int]:
    if dtype.kind == "b":
        return 0, 1
    limits = ml_dtypes.iinfo(dtype)  # type: ignore[no-untyped-call]
    return int(limits.min), int(limits.max)


def make(
    tensor: Mapping[str, Any], type_name: str, default_range: tuple[float, float], seed: int, label: str
) -> NDArray[Any]:
    dtype, shape = DTYPES[type_name], tensor["shape"]
    count = math.prod(shape)
    if "values" in tensor:
        # Repeated to fill the shape.
        return np.resize(np.array(tensor["values"]), count).astype(dtype).reshape(shape)
    low, high = tensor.get("range", default_range)
    if low > high:
        raise Error(f"the range of {label} must not end before it starts, but is [{low}, {high}]")
    generator = np.random.default_rng([seed, zlib.crc32(label.encode())])
    if dtype.kind == "c":
        return generator.uniform(low, high, 2 * count).view(np.complex128).astype(dtype).reshape(shape)
    if is_float(type_name) and dtype.kind != "u":
        # The scales of the MX formats have no sign.
        low = max(low, 2.0**-4) if type_name == "float8_e8m0" else low
        return generator.uniform(low, max(low, high), count).astype(dtype).reshape(shape)
    lowest, highest = _limits(dtype)
    first = min(max(math.ceil(low), lowest), highest)
    last = min(max(math.ceil(high) - 1, first), highest)
    if tensor.get("distinct"):
        # Where the range is too short, each value comes as seldom as it can.
        span = min(last - first + 1, 1 << 62)
        return (
            np.resize(first + generator.choice(span, min(count, span), replace=False), count)
            .astype(dtype)
            .reshape(shape)
        )
    whole = generator.integers(first, last, count, np.uint64 if last >= 2**63 else np.int64, endpoint=True)
    return whole.astype(dtype).reshape(shape)


def in_float32(value: Any) -> Any:
    """An array or a list of them. Only narrower floats change."""
    if isinstance(value, list):
        return list(map(in_float32, value))
    is_narrow = value is not None and is_float(value.dtype.name) and value.itemsize < 4
    return value.astype(np.float32) if is_narrow else value


def nudged(array: NDArray[Any], generator: np.random.Generator) -> NDArray[Any]:
    """Floats, each changed by about a rounding."""
    step = max(epsilon(array.dtype), 2.0**-21)
    return np.asarray(array * (1 + generator.uniform(-step, step, array.shape))).astype(array.dtype)


def epsilon(dtype: np.dtype[Any]) -> float:
    return float(ml_dtypes.finfo(dtype).eps)  # type: ignore[no-untyped-call]


def default_range(type_name: str, is_index: bool, first_shape: list[int]) -> tuple[float, float]:
    """Indices and labels must stay within the first input."""
    if is_float(type_name):
        return -4, 4
    if not is_index or DTYPES[type_name].itemsize < 4:
        return -100, 100
    return 0, max(min(first_shape, default=1), 1)
