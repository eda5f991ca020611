"""Choosing and describing the one device."""

from __future__ import annotations

import ctypes
from types import SimpleNamespace
from typing import Union

import torch

from asctwin.npu import _startup

Device = Union[torch.device, str, int, None]
_CUBE_CORES, _VECTOR_CORES, _L2_BYTES = 102, 201, 302
_SOC_VERSIONS = {
    **{f"Ascend910B{name}": number for name, number in (("1", 220), ("2C", 222), ("2", 221), ("3", 223), ("4-1", 225))},
    "Ascend910B4": 224,
    **{f"Ascend910_93{name}": 250 + at for at, name in enumerate(("91", "92", "81", "82", "72", "62"))},
    "Ascend950": 260,
}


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
    return SimpleNamespace(
        name=get_device_name(),
        total_memory=torch.accelerator.get_memory_info()[1],
        cube_core_num=_attribute(_CUBE_CORES),
        vector_core_num=_attribute(_VECTOR_CORES),
        multi_processor_count=_attribute(_VECTOR_CORES),
        L2_cache_size=_attribute(_L2_BYTES),
    )


def get_device_limit(device: Device = None) -> dict[str, int]:
    set_device(device)
    return {"cube_core_num": _attribute(_CUBE_CORES), "vector_core_num": _attribute(_VECTOR_CORES)}


def get_soc_version() -> int:
    """torch_npu's number for the chip."""
    name = get_device_name()
    return next(number for prefix, number in _SOC_VERSIONS.items() if name.startswith(prefix))


def _attribute(number: int) -> int:
    value = ctypes.c_int64()
    _startup.call("aclrtGetDeviceInfo", 0, number, ctypes.byref(value))
    return value.value
