"""Stands in for torchair, which comes with torch_npu. Eager tests import it too, so only compiling is refused."""

from __future__ import annotations

import logging
import sys
from importlib.util import find_spec
from typing import Any, Callable, NoReturn

logger = logging.getLogger("torchair")


class CompilerConfig:
    """Takes any setting, also within a group of settings."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return vars(self).setdefault(name, CompilerConfig())


def get_npu_backend(**options: Any) -> Callable[..., NoReturn]:
    def refuse(*graph: Any, **settings: Any) -> NoReturn:
        raise NotImplementedError(
            "torchair's back end is not supported yet; use torch.compile's own, or torch.npu.graph"
        )

    return refuse


def __getattr__(name: str) -> Any:
    raise AttributeError(f"asctwin's stand-in for torchair does not implement torchair.{name}")


if find_spec("torchair") is None:
    for _part in ("", ".configs", ".configs.compiler_config", ".core", ".core.utils"):
        sys.modules[f"torchair{_part}"] = sys.modules[__name__]
