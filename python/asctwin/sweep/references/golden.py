"""Loads a reference by the conventions of the vendor's `golden.py` files."""

from __future__ import annotations

import inspect
from pathlib import Path
from types import ModuleType
from typing import Any

from asctwin._errors import Error
from asctwin.sweep.cases.files import checked_tolerances
from asctwin.sweep.cases.model import Signature
from asctwin.sweep.references import ttk_utilities
from asctwin.sweep.references.reference import Reference, load_module, plain


def load(path: Path, signature: Signature) -> Reference:
    ttk_utilities.install()
    module, operator = load_module(path), signature.name
    spec = _resolved(module, _entry(getattr(module, "__spec__", None), operator))
    by_name = [value for name, value in vars(module).items() if plain(name) in (f"{plain(operator)}golden", "golden")]
    function = _registered(module, "__golden__", operator) or _member(spec, "golden") or (by_name or [None])[0]
    if not callable(function):
        raise Error(f"{path} has no reference for {operator}: name one in __golden__ or __spec__, or call it `golden`")
    inputs = _registered(module, "__input__", operator) or _member(spec, "input", "customize_inputs")
    if inputs is None and (beside := path.with_name("input.py")).is_file():
        inputs = _registered(load_module(beside), "__input__", operator)
    try:
        tolerances = checked_tolerances(getattr(module, "__tolerances__", {}), signature.result_names)
    except ValueError as error:
        raise Error(f"{path}: __tolerances__: {error}") from None
    standards = getattr(spec, "tolerance", None)
    quantised = [
        name
        for name, standard in (standards.items() if isinstance(standards, dict) else [])
        if isinstance(standard, dict) and standard.get("standard") == "quant"
    ]
    return Reference(path, function, [one.name for one in signature.inputs], inputs, tolerances, quantised)


def _entry(table: Any, operator: str) -> Any:
    """What a table has for the operator's kernel. One entry is taken whatever its name."""
    entries = {name: value for name, value in table.items() if not name.startswith("aclnn")} if table else {}
    named = [value for name, value in entries.items() if plain(name) == plain(operator)]
    return (named or (list(entries.values()) if len(entries) == 1 else []) or [None])[0]


def _resolved(module: ModuleType, value: Any) -> Any:
    if isinstance(value, str) and not hasattr(module, value):
        raise Error(f"{module.__file__} names {value}, but does not define it")
    return getattr(module, value) if isinstance(value, str) else value


def _registered(module: ModuleType, table: str, operator: str) -> Any:
    return _resolved(module, _entry(getattr(module, table, {}).get("kernel"), operator))


def _member(spec: Any, *names: str) -> Any:
    """A function of the class, be it static, a method, or neither."""
    name = next((name for name in names if hasattr(spec, name)), None)
    if name is None:
        return None
    member = inspect.getattr_static(spec, name)
    is_method = inspect.isfunction(member) and member.__code__.co_varnames[:1] == ("self",)
    return getattr(spec() if is_method and inspect.isclass(spec) else spec, name)
