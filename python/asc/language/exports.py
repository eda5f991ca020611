"""Gathers a package's public names from its modules, so that no list of them is kept by hand."""

from __future__ import annotations

import importlib
import pkgutil
from typing import Any

from asc.language.core.enums import Enumeration


def _is_public(name: str, value: object) -> bool:
    """What has a page in the manual is, and so are the enumerations."""
    if name.startswith("_") or not callable(value):
        return False
    return "Ascend C:" in (value.__doc__ or "") or (isinstance(value, type) and Enumeration in value.__mro__[1:])


def gather(package_name: str, **others: str) -> dict[str, Any]:
    """Also takes the things that `others` names, for each module."""
    package = importlib.import_module(package_name)
    found: dict[str, Any] = {}
    for module in pkgutil.iter_modules(package.__path__):
        members = vars(importlib.import_module(f"{package_name}.{module.name}"))
        named = others.get(module.name, "").split()
        found |= {name: value for name, value in members.items() if name in named or _is_public(name, value)}
    vars(package).update(found)
    return found
