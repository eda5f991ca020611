"""Calls the native aclnn operators on PyTorch tensors, by the prototypes in their list."""

import ctypes
import functools
import re
from pathlib import Path

import asctwin
import numpy as np
import pytest
import torch
from asctwin import _native
from asctwin._aclnn import TYPES, Acl, AclError, Bools, Ints, Tensor

LIST = Path(__file__).resolve().parents[2] / "src/hostops/operators.txt"
GROUPS = {
    "floats": "float16 bfloat16 float32",
    "integers": "int8 int16 int32 int64 uint8",
    "unsigned": "uint16 uint32 uint64",
}
ROWS = {row[0]: row for row in (line.split(" | ") for line in LIST.read_text().splitlines() if line[:1].isalpha())}
INVALID, NULL = 161002, 161001


@functools.cache
def acl():
    return Acl(asctwin.toolkit_home())


def types_of(name):
    """Those that the operator's row lists."""
    return [getattr(torch, one) for word in ROWS[name][2].split() for one in GROUPS.get(word, word).split()]


def sample(shape, dtype=torch.float32, low=-4, high=4, seed=0):
    generator = torch.Generator().manual_seed(seed)
    values = torch.rand(shape, generator=generator, dtype=torch.float64) * (high - low) + low
    if dtype is torch.bool:
        return values > (low + high) / 2
    return values.to(dtype) if dtype.is_floating_point or dtype.is_signed else values.abs().to(dtype)


def strided(tensor):
    """The same values in a view with an offset, gaps, and its axes in reverse order."""
    axes = tuple(reversed(range(tensor.dim())))
    whole = torch.zeros([2 * tensor.shape[axis] + 1 for axis in axes], dtype=tensor.dtype)
    return whole[(slice(1, None, 2),) * tensor.dim()].permute(axes).copy_(tensor)


def junk_like(tensor):
    """For an output."""
    junk = torch.empty(tensor.shape, dtype=tensor.dtype)
    junk.untyped_storage().fill_(1 if tensor.dtype is torch.bool else 0x5A)
    return junk


def _bytes_of(storage):
    return torch.empty(0, dtype=torch.uint8).set_(storage).numpy()


def _name_of(dtype):
    return str(dtype).removeprefix("torch.")


class _Call:
    def __init__(self):
        self.memories = {}

    def tensor(self, tensor, is_written):
        storage = tensor.untyped_storage()
        if storage.data_ptr() not in self.memories:
            on_device = _native.device_bytes(storage.nbytes())
            on_device[:] = _bytes_of(storage)
            self.memories[storage.data_ptr()] = _bytes_of(storage), on_device, np.zeros(storage.nbytes(), bool)
        _, on_device, may_change = self.memories[storage.data_ptr()]
        if is_written and tensor.numel():
            size = tensor.element_size()
            steps = [stride * size for stride in tensor.stride()]
            first = may_change[tensor.storage_offset() * size :]
            np.lib.stride_tricks.as_strided(first, (*tensor.shape, size), (*steps, 1))[...] = True
        address = on_device.ctypes.data
        return Tensor(address, _name_of(tensor.dtype), tensor.shape, tensor.stride(), tensor.storage_offset())

    def argument(self, parameter, value):
        kind = re.sub(r"const |\*| \w+[!?]*$", "", parameter)
        if value is None:
            return None
        if kind == "aclTensor":
            return self.tensor(value.detach(), "!" in parameter)
        if kind == "aclTensorList":
            return [self.tensor(one.detach(), "!" in parameter) for one in value]
        if kind == "aclDataType":
            return TYPES[_name_of(value)]
        convert = {"aclScalar": lambda number: np.asarray(number)[()], "aclIntArray": Ints, "aclBoolArray": Bools}
        return (convert | {"float": ctypes.c_float, "double": float, "char": str}).get(kind, int)(value)

    def copy_back(self):
        for on_host, on_device, may_change in self.memories.values():
            assert (may_change | (on_host == on_device)).all(), "it wrote outside its outputs"
            on_host[:] = on_device


def call(name, *values):
    """All the memory behind the tensors goes to the device and back, so views keep their strides and overlaps."""
    staged = _Call()
    acl().call(
        f"aclnn{name}", *(staged.argument(*pair) for pair in zip(ROWS[name][3].split(", "), values, strict=True))
    )
    staged.copy_back()


def refused(reason, name, *values, code=INVALID):
    with pytest.raises(AclError, match=re.escape(reason)) as caught:
        call(name, *values)
    assert caught.value.code == code
