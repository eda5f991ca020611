"""PyTorch tensors as the tensors of a call. This is only imported once a call gets one."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import torch

from asctwin._arrays import TRACKED, UNWRITTEN, WRITTEN, Arrays

if TYPE_CHECKING:
    from asctwin._native import View

_FRACTAL_NZ = 29
_SAME = "bool int8 int16 int32 int64 uint8 uint16 uint32 uint64 float16 bfloat16 float32 float64 complex64 complex128"
_SPELLINGS = {name: name for name in (*_SAME.split(), "float8_e4m3fn", "float8_e5m2")} | {
    "float8_e8m0": "float8_e8m0fnu"
}
_DTYPES = {name: getattr(torch, spelling) for name, spelling in _SPELLINGS.items() if hasattr(torch, spelling)}
_NAMES = {dtype: name for name, dtype in _DTYPES.items()}


def type_name(tensor: torch.Tensor, label: str) -> str:
    if tensor.dtype not in _NAMES:
        raise TypeError(f"{label} must have a type that operators have, but is {tensor.dtype}")
    return _NAMES[tensor.dtype]


def dtype_named(name: str) -> torch.dtype:
    if name not in _DTYPES:
        raise TypeError(f"an output has the type {name}, which PyTorch cannot hold; pass NumPy arrays")
    return _DTYPES[name]


class Tensors(Arrays):
    """One call's tensors, which are all on one device."""

    def __init__(self, device: torch.device) -> None:
        super().__init__()
        self._device = device
        self._is_npu = device.type == "npu"
        self._written: list[torch.Tensor] = []
        self._resolved: list[torch.Tensor] = []
        if not self._is_npu and device.type != "cpu":
            raise ValueError(f"tensors must be on cpu or npu, but one is on {device}")

    def view(self, value: Any, label: str, is_written: bool) -> View:
        if not isinstance(value, torch.Tensor):
            raise TypeError(f"{label} must be a tensor, as other arguments are, but is {type(value).__name__}")
        if value.device != self._device:
            raise ValueError(f"{label} must be on {self._device}, as other arguments are, but is on {value.device}")
        return self._view_of(value, label, is_written)

    def values(self, numbers: Any, label: str) -> View:
        """They may be on the CPU whatever the device, as they are on a chip."""
        if isinstance(numbers, torch.Tensor):
            return super().values(numbers.tolist(), label)
        return super().values(numbers, label)

    def allocate(self, name: str, shape: Sequence[int]) -> tuple[Any, View]:
        tensor = torch.empty(shape, dtype=dtype_named(name), device=self._device)
        return tensor, (tensor.data_ptr(), name, shape, (), UNWRITTEN)

    def finish(self) -> None:
        for tensor in self._written:
            if not tensor.is_inference():
                torch.autograd.graph.increment_version(tensor)

    def _view_of(self, tensor: torch.Tensor, label: str, is_written: bool) -> View:
        if tensor.layout != torch.strided:
            raise ValueError(f"{label} must be dense, but its layout is {tensor.layout}")
        if self._is_npu and torch.ops.asctwin_npu.format_of(tensor) == _FRACTAL_NZ:
            if is_written:
                raise ValueError(f"{label} is written, so it must not be in FRACTAL_NZ; give formats= instead")
            tensor = tensor.clone()
            self._resolved.append(tensor)
        if tensor.is_neg() or tensor.is_conj():
            if is_written:
                raise ValueError(f"{label} is written, so it must not be a lazily negated or conjugated view")
            tensor = tensor.resolve_neg().resolve_conj()
            self._resolved.append(tensor)
        if is_written:
            if any(stride == 0 and length > 1 for stride, length in zip(tensor.stride(), tensor.shape)):
                raise ValueError(
                    f"{label} is written, but its elements share memory: its strides are {tensor.stride()}"
                )
            self._written.append(tensor)
        contents = TRACKED if self._is_npu else WRITTEN
        return tensor.data_ptr(), type_name(tensor, label), tensor.shape, tensor.stride(), contents
