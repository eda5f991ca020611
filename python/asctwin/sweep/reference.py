"""An operator's reference in Python, by the conventions of the vendor's `golden.py` files."""

from __future__ import annotations

import inspect
import re
import sys
import traceback
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from asctwin._arrays import DTYPES
from asctwin._errors import Error


class ReferenceFailed(Exception):
    """It raised for one case."""


def _plain(name: str) -> str:
    return re.sub("[^a-z0-9]", "", name.lower())


def _missing_import(path: Path, error: ImportError) -> Error:
    return Error(
        f"{path} needs {error.name or 'a module'}, which cannot be imported ({error}); install it for {sys.executable}"
    )


def _explained(path: Path, error: BaseException) -> str:
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
    return f"{path}{f':{lines[-1]}' if lines else ''}: {type(error).__name__}: {error}"


def _load(path: Path) -> ModuleType:
    module = ModuleType(f"reference_{path.stem}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    sys.path.insert(0, str(path.parent))
    try:
        exec(compile(path.read_bytes(), str(path), "exec"), vars(module))
    except ImportError as error:
        raise _missing_import(path, error) from None
    except (Exception, SystemExit) as error:
        raise Error(_explained(path, error)) from None
    return module


def _entry(table: Any, operator: str) -> Any:
    """What a table has for the operator's kernel. One entry is taken whatever its name."""
    entries = {name: value for name, value in table.items() if not name.startswith("aclnn")} if table else {}
    named = [value for name, value in entries.items() if _plain(name) == _plain(operator)]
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


class Reference:
    def __init__(self, path: Path, operator: str, input_names: Sequence[str]) -> None:
        self.path = path
        self._input_names = [_plain(name) for name in input_names]
        module = _load(path)
        spec = _resolved(module, _entry(getattr(module, "__spec__", None), operator))
        by_name = [
            value for name, value in vars(module).items() if _plain(name) in (f"{_plain(operator)}golden", "golden")
        ]
        self._golden = _registered(module, "__golden__", operator) or _member(spec, "golden") or (by_name or [None])[0]
        if not callable(self._golden):
            raise Error(
                f"{path} has no reference for {operator}: name one in __golden__ or __spec__, or call it `golden`"
            )
        self._input = _registered(module, "__input__", operator) or _member(spec, "input", "customize_inputs")
        if self._input is None and (beside := path.with_name("input.py")).is_file():
            self._input = _registered(_load(beside), "__input__", operator)
        self._standards = getattr(spec, "tolerance", None) or {}

    def rounds_freely(self, type_name: str) -> bool:
        """Whether it allows a quantised result to be off by one."""
        standard = self._standards.get(type_name) if isinstance(self._standards, dict) else None
        return isinstance(standard, dict) and standard.get("standard") == "quant"

    def adjusted(self, inputs: list[Any], attributes: Mapping[str, Any], context: Mapping[str, Any]) -> list[Any]:
        """The inputs, once the reference's own generator has made them valid."""
        made = self._call(self._input, inputs, attributes, context) if self._input else None
        if made is None:
            return inputs
        flat = iter(_flattened(made))
        try:
            return [_like(old, flat) for old in inputs]
        except StopIteration:
            raise ReferenceFailed(f"{self.path}: its input function gives too few tensors") from None

    def expected(self, inputs: list[Any], attributes: Mapping[str, Any], context: Mapping[str, Any]) -> list[Any]:
        """An array or None for each output, and for each member of a list."""
        copies = [[one.copy() for one in value] if isinstance(value, list) else _copy(value) for value in inputs]
        return _flattened(self._call(self._golden, copies, attributes, context))

    def _call(
        self,
        function: Callable[..., Any],
        inputs: Sequence[Any],
        attributes: Mapping[str, Any],
        context: Mapping[str, Any],
    ) -> Any:
        parameters = inspect.signature(function).parameters.values()
        kinds = {one.kind for one in parameters}
        positional = [one.name for one in parameters if one.kind in (one.POSITIONAL_ONLY, one.POSITIONAL_OR_KEYWORD)]
        given = [inputs[at] for at in _order([_plain(name) for name in positional], self._input_names)]
        while given and given[-1] is None and len(given) > len(positional):
            given.pop()
        # A reference may spell an attribute its own way, as in `keepDims` for `keep_dims`.
        own = {_plain(one.name): one.name for one in parameters if one.name not in positional[: len(given)]}
        keywords = {
            own.get(_plain(name), name): value
            for name, value in (*context.items(), *attributes.items())
            if _plain(name) in own or (inspect.Parameter.VAR_KEYWORD in kinds and name not in positional)
        }
        try:
            with np.errstate(all="ignore"):
                return function(*given, **keywords)
        except ImportError as error:
            raise _missing_import(self.path, error) from None
        except (Exception, SystemExit) as error:
            raise ReferenceFailed(_explained(self.path, error)) from None


def _order(parameters: list[str], inputs: list[str]) -> list[int]:
    """Which input each parameter gets: the one of its name, or else the next of the others."""
    parameters = [*parameters, *[""] * len(inputs)][: len(inputs)]
    others = (at for at, name in enumerate(inputs) if name not in parameters)
    return [inputs.index(name) if name in inputs else next(others) for name in parameters]


def _copy(value: Any) -> Any:
    return None if value is None else value.copy()


def _like(old: Any, flat: Any) -> Any:
    if isinstance(old, list):
        return [_like(one, flat) for one in old]
    new = next(flat, None) if old is None else next(flat)
    return old if old is None or new is None else np.asarray(new).astype(old.dtype, order="C")


def _flattened(value: Any) -> list[NDArray[Any] | None]:
    if isinstance(value, (list, tuple)):
        return [one for member in value for one in _flattened(member)]
    if hasattr(value, "detach"):
        name = str(value.dtype).removeprefix("torch.")
        return [
            value.detach().float().numpy().astype(DTYPES[name])
            if "float8" in name or name == "bfloat16"
            else value.detach().numpy()
        ]
    return [None if value is None else np.asarray(value)]
