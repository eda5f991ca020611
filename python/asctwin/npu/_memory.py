"""How much device memory tensors hold, in bytes."""

from __future__ import annotations

import torch

from asctwin.npu import _startup
from asctwin.npu._devices import Device, set_device


def empty_cache() -> None:
    if _startup.is_initialized():
        torch.accelerator.empty_cache()


def memory_allocated(device: Device = None) -> int:
    set_device(device)
    return int(torch.accelerator.memory_allocated())


def max_memory_allocated(device: Device = None) -> int:
    set_device(device)
    return int(torch.accelerator.max_memory_allocated())


def memory_stats(device: Device = None) -> dict[str, int]:
    set_device(device)
    return dict(torch.accelerator.memory_stats())


def reset_peak_memory_stats(device: Device = None) -> None:
    set_device(device)
    torch.accelerator.reset_peak_memory_stats()


def mem_get_info(device: Device = None) -> tuple[int, int]:
    """Free and total."""
    set_device(device)
    free, total = torch.accelerator.get_memory_info()
    return free, total
