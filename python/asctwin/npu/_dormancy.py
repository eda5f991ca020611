"""Naming a device makes it PyTorch's accelerator. Until it is first used, PyTorch gets its earlier answers."""

from __future__ import annotations

import sys
from typing import Any, Callable

import torch

import asctwin.npu

_replaced: list[tuple[object, str, object]] = []


def _replace(owner: object, name: str, function: Callable[..., object]) -> None:
    _replaced.append((owner, name, getattr(owner, name)))
    setattr(owner, name, function)


def begin() -> None:
    """Must come before the device is named."""
    accelerator, accelerator_or_cpu = torch._C._accelerator_getAccelerator(), torch._C._get_accelerator()
    available_type, pin_memory = torch._utils._get_available_device_type, torch.Tensor.pin_memory
    activities = torch.autograd._supported_activities

    def available_type_but_npu() -> object:
        name = available_type()
        return None if name == "npu" and _replaced else name

    def initialize_and_pin(tensor: Any, *args: Any, **kwargs: Any) -> Any:
        asctwin.npu.initialize()
        return pin_memory(tensor, *args, **kwargs)

    _replace(torch._C, "_accelerator_getAccelerator", lambda: accelerator)
    _replace(torch._C, "_get_accelerator", lambda check=False: accelerator_or_cpu)
    # DataParallel would move a CPU model to the device.
    for module in (torch._utils, sys.modules["torch.nn.parallel.data_parallel"]):
        _replace(module, "_get_available_device_type", available_type_but_npu)
    # A profile that includes the device would load it.
    _replace(torch.autograd, "_supported_activities", lambda: activities() - {torch.profiler.ProfilerActivity.PrivateUse1})
    # Pinning is a use of the device, of which PyTorch does not tell it.
    _replace(torch.Tensor, "pin_memory", initialize_and_pin)


def end() -> None:
    while _replaced:
        setattr(*_replaced.pop())
    torch.get_device_module.cache_clear()
