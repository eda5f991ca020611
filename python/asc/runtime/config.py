"""Which chip kernels are compiled for."""

from __future__ import annotations

import enum

from asctwin import _native


class Backend(enum.Enum):
    """Both are the twin."""

    Model = "Model"
    NPU = "NPU"


class Platform(enum.Enum):
    Ascend910B1 = "Ascend910B1"
    Ascend910B2 = "Ascend910B2"
    Ascend910B2C = "Ascend910B2C"
    Ascend910B3 = "Ascend910B3"
    Ascend910B4 = "Ascend910B4"
    Ascend910B4_1 = "Ascend910B4-1"
    Ascend910_9362 = "Ascend910_9362"
    Ascend910_9372 = "Ascend910_9372"
    Ascend910_9381 = "Ascend910_9381"
    Ascend910_9382 = "Ascend910_9382"
    Ascend910_9391 = "Ascend910_9391"
    Ascend910_9392 = "Ascend910_9392"


class KernelType(enum.Enum):
    AIV_ONLY = 0
    AIC_ONLY = 1
    MIX_AIV_HARD_SYNC = 2
    MIX_AIC_HARD_SYNC = 3
    MIX_AIV_1_0 = 4
    MIX_AIC_1_0 = 5
    MIX_AIC_1_1 = 6
    MIX_AIC_1_2 = 7


class _Chosen:
    backend = Backend.Model
    soc = ""


chosen = _Chosen()


def set_platform(
    backend: Backend | str, soc_version: Platform | str | None = None, device_id: int | None = None, check: bool = True
) -> None:
    """Chooses the chip for the kernels that are launched from now on.

    Parameters:
        backend: "Model" or "NPU", which are the same here.
        soc_version: A Platform, or any chip's name that `--soc` takes. The default is ASCTWIN_SOC, or Ascend910B1.
        device_id: 0.
        check: Accepted, and not used.
    """
    if not isinstance(backend, Backend) and backend not in Backend.__members__:
        raise ValueError(f"backend must be 'Model' or 'NPU', but is {backend!r}")
    check_device(device_id)
    set_chip(soc_version)
    chosen.backend = Backend(backend)


def check_device(device_id: int | None) -> None:
    if device_id not in (None, 0):
        raise ValueError(f"device_id must be 0, as asctwin has one device, but is {device_id!r}")


def set_chip(soc_version: Platform | str | None) -> None:
    name = soc_version.value if isinstance(soc_version, Platform) else soc_version or ""
    if not isinstance(name, str):
        raise TypeError(f"soc_version must be a Platform or a name, but is {soc_version!r}")
    try:
        chosen.soc = _native.describe_chip(name)[0]
    except RuntimeError as error:
        raise ValueError(str(error)) from None


def chip() -> str:
    if not chosen.soc:
        set_chip(None)
    return chosen.soc
