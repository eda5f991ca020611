"""Calls a reference with a case's inputs and attributes, however it names its parameters."""

from __future__ import annotations

import inspect
import re
import sys
import textwrap
import traceback
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from asctwin._errors import Error
from asctwin.sweep.references.names import ReferenceFailed, missing_import
from asctwin.sweep.references.ttk_utilities import torch_to_numpy_tensor

_LONGEST_MESSAGE = 400


def plain(name: str) -> str:
    """The same for `keepDims` and `keep_dims`, and for `nan` and `nan_in__`, as TTK spells a name that it reserves."""
    return re.sub("_in__$|[^a-z0-9]", "", name.lower())


def explained(path: Path, error: BaseException) -> str:
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
    # TensorFlow puts whole stack traces into its messages.
    message = textwrap.shorten(re.sub(r'\n\s*File ".*', "", str(error)), _LONGEST_MESSAGE)
    return f"{path}{f':{lines[-1]}' if lines else ''}: {type(error).__name__}: {message}"


def load_module(path: Path, source: Any = None) -> ModuleType:
    """`source` is a syntax tree to run in place of the file."""
    module = ModuleType(f"reference_{path.stem}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    sys.path.insert(0, str(path.parent))
    try:
        exec(compile(source or path.read_bytes(), str(path), "exec"), vars(module))
    except ImportError as error:
        raise missing_import(path, error) from None
    except (Exception, SystemExit) as error:
        raise Error(explained(path, error)) from None
    return module


@dataclass
class Reference:
    path: Path
    function: Callable[..., Any]
    input_names: Sequence[str]
    input_function: Callable[..., Any] | None = None
    tolerances: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    """By the name of a result."""
    quantised_types: Sequence[str] = ()
    """Those whose results it allows to be off by one."""
    lines_run: int = 0
    """In its own file. That tells a reference which loops in Python, without a clock."""

    def adjusted(self, inputs: list[Any], attributes: Mapping[str, Any], context: Mapping[str, Any]) -> list[Any]:
        """The inputs, once the reference's own generator has made them valid."""
        made = self._call(self.input_function, inputs, attributes, context) if self.input_function else None
        if made is None:
            return inputs
        flat = iter(flattened(made))
        try:
            return [_like(old, flat) for old in inputs]
        except StopIteration:
            raise ReferenceFailed(f"{self.path}: its input function gives too few tensors") from None

    def expected(self, inputs: list[Any], attributes: Mapping[str, Any], context: Mapping[str, Any]) -> list[Any]:
        """An array or None for each output, and for each member of a list."""
        copies = [[one.copy() for one in value] if isinstance(value, list) else _copy(value) for value in inputs]
        return flattened(self._call(self.function, copies, attributes, context))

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
        given = [inputs[at] for at in _order(list(map(plain, positional)), list(map(plain, self.input_names)))]
        while given and given[-1] is None and len(given) > len(positional):
            given.pop()
        own = {plain(one.name): one.name for one in parameters if one.name not in positional[: len(given)]}
        keywords = {
            own.get(plain(name), name): value
            for name, value in (*context.items(), *attributes.items())
            if plain(name) in own or (inspect.Parameter.VAR_KEYWORD in kinds and name not in positional)
        }
        tracer = sys.gettrace()
        sys.settrace(tracer or self._count_lines)
        try:
            with np.errstate(all="ignore"):
                return function(*given, **keywords)
        except ImportError as error:
            raise missing_import(self.path, error) from None
        except (Exception, SystemExit) as error:
            raise ReferenceFailed(explained(self.path, error)) from None
        finally:
            sys.settrace(tracer)
            # References in the style of TensorFlow 1 add to one graph, so each call would be slower than the last.
            if tensorflow := sys.modules.get("tensorflow"):
                tensorflow.compat.v1.reset_default_graph()

    def _count_lines(self, frame: FrameType, event: str, _: object) -> Any:
        if event == "call" and frame.f_globals.get("__file__") != str(self.path):
            return None
        self.lines_run += 1
        return self._count_lines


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


def flattened(value: Any) -> list[NDArray[Any] | None]:
    if isinstance(value, (list, tuple)):
        return [one for member in value for one in flattened(member)]
    if hasattr(value, "detach"):
        return [torch_to_numpy_tensor(value)]
    return [None if value is None else np.asarray(value)]
