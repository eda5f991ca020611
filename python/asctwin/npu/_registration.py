"""Gives PyTorch the name `npu`, and `torch.npu`. This runs in every `import torch`, so it loads nothing native."""

from __future__ import annotations

import os
import sys
from importlib.metadata import entry_points

import torch

from asctwin import _namespace
from asctwin.npu import _dormancy, _startup, _vendor_package

OLDEST_PYTORCH = (2, 10)
# A build for CUDA or ROCm is common on machines without a GPU. Asking the driver would be slow, and would spoil fork.
GPU_DRIVER_FILES = ("/dev/nvidiactl", "/dev/kfd", "/dev/dxg")

_registered = False


def _obstacle() -> str | None:
    if tuple(int(part) for part in torch.__version__.split(".")[:2]) < OLDEST_PYTORCH:
        return f"it needs PyTorch {'.'.join(map(str, OLDEST_PYTORCH))} or later, but this is {torch.__version__}"
    if (real := _vendor_package.find()) is not None:
        return f"the real torch_npu is installed, as {real.origin}"
    if (name := torch._C._get_privateuse1_backend_name()) != "privateuseone":
        return f"PyTorch has room for one added device, and another backend has taken it as '{name}'"
    return None


def _has_other_backend() -> bool:
    return any(not entry.value.startswith("asctwin.") for entry in entry_points(group="torch.backends"))


def _has_other_accelerator() -> bool:
    accelerator = torch._C._accelerator_getAccelerator()
    return accelerator is not None and (accelerator.type != "cuda" or any(map(os.path.exists, GPU_DRIVER_FILES)))


def register_if_harmless() -> None:
    """A named PrivateUse1 device outranks every other accelerator, and cannot be taken back."""
    if not (_registered or _obstacle() or _has_other_accelerator() or _has_other_backend()):
        register()


def register() -> None:
    global _registered
    if _registered:
        return
    if obstacle := _obstacle():
        raise RuntimeError(f"asctwin's npu device is not available: {obstacle}")
    from asctwin.npu import device_module

    if not _has_other_accelerator():
        _dormancy.begin(wake=_startup.initialize)
    torch.utils.rename_privateuse1_backend("npu")
    torch._register_device_module("npu", device_module)
    torch.utils.generate_methods_for_privateuse1_backend(for_storage=True)
    for name in device_module.SUBMODULES:
        sys.modules[f"torch.npu.{name}"] = getattr(device_module, name)
    _namespace.install("npu")
    _registered = True
