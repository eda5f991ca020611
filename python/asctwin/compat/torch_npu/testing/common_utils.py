"""Random inputs on both devices, and a way to skip other chips."""

from __future__ import annotations

import functools
import unittest
from collections.abc import Sequence
from typing import Any, Callable

import numpy as np
import torch
from asctwin.npu.operators import formats


def get_npu_device() -> str:
    return "npu:0"


def _on_both(values: torch.Tensor, npu_format: int, device: str | None) -> tuple[torch.Tensor, torch.Tensor]:
    on_npu = values.to(device or get_npu_device())
    return values, on_npu if npu_format == -1 else formats.npu_format_cast(on_npu, npu_format)


def create_common_tensor(
    item: Sequence[Any], minValue: float, maxValue: float, device: str | None = None
) -> tuple[torch.Tensor, torch.Tensor]:
    """`item` is a NumPy type, a format or -1, and a shape."""
    dtype, npu_format, shape = item
    return _on_both(torch.from_numpy(np.random.uniform(minValue, maxValue, shape).astype(dtype)), npu_format, device)


def create_dtype_tensor(
    shape: Sequence[int],
    dtype: torch.dtype,
    npu_format: int = -1,
    min_value: float = -5,
    max_value: float = 5,
    no_zero: bool = False,
    device: str | None = None,
) -> tuple[torch.Tensor, torch.Tensor]:
    values = torch.empty(tuple(shape)).uniform_(min_value, max_value)
    values = (values > (min_value + max_value) / 2) if dtype == torch.bool else values.to(dtype)
    return _on_both(values.masked_fill(values == 0, 1) if no_zero else values, npu_format, device)


class SupportedDevices:
    """Skips the test unless the first ten letters of the chip's name are among these, such as "Ascend910B"."""

    def __init__(self, supported_devices: Sequence[str]) -> None:
        self.supported_devices = supported_devices

    def __call__(self, test: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(test)
        def guarded(*args: Any, **kwargs: Any) -> Any:
            if not torch.npu.get_device_name().startswith(tuple(self.supported_devices)):
                raise unittest.SkipTest(f"this is only for {', '.join(self.supported_devices)}")
            return test(*args, **kwargs)

        return guarded
