"""The host's arguments of one launch, as the kernel gets them."""

from __future__ import annotations

import functools
import struct
import sys
from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from asctwin import _native
from asctwin._arrays import TRACKED, WRITTEN

from asc.codegen.constants import fingerprint
from asc.codegen.source import Source
from asc.ir.nodes import Literal
from asc.language.core import dtype as dtypes
from asc.language.core.constexpr import ConstExpr
from asc.language.core.dtype import DataType
from asc.language.core.scalar import GlobalAddress, Scalar
from asc.language.core.struct import Struct, numpy_type
from asc.language.core.value import blank, describe

if TYPE_CHECKING:
    from asctwin._native import Buffer

_SCALARS = {numpy_type(dtype): dtype for dtype in dtypes.BY_NAME.values() if not dtype.is_void()}
_ELEMENTS = _SCALARS | {np.dtype(bool): dtypes.bool_}
_BOOL, _INT, _FLOAT = (dtypes.int1, "=?7x", ""), (dtypes.int32, "=i4x", "int64"), (dtypes.float32, "=f4x", "float64")
_POINTER = bytes(8)


class MockTensor(NamedTuple):
    """A null pointer of a type, for compiling a kernel without data."""

    dtype: DataType


class Arguments:
    """Each run-time argument starts at a multiple of 8 bytes."""

    def __init__(self, source: Source, values: dict[str, Any]) -> None:
        self.data = bytearray()
        self.buffers: list[Buffer] = []
        self._source = source
        self._constants: dict[str, Any] = {}
        self._copies: list[tuple[Callable[[], bytes], bytes, Callable[[], object]]] = []
        self.types = tuple([self._add(name, value) for name, value in values.items()])
        """The same for two launches that can share a compiled kernel."""

    def for_compiling(self) -> dict[str, Any]:
        values = {}
        for name, (kind, dtype) in zip(self._source.parameters, self.types):
            own = {"dtype": dtype} if dtype else {}
            values[name] = self._constants[name] if kind is None else blank(kind, expression=Literal(""), **own)
        return values

    def finish(self) -> None:
        """A strided view only gets its copy back if that was written, since an input may be a broadcast."""
        for read, before, write_back in self._copies:
            if read() != before:
                write_back()

    def _add(self, name: str, value: Any) -> tuple[Any, Hashable]:
        if name in self._source.constants or value is None or isinstance(value, ConstExpr):
            self._constants[name] = self._source.constant(name, value)
            return None, fingerprint(self._constants[name])
        if isinstance(value, np.ndarray):
            return GlobalAddress, self._add_array(name, value)
        if isinstance(value, (int, float, np.generic)):
            return Scalar, self._add_number(name, value)
        if (torch := sys.modules.get("torch")) is not None and isinstance(value, torch.Tensor):
            return GlobalAddress, self._add_tensor(name, value, torch)
        if isinstance(value, Struct):
            self.data += value.pack() + bytes(-len(value.pack()) % 8)
            return type(value), None
        if isinstance(value, MockTensor):
            self.data += _POINTER
            return GlobalAddress, value.dtype
        raise TypeError(
            f"{self._source.name}: {name} must be an array, a tensor, a number or a Struct, but is {describe(value)}; "
            "a parameter marked asc.ConstExpr takes anything"
        )

    def _add_number(self, name: str, value: Any) -> DataType:
        if isinstance(value, np.generic):
            self.data += np.asarray(value).tobytes().ljust(8, b"\0")
            return self._known(name, _SCALARS.get(value.dtype), value.dtype)
        dtype, layout, wide = _BOOL if isinstance(value, bool) else _FLOAT if isinstance(value, float) else _INT
        try:
            self.data += struct.pack(layout, value)
        except (struct.error, OverflowError):
            message = f"{self._source.name}: {name} must fit in {dtype}, but is {describe(value)}; pass a numpy.{wide}"
            raise OverflowError(message) from None
        return dtype

    def _add_array(self, name: str, array: Any) -> DataType:
        native = array.dtype if array.dtype.isnative else array.dtype.newbyteorder("=")
        dtype = self._known(name, _ELEMENTS.get(native), array.dtype)
        flags, dense = array.flags, array
        if not (flags.c_contiguous and flags.aligned and array.dtype.isnative):
            dense = np.array(array, native, order="C")
            self._copies.append((dense.tobytes, dense.tobytes(), lambda: np.copyto(array, dense)))
        self._point_at(_native.address_of(dense), dense.nbytes, flags.writeable, WRITTEN)
        return dtype

    def _add_tensor(self, name: str, tensor: Any, torch: Any) -> DataType:
        dtype = self._known(name, _torch_types(torch).get(tensor.dtype), tensor.dtype)
        if tensor.layout is not torch.strided or not (tensor.is_cpu or tensor.device.type == "npu"):
            given = f"{tensor.layout} on {tensor.device}"
            raise ValueError(f"{self._source.name}: {name} must be dense and on cpu or npu, but is {given}")
        dense = tensor
        if not tensor.is_contiguous() or tensor.is_neg():
            dense = tensor.detach().resolve_neg().contiguous()

            def read() -> bytes:
                return bytes(dense.cpu().reshape(-1).view(torch.uint8).numpy())

            self._copies.append((read, read(), lambda: tensor.detach().copy_(dense)))
        self._point_at(dense.data_ptr(), dense.nbytes, True, WRITTEN if tensor.is_cpu else TRACKED)
        return dtype

    def _point_at(self, address: int, size: int, is_writable: bool, contents: int) -> None:
        self.buffers.append((len(self.data), address, size, is_writable, contents))
        self.data += _POINTER

    def _known(self, name: str, dtype: DataType | None, given: object) -> DataType:
        if dtype is None:
            raise TypeError(f"{self._source.name}: {name} must have a type that kernels have, but is {given}")
        return dtype


@functools.cache
def _torch_types(torch: Any) -> dict[Any, DataType]:
    return {getattr(torch, numpy.name): dtype for numpy, dtype in _ELEMENTS.items() if hasattr(torch, numpy.name)}
