"""Naming a device makes it PyTorch's accelerator. Until it is first used, PyTorch gets its earlier answers."""

from __future__ import annotations

import sys
from typing import Any, Callable, NoReturn

import torch

_is_dormant = True


def _replace(owner: object, name: str, substitute: Callable[..., object]) -> None:
    """The wrapper stays after the device wakes, since others, dynamo for one, keep what they have looked up."""
    original = getattr(owner, name)

    def choose(*args: Any, **kwargs: Any) -> Any:
        return (substitute if _is_dormant else original)(*args, **kwargs)

    choose.__name__, choose.__doc__ = name, original.__doc__
    setattr(owner, name, choose)


def _refuse(*args: object) -> NoReturn:
    raise RuntimeError("Cannot access accelerator device when none is available.")


def begin(wake: Callable[[], None]) -> None:
    """Must come before the device is named, and only where no other accelerator is present."""
    accelerator, accelerator_or_cpu = torch._C._accelerator_getAccelerator(), torch._C._get_accelerator()
    activities = torch.autograd._supported_activities

    answers: dict[str, Callable[..., object]] = {
        name: _refuse for name in vars(torch._C) if name.startswith("_accelerator_") and "Settings" not in name
    }
    answers["_accelerator_getAccelerator"] = lambda: accelerator
    answers["_get_accelerator"] = lambda check=False: accelerator_or_cpu
    if accelerator is not None:
        answers["_accelerator_isAllocatorInitialized"] = lambda: False
    for name, answer in answers.items():
        _replace(torch._C, name, answer)
    # DataParallel would move a CPU model to the device.
    for module in (torch._utils, sys.modules["torch.nn.parallel.data_parallel"]):
        _replace(module, "_get_available_device_type", lambda: None)
    # A profile that includes the device would load it.
    _replace(
        torch.autograd, "_supported_activities", lambda: activities() - {torch.profiler.ProfilerActivity.PrivateUse1}
    )
    _wake_on_unannounced_uses(wake)


def _wake_on_unannounced_uses(wake: Callable[[], None]) -> None:
    """PyTorch calls `torch.npu._lazy_init` for neither pinning nor tracing, though both need the device."""

    def pin_memory(tensor: Any, *args: Any, **kwargs: Any) -> Any:
        wake()
        return tensor.pin_memory(*args, **kwargs)

    _replace(torch.Tensor, "pin_memory", pin_memory)
    # Each new fake tensor asks this about its device. Not every PyTorch has it.
    fake_tensor = sys.modules.get("torch._subclasses.fake_tensor")
    if is_indexed := getattr(fake_tensor, "_is_indexed_device_type", None):

        def is_indexed_after_waking(device_type: str) -> object:
            if device_type == "npu":
                wake()
            return is_indexed(device_type)

        _replace(fake_tensor, "_is_indexed_device_type", is_indexed_after_waking)


def end() -> None:
    global _is_dormant
    _is_dormant = False
    torch.get_device_module.cache_clear()
