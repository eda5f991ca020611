"""Says which reference to load, and why one cannot be."""

from __future__ import annotations

import enum
import shlex
import sys
from pathlib import Path
from typing import NamedTuple

from asctwin._errors import Error

_DISTRIBUTIONS = {"cv2": "opencv-python", "sklearn": "scikit-learn", "yaml": "pyyaml", "PIL": "pillow"}
# The packages that have these names on PyPI are other people's, or need a card.
_OF_THE_VENDOR = ("ttk", "atk", "tbe", "te", "npu_device", "npu_bridge")


class Kind(enum.Enum):
    GOLDEN = enum.auto()
    EXECUTOR = enum.auto()
    """A class of an ATK executor. `name` is the JSON file with its cases."""
    SCRIPT = enum.auto()
    """A function of a gen_data.py."""


class ReferenceName(NamedTuple):
    path: Path
    kind: Kind = Kind.GOLDEN
    name: str = ""

    def __str__(self) -> str:
        return f"{self.path}:{self.name}" if self.kind is Kind.SCRIPT else str(self.path)


class ReferenceFailed(Exception):
    """It raised for one case."""


class MissingImport(Error):
    pass


def missing_import(path: Path, error: ImportError) -> MissingImport:
    module = (error.name or "").partition(".")[0]
    command = shlex.join([sys.executable, "-m", "pip", "install", _DISTRIBUTIONS.get(module, module)])
    if module in _OF_THE_VENDOR:
        remedy = "; it comes with the vendor's test tools, so add their folder to PYTHONPATH"
    else:
        remedy = f"; install it with: {command}" * (isinstance(error, ModuleNotFoundError) and bool(module))
    return MissingImport(f"{path} needs {module or 'a module'}, which cannot be imported ({error}){remedy}")
