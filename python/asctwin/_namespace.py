"""Makes `torch.ops.asctwin` and `torch.ops.npu` register their operators when they are first asked for one."""

import importlib
from typing import Any

import torch

_MODULES = {"asctwin": "asctwin.torch", "npu": "asctwin.npu.operators"}


class _Namespace(torch._ops._OpNamespace):  # type: ignore[misc]
    # Its operators take their module's name from this, and are pickled by it.
    __module__ = "torch._ops"

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("__"):
            importlib.import_module(_MODULES[self.name])
        return super().__getattr__(name)


def install(name: str) -> None:
    if name not in vars(torch.ops):
        setattr(torch.ops, name, _Namespace(name))
