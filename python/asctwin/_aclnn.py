"""Calls aclnn functions through ctypes, as a C program would."""

from __future__ import annotations

import ctypes
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

TYPES = {
    **{"float32": 0, "float16": 1, "int8": 2, "int32": 3, "uint8": 4, "int16": 6, "uint16": 7, "uint32": 8},
    **{"int64": 9, "uint64": 10, "float64": 11, "bool": 12, "complex64": 16, "complex128": 17, "bfloat16": 27},
    **{"float8_e5m2": 35, "float8_e4m3fn": 36, "float8_e8m0fnu": 37, "float4_e2m1fn": 40},
    **{"int4": 29, "hifloat8": 34, "float8_e8m0": 37, "float4_e2m1": 40, "float4_e1m2": 41},
}
FORMAT_ND = 2
Pointer = ctypes.c_void_p
Size = ctypes.c_uint64


class AclError(RuntimeError):
    def __init__(self, code: int, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return f"{self.message} (error {self.code})"


@dataclass
class Tensor:
    """A view of device memory. Strides and the offset count elements."""

    address: int
    type: str
    shape: Sequence[int]
    strides: Sequence[int] | None = None
    offset: int = 0


@dataclass
class Ints:
    """An aclIntArray."""

    values: Sequence[int]


@dataclass
class Bools:
    """An aclBoolArray."""

    values: Sequence[bool]


def _int64s(values: Sequence[int] | None) -> Any:
    return None if values is None else (ctypes.c_int64 * len(values))(*values)


class Acl:
    """The arguments of a call are Tensors, lists of them, Ints, NumPy scalars for aclScalars, None, or plain values."""

    def __init__(self, toolkit: Path, package: Path | None = None) -> None:
        self.library = ctypes.CDLL(str(toolkit / "lib64/libopapi.so"))
        self.functions = ctypes.CDLL(str(package / "op_api/lib/libcust_opapi.so")) if package else self.library
        self.library.aclGetRecentErrMsg.restype = ctypes.c_char_p
        self.require(self.library.aclrtSetDevice(0))

    def require(self, code: int) -> None:
        if code != 0:
            raise AclError(code, (self.library.aclGetRecentErrMsg() or b"").decode(errors="replace"))

    @contextmanager
    def memory(self, size: int) -> Iterator[int]:
        address = Pointer()
        self.require(self.library.aclrtMalloc(ctypes.byref(address), Size(max(size, 1)), 0))
        try:
            yield address.value or 0
        finally:
            self.library.aclrtFree(address)

    def copy(self, destination: int, source: int, size: int) -> None:
        self.require(self.library.aclrtMemcpy(Pointer(destination), Size(size), Pointer(source), Size(size), 4))

    @contextmanager
    def tensor(self, values: NDArray[Any]) -> Iterator[Tensor]:
        dense = np.ascontiguousarray(values)
        with self.memory(dense.nbytes) as address:
            self.copy(address, dense.ctypes.data, dense.nbytes)
            yield Tensor(address, values.dtype.name, values.shape)

    def call(self, name: str, *arguments: object) -> None:
        """Both phases, and a synchronise."""
        size, executor = Size(), Pointer()
        # Each thread needs a context, and autograd has threads of its own.
        if self.library.aclrtGetCurrentContext(ctypes.byref(Pointer())) != 0:
            self.require(self.library.aclrtSetDevice(0))
        with ExitStack() as stack:
            converted = [self._convert(argument, stack) for argument in arguments]
            first_phase = getattr(self.functions, f"{name}GetWorkspaceSize")
            self.require(first_phase(*converted, ctypes.byref(size), ctypes.byref(executor)))
            workspace = stack.enter_context(self.memory(size.value)) if size.value else None
            self.library.asctwinCurrentStream.restype = Pointer
            stream = Pointer(self.library.asctwinCurrentStream())
            self.require(getattr(self.functions, name)(Pointer(workspace), size, executor, stream))
            self.require(self.library.aclrtSynchronizeStream(stream))

    def _create(self, kind: str, stack: ExitStack, *arguments: object) -> Pointer:
        create = getattr(self.library, f"aclCreate{kind}")
        create.restype = Pointer
        handle = Pointer(create(*arguments))
        self.require(0 if handle.value else self.library.aclrtGetLastError(0))
        stack.callback(getattr(self.library, f"aclDestroy{kind}"), handle)
        return handle

    def _convert(self, value: object, stack: ExitStack) -> Any:
        if isinstance(value, Tensor):
            shape = (_int64s(value.shape), Size(len(value.shape)))
            view = (TYPES[value.type], _int64s(value.strides), ctypes.c_int64(value.offset), FORMAT_ND)
            return self._create("Tensor", stack, *shape, *view, *shape, Pointer(value.address))
        if isinstance(value, list):
            # Destroying a list destroys its members, so they go on a stack that is never closed.
            members = (Pointer * len(value))(*(self._convert(member, ExitStack()) for member in value))
            return self._create("TensorList", stack, members, Size(len(value)))
        if isinstance(value, Ints):
            return self._create("IntArray", stack, _int64s(value.values), Size(len(value.values)))
        if isinstance(value, Bools):
            return self._create("BoolArray", stack, bytes(value.values), Size(len(value.values)))
        if isinstance(value, np.generic):
            return self._create("Scalar", stack, np.asarray(value).tobytes(), TYPES[value.dtype.name])
        if isinstance(value, float):
            return ctypes.c_double(value)
        if isinstance(value, int):
            return ctypes.c_int64(value)
        return value.encode() if isinstance(value, str) else value
