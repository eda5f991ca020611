"""Finds the Python state that compiling a kernel may have read.

Plain functions run unobserved, so this errs on the side of too much. From the values that the kernel itself used, it
follows containers, the globals, closures and defaults of functions, and each attribute whose name any of them loads.
"""

from __future__ import annotations

import argparse
import array
import collections
import dataclasses
import enum
import functools
import os
import sys
import sysconfig
from collections.abc import Iterable, Mapping
from types import (
    BuiltinMethodType,
    CellType,
    CodeType,
    FunctionType,
    MemberDescriptorType,
    MethodType,
    ModuleType,
    SimpleNamespace,
)
from typing import Any

import numpy as np

from asc.codegen.bytecode import reads_of
from asc.codegen.snapshot import MISSING, Snapshot
from asc.language.core.constexpr import ConstExpr
from asc.language.core.dtype import DataType
from asc.language.core.struct import Struct
from asc.language.core.value import is_run_time

_LIBRARIES = frozenset({"asc", "asctwin", "ml_dtypes", "numpy", "torch"})
_STANDARD_LIBRARY = sysconfig.get_path("stdlib")
# With these, code can read an attribute or a global whose name it does not spell out.
_ANY_ATTRIBUTE = frozenset({"getattr", "hasattr", "vars", "attrgetter", "__dict__", "__getattribute__"})
_ANY_GLOBAL = frozenset({"globals", "eval", "exec"})
# What wrappers that are written in C keep of the function that they call.
_WRAPPERS: dict[Any, tuple[str, ...]] = {
    MethodType: ("__func__", "__self__"),
    BuiltinMethodType: ("__self__",),
    staticmethod: ("__func__",),
    classmethod: ("__func__",),
    property: ("fget",),
    functools.cached_property: ("func",),
    functools.partial: ("func", "args", "keywords"),
    type(functools.cache(len)): ("__wrapped__",),
}
_METHODS = (FunctionType, staticmethod, classmethod, property, functools.cached_property)
_CONTAINERS = (list, set, collections.deque, bytearray, array.array)


@functools.cache
def _is_library(module_name: str | None) -> bool:
    """Its code is taken to depend only on its arguments."""
    package = (module_name or "").partition(".")[0]
    if package in _LIBRARIES or package in sys.builtin_module_names:
        return True
    file = getattr(sys.modules.get(package), "__file__", None) or ""
    return file.startswith(_STANDARD_LIBRARY) and "-packages" not in file


def _is_the_programs(owner: object) -> bool:
    """Whether the program decides which attributes it has, and not a library."""
    if isinstance(owner, ModuleType):
        return not _is_library(owner.__name__)
    kind = owner if isinstance(owner, type) else type(owner)
    return not _is_library(kind.__module__) or isinstance(owner, (SimpleNamespace, argparse.Namespace))


