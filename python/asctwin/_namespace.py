"""Makes `torch.ops.asctwin` register the library's operators when it is first asked for one."""

import importlib
from typing import Any

import torch


class _Namespace(torch._ops._OpNamespace):  # type: ignore[misc]
    # Its operators take their module's name from this, and are pickled by it.
    __module__ = "torch._ops"

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("_"):
            importlib.import_module("asctwin.torch")
        return super().__getattr__(name)


def install() -> None:
    if "asctwin" not in vars(torch.ops):
        torch.ops.asctwin = _Namespace("asctwin")
