"""Choosing and describing the one device."""

from __future__ import annotations

import ctypes
from types import SimpleNamespace
from typing import Union

import torch

from asctwin.npu import _startup

Device = Union[torch.device, str, int, None]


def require_device(device: Device) -> None:
    """None and negative indices stand for the current device."""
    if device is None or isinstance(device, int):
        index = device
    elif torch.device(device).type == "npu":
        index = torch.device(device).index
    else:
        raise ValueError(f"expected an npu device, but got {device}")
    if index is not None and index > 0:
        raise RuntimeError(f"asctwin has one device, npu:0, but got npu:{index}")


def is_available() -> bool:
    return True


def device_count() -> int:
    return 1


def current_device() -> int:
    return 0


def set_device(device: Device) -> None:
    """Also gives the calling thread an aclrt context."""
    require_device(device)
    _startup.initialize()
    torch.accelerator.set_device_index(0)


def synchronize(device: Device = None) -> None:
    """Raises RuntimeError if a kernel has faulted since the last call."""
    set_device(device)
    torch.accelerator.synchronize()


class device:
    def __init__(self, device: Device) -> None:
        require_device(device)
        self.idx = 0

    def __enter__(self) -> None:
        set_device(self.idx)

    def __exit__(self, *exception: object) -> None:
        """The previous device is the same one."""


def get_device_name(device: Device = None) -> str:
    require_device(device)
    runtime = _startup.runtime()
    runtime.aclrtGetSocName.restype = runtime.aclGetRecentErrMsg.restype = ctypes.c_char_p
    name: bytes | None = runtime.aclrtGetSocName()
    if name is None:
        raise RuntimeError(runtime.aclGetRecentErrMsg().decode(errors="replace"))
    return name.decode()


def get_device_properties(device: Device = None) -> SimpleNamespace:
    set_device(device)
    return SimpleNamespace(name=get_device_name(), total_memory=torch.accelerator.get_memory_info()[1])
