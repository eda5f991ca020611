"""Runs the executors that are written for ATK, the vendor's test tool for aclnn functions, without that tool."""

from __future__ import annotations

import importlib.abc
import importlib.machinery
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any
from unittest import mock

import numpy as np

from asctwin._errors import Error
from asctwin.sweep.cases.model import Signature
from asctwin.sweep.examples import atk
from asctwin.sweep.references.names import ReferenceName
from asctwin.sweep.references.reference import Reference, load_module
from asctwin.sweep.references.ttk_utilities import numpy_to_torch_tensor

Executor = Callable[[Mapping[str, Any]], Any]
"""Takes the arguments of the aclnn function by name, with NumPy arrays as its tensors."""

_registered: dict[str, Any] = {}


def _register(label: str, executor: Any) -> Any:
    _registered[label] = executor
    return executor


class _Api:
    """The base of every executor, as it is when ATK asks for the result on the CPU."""

    device, output = "cpu", None

    def __init__(self, task_result: object = None) -> None:
        self.task_result = task_result

    def init_by_input_data(self, input_data: object) -> None:
        """Executors that change their inputs do so here."""


class _AtkModule(ModuleType):
    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        if name == "register":
            return lambda label: lambda executor: _register(label, executor)
        return _Api if name.endswith("Api") else mock.MagicMock(name=name)


class _AtkImporter(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def find_spec(self, name: str, path: object, target: object = None) -> importlib.machinery.ModuleSpec | None:
        return importlib.machinery.ModuleSpec(name, self, is_package=True) if name.split(".")[0] == "atk" else None

    def create_module(self, spec: importlib.machinery.ModuleSpec) -> ModuleType:
        return _AtkModule(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        """It has no code."""


def executor_in(path: Path, label: str) -> Executor:
    sys.meta_path.insert(0, importer := _AtkImporter())
    try:
        load_module(path)
    finally:
        sys.meta_path.remove(importer)
    if label not in _registered:
        raise Error(f"{path} registers no executor for {label}")

    def execute(arguments: Mapping[str, Any]) -> Any:
        given = {name: _for_torch(value) for name, value in arguments.items()}
        # ATK passes the arguments that have no name by position.
        unnamed = [given.pop(name) for name in list(given) if name.isdigit()]
        inputs, executor = SimpleNamespace(args=unnamed, kwargs=given), _registered[label](mock.MagicMock())
        return executor(inputs, with_output=True)

    return execute


def load(name: ReferenceName, signature: Signature) -> Reference:
    """As a reference for the kernel. An argument that the kernel lacks keeps the value of ATK's first case."""
    case = atk.read(Path(name.name))[0]
    execute, places = executor_in(name.path, case.executor), atk.places_of(case, signature)
    names = [one.name for one in signature.inputs]

    def reference(*inputs: Any, **attributes: Any) -> Any:
        given = dict(zip(names, inputs)) | attributes
        arguments = {}
        for one in case.arguments:
            value = given.get(places.get(one.name, ""), one.value)
            if isinstance(value, np.ndarray) and not one.is_tensor:
                value = value.ravel().tolist() if isinstance(one.value, list) else value.item()
            arguments[one.name] = None if one.is_tensor and one.name not in places else value
        return execute(arguments)

    return Reference(name.path, reference, names)


def _for_torch(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_for_torch, value))
    return numpy_to_torch_tensor(value) if isinstance(value, np.ndarray) else value
