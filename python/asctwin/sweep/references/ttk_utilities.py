"""Stands in for `ttk.utilities`, from which some `golden.py` files take their types and conversions."""

from __future__ import annotations

import importlib.util
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from asctwin._arrays import DTYPES

_OF_EN_DTYPES = ("hifloat8", "float4_e1m2")


def numpy_to_torch_tensor(array: NDArray[Any]) -> Any:
    import torch

    if array.dtype.name == "bfloat16" or array.dtype.name.startswith("float8"):
        return torch.from_numpy(array.astype(np.float32)).to(getattr(torch, array.dtype.name))
    return torch.from_numpy(array.copy())


def torch_to_numpy_tensor(tensor: Any) -> Any:
    name = str(tensor.dtype).removeprefix("torch.")
    if name == "bfloat16" or name.startswith("float8"):
        return tensor.detach().float().numpy().astype(name)
    return tensor.detach().numpy()


def __getattr__(name: str) -> Callable[[], Any]:
    """Such as `numpy_bfloat16`, which gives that type."""
    type_name = name.removeprefix("numpy_")
    if type_name == name or type_name not in DTYPES:
        raise AttributeError(name)
    if type_name in _OF_EN_DTYPES:
        return lambda: getattr(importlib.import_module("en_dtypes"), type_name)
    return lambda: DTYPES[type_name].type


def install() -> None:
    """The vendor's own package is preferred, where the user has it."""
    if "ttk" not in sys.modules and importlib.util.find_spec("ttk") is None:
        own = sys.modules[__name__]
        sys.modules.update({"ttk": ModuleType("ttk"), "ttk.utilities": own, "ttk.utilities.dtypes": own})
