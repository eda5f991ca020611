"""Looks for the vendor's torch_npu, without importing it or PyTorch."""

from __future__ import annotations

import os
import sys
from importlib.machinery import ModuleSpec, PathFinder


def find() -> ModuleSpec | None:
    stand_ins = os.path.join("asctwin", "compat")
    spec = PathFinder.find_spec(
        "torch_npu", [path for path in sys.path if not os.path.normpath(path).endswith(stand_ins)]
    )
    # A bare folder of that name is no installation.
    return spec if spec is not None and spec.origin is not None else None
