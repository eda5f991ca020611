"""asctwin builds, runs and checks Ascend C operators on the CPU.

y = asctwin.load("Selu")(x)
"""

import importlib
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from asctwin._errors import CheckError, Error, Finding, FindingWarning
    from asctwin._operator import Operator, load
    from asctwin._profile import profile

__all__ = ["CheckError", "Error", "Finding", "FindingWarning", "Operator", "load", "profile", "toolkit_home"]
_MODULES = {"Operator": "_operator", "load": "_operator", "profile": "_profile"}


def toolkit_home() -> Path:
    """The folder with asctwin's bin, include and lib64."""
    return Path(__file__).resolve().parent / "toolkit"


# The native module lies beside the libraries that it needs.
__path__.append(str(toolkit_home() / "lib64"))


def __getattr__(name: str) -> Any:
    """`import torch` imports this package, so nothing is loaded before it is used."""
    if name in ("torch", "npu"):
        return importlib.import_module(f"asctwin.{name}")
    if name not in __all__:
        raise AttributeError(f"module 'asctwin' has no attribute {name!r}")
    module = importlib.import_module(f"asctwin.{_MODULES.get(name, '_errors')}")
    globals()[name] = getattr(module, name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
