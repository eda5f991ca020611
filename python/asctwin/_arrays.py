"""NumPy arrays as the tensors of a call."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import ml_dtypes
import numpy as np
from numpy.typing import NDArray

from asctwin import _native

if TYPE_CHECKING:
    from asctwin._native import View

# What a view's memory holds.
WRITTEN, UNWRITTEN, TRACKED, HOST_VALUES = range(4)

_NATIVE = "bool int8 int16 int32 int64 uint8 uint16 uint32 uint64 float16 float32 float64 complex64 complex128"
DTYPES: dict[str, np.dtype[Any]] = {
    **{name: np.dtype(name) for name in _NATIVE.split()},
    **{name: np.dtype(getattr(ml_dtypes, name)) for name in ("bfloat16", "float8_e4m3fn", "float8_e5m2", "int4")},
    "float8_e8m0": np.dtype(ml_dtypes.float8_e8m0fnu),
    "float4_e2m1": np.dtype(ml_dtypes.float4_e2m1fn),
}
_NAMES = {dtype: name for name, dtype in DTYPES.items()}
# Outputs of these types come as their bits, one element in each byte.
DTYPES |= {"hifloat8": np.dtype(np.uint8), "float4_e1m2": np.dtype(np.uint8)}
# An array has a byte for each element of these, where a tensor packs them in pairs.
PACKED = {"int4", "float4_e2m1", "float4_e1m2"}
# Larger outputs are made in device memory, so that they need no copy.
_MOST_COPIED_BYTES = 1 << 20


class Arrays:
    """One call's arrays. It keeps alive the copies that some of them need."""

    def __init__(self) -> None:
        self._copies: list[NDArray[Any]] = []
        self._write_backs: list[Callable[[], object]] = []

    def view(self, value: Any, label: str, is_written: bool) -> View:
        if not isinstance(value, np.ndarray):
            if is_written or not isinstance(value, np.generic):
                raise TypeError(f"{label} must be a NumPy array or a PyTorch tensor, but is {type(value).__name__}")
            value = np.asarray(value)
            self._copies.append(value)
        name = _NAMES.get(value.dtype) or _NAMES.get(value.dtype.newbyteorder("="))
        if name is None:
            raise TypeError(f"{label} must hold numbers of a type that operators have, but holds {value.dtype}")
        if is_written and not value.flags.writeable:
            raise ValueError(f"{label} is written, but the array is read-only")
        return self._view(value, name, is_written, WRITTEN)

    def values(self, numbers: Any, label: str) -> View:
        array = np.asarray(numbers)
        return (*Arrays.view(self, array if array.size else array.astype(np.int64), label, False)[:4], HOST_VALUES)

    def allocate(self, name: str, shape: Sequence[int]) -> tuple[Any, View]:
        dtype = DTYPES.get(name)
        if dtype is None:
            raise TypeError(f"an output has the type {name}, which NumPy cannot hold")
        size = math.prod(shape) * dtype.itemsize
        if size <= _MOST_COPIED_BYTES:
            array = np.empty(shape, dtype)
        else:
            array = _native.device_bytes(size).view(dtype).reshape(shape)
        if name in PACKED:
            return array, self._view(array, name, True, UNWRITTEN)
        return array, (_native.address_of(array), name, shape, (), UNWRITTEN)

    def view_as(self, array: NDArray[Any], name: str, contents: int) -> View:
        """For an array that may be written, whose elements have the named type."""
        return self._view(array, name, True, contents)

    def finish(self) -> None:
        for write_back in self._write_backs:
            write_back()

    def _view(self, array: NDArray[Any], name: str, is_written: bool, contents: int) -> View:
        dense = array
        if name in PACKED:
            dense = _packed(array)
            if is_written:
                self._write_backs.append(lambda: np.copyto(array.view(np.uint8), _unpacked(dense, array.shape)))
        elif not (array.flags.c_contiguous and array.dtype.isnative):
            dense = array.astype(DTYPES[name], order="C")
            if is_written:
                self._write_backs.append(lambda: np.copyto(array, dense))
        self._copies.append(dense)
        return _native.address_of(dense), name, array.shape, (), contents


def _packed(array: NDArray[Any]) -> NDArray[np.uint8]:
    nibbles = np.zeros(array.size + array.size % 2, np.uint8)
    nibbles[: array.size] = array.view(np.uint8).ravel() & 15
    return (nibbles[::2] | nibbles[1::2] << 4).astype(np.uint8)


def _unpacked(pairs: NDArray[np.uint8], shape: Sequence[int]) -> NDArray[np.uint8]:
    return np.stack([pairs & 15, pairs >> 4], axis=1).ravel()[: math.prod(shape)].reshape(shape)
