"""Stands in for the vendor's torch_npu, whose import scripts use to get the `npu` device."""

import sys
from importlib.machinery import PathFinder
from importlib.util import module_from_spec
from typing import Any

import torch
from asctwin.npu import _registration


def __getattr__(name: str) -> Any:
    raise AttributeError(f"asctwin's stand-in for torch_npu does not implement torch_npu.{name}")


def _give_way_to(folder: str) -> None:
    spec = PathFinder.find_spec(__name__, [folder])
    assert spec is not None and spec.loader is not None
    sys.modules[__name__] = module_from_spec(spec)
    spec.loader.exec_module(sys.modules[__name__])


if (_real := _registration.find_real_torch_npu()) is not None:
    _give_way_to(_real)
else:
    try:
        _registration.register()
    except RuntimeError as error:
        raise ImportError(str(error), name=__name__) from None
    npu = sys.modules[f"{__name__}.npu"] = torch.npu
    sys.modules.update({f"{__name__}.npu.{name}": getattr(npu, name) for name in npu.SUBMODULES})