def _is_special(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")


def _is_array(value: object) -> bool:
    torch = sys.modules.get("torch")
    return isinstance(value, np.ndarray) or (torch is not None and isinstance(value, torch.Tensor))


def _contents(cell: CellType) -> object:
    try:
        return cell.cell_contents
    except ValueError:
        return MISSING


def _definition(function: FunctionType) -> object:
    return function.__code__, function.__defaults__, function.__kwdefaults__


@dataclasses.dataclass
class _Owner:
    """An object whose attributes may have been read."""

    value: object
    followed: set[tuple[int, str]] = dataclasses.field(default_factory=set)
    has_run_a_method: bool = False


class Reach:
    """A value comes with the name under which it was loaded, or with None if it may have been used in any way."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._attributes: set[str] = set()
        self._whole: set[str | None] = {None}
        self._beyond_layout: set[str | None] = {None}
        self._reads_any_attribute = False
        self._pending: list[tuple[str | None, Any]] = []
        self._seen: dict[int, tuple[object, set[str | None]]] = {}
        self._owners: list[_Owner] = []

    def add(self, name: str | None, value: object) -> None:
        self._pending.append((name, value))

    def add_loads(self, code: CodeType) -> None:
        reads = reads_of(code)
        self._attributes |= reads.attributes
        self._whole |= reads.whole
        self._beyond_layout |= reads.beyond_layout
        self._reads_any_attribute |= not _ANY_ATTRIBUTE.isdisjoint(reads.globals | reads.attributes)

    def finish(self) -> None:
        """Puts all that the values lead to into the snapshot."""
        while self._pending:
            while self._pending:
                self._visit(*self._pending.pop())
            # A function that has just been found may load attributes of an object that was found before.
            for owner in self._owners:
                self._follow_attributes(owner)
        for owner in self._owners:
            for _, namespace in _namespaces_of(owner.value) if self._is_open(owner.value) else ():
                self._snapshot.keep_members(namespace.keys())
        self._keep_arrays()

    def _add_all(self, values: Iterable[object]) -> None:
        self._pending += ((None, value) for value in values)

    def _visit(self, name: str | None, value: Any) -> None:
        if value is MISSING or value is None or isinstance(value, (int, float, str, bytes, np.generic, DataType)):
            return
        is_new = id(value) not in self._seen
        self._seen.setdefault(id(value), (value, set()))[1].add(name)
        if is_new and not _is_array(value):
            self._visit_new(value)

    def _visit_new(self, value: Any) -> None:
        if isinstance(value, Struct) and not is_run_time(value):
            self._snapshot.keep_value(value.pack, value.pack())
        elif isinstance(value, ConstExpr):
            self._add_all([self._snapshot.keep_entry(value, vars(value), "value")])
        elif type(value) in _WRAPPERS:
            self._add_all(getattr(value, part) for part in _WRAPPERS[type(value)])
        elif not is_run_time(value):
            if isinstance(value, FunctionType):
                self._visit_function(value)
            self._visit_members(value)
            self._visit_owner(value)

    def _visit_members(self, value: Any) -> None:
        if value is os.environ or value is os.getenv:
            # Going through the mapping would decode each variable at each launch.
            self._add_all([vars(os.environ)["_data"]])
        elif isinstance(value, (tuple, frozenset)):
            self._add_all(value)
        elif isinstance(value, (Mapping, *_CONTAINERS)):
            for members in (value.keys(), value.values()) if isinstance(value, Mapping) else (value,):
                self._snapshot.keep_members(members)
                self._add_all(members)

    def _visit_function(self, function: FunctionType) -> None:
        # A library's decorator may have wrapped a function of the program's, so its closure counts too.
        for name, cell in zip(function.__code__.co_freevars, function.__closure__ or ()):
            self._pending.append((name, self._snapshot.keep_object(functools.partial(_contents, cell))))
        namespace = function.__globals__
        if _is_library(namespace.get("__name__")):
            return
        self._add_all([self._snapshot.keep_object(functools.partial(_definition, function))])
        self.add_loads(function.__code__)
        reads = reads_of(function.__code__)
        names = reads.globals
        if not _ANY_GLOBAL.isdisjoint(names):
            names = names | {name for name in namespace if not _is_special(name)}
            self._whole |= names
            self._beyond_layout |= names
        self._pending += ((name, self._snapshot.keep_entry(namespace, namespace, name)) for name in names)
        for name in reads.imports:
            self._visit_import(name, namespace.get("__package__") or "")

    def _visit_import(self, name: str, package: str) -> None:
        """The import may be relative to any package around the function."""
        parts = package.split(".")
        for depth in range(len(parts) + 1):
            whole = ".".join(filter(None, [*parts[:depth], name]))
            for module in {whole, whole.partition(".")[0]} & sys.modules.keys():
                self._add_all([self._snapshot.keep_entry(sys.modules, sys.modules, module)])

    def _visit_owner(self, value: Any) -> None:
        kind = value if isinstance(value, type) else type(value)
        if isinstance(value, ModuleType) and value.__name__.partition(".")[0] in _LIBRARIES:
            return
        if _is_library(kind.__module__) and (kind is value or isinstance(value, enum.Enum)):
            return
        self._owners.append(_Owner(value))

    def _follow_attributes(self, owner: _Owner) -> None:
        namespaces = _namespaces_of(owner.value)
        for depth, (holder, namespace) in enumerate(namespaces):
            for name, value in list(namespace.items()):
                is_read = name in self._attributes or self._is_implied(owner, holder, name, value)
                if is_read and (depth, name) not in owner.followed:
                    owner.followed.add((depth, name))
                    owner.has_run_a_method |= isinstance(value, _METHODS)
                    self._follow_attribute(owner.value, namespaces[: depth + 1], name)

    def _is_implied(self, owner: _Owner, holder: object, name: str, value: object) -> bool:
        """Whether code may have read this attribute without naming it."""
        is_handed_on = owner.has_run_a_method or not self._whole.isdisjoint(self._seen[id(owner.value)][1])
        if _is_special(name):
            # Operators, calls and constructors run these.
            is_method = isinstance(value, _METHODS) and _is_the_programs(holder)
            return is_method and (is_handed_on or name.startswith("__getattr"))
        # Library code reads a dataclass by its fields, as `asdict` and `replace` do.
        is_field = name in getattr(type(owner.value), "__dataclass_fields__", ())
        return (is_field and is_handed_on) or self._is_open(owner.value)

    def _is_open(self, owner: object) -> bool:
        """Whether any of its attributes may have been read, or looked for."""
        return self._reads_any_attribute and _is_the_programs(owner)

    def _follow_attribute(self, owner: object, namespaces: list[tuple[object, Mapping[str, Any]]], name: str) -> None:
        """The last namespace has the name. A new entry in an earlier one would hide it."""
        for holder, namespace in namespaces:
            value = self._snapshot.keep_entry(holder, namespace, name)
        if isinstance(value, MemberDescriptorType) and not isinstance(owner, type):
            value = self._snapshot.keep_object(functools.partial(getattr, owner, name, MISSING))
        self._pending.append((name, value))

    def _keep_arrays(self) -> None:
        """A helper that only asks an array for its shape must not make each launch read all of it."""
        for value, names in self._seen.values():
            if _is_array(value):
                is_read = self._reads_any_attribute or not self._beyond_layout.isdisjoint(names)
                read = functools.partial(_elements if is_read else _layout, value)
                self._snapshot.keep_value(read, read())


def _namespaces_of(owner: object) -> list[tuple[object, Mapping[str, Any]]]:
    """Where its attributes are looked up, in order, each with the object that holds it."""
    classes = owner.__mro__ if isinstance(owner, type) else type(owner).__mro__
    holders: list[object] = [kind for kind in classes if not _is_library(kind.__module__)]
    if not isinstance(owner, type) and type(owner).__dictoffset__ != 0:
        holders.insert(0, owner)
    return [(holder, vars(holder)) for holder in holders]


def _layout(tensor: Any) -> object:
    return tuple(tensor.shape), tensor.dtype


def _elements(tensor: Any) -> object:
    return tensor if isinstance(tensor, np.ndarray) else (_layout(tensor), tensor.tolist())
