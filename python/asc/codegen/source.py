"""A function's source, its parameters, and the names around it."""

from __future__ import annotations

import ast
import functools
import inspect
import numbers
import re
import typing
from collections.abc import Callable, Mapping, Sequence
from types import FunctionType
from typing import Any

import numpy as np

from asc.codegen.errors import CodegenError
from asc.ir.nodes import Location
from asc.language.core.constexpr import ConstExpr
from asc.language.core.value import describe, is_run_time

_ABSTRACT: dict[Any, Any] = {int: numbers.Integral, float: numbers.Real, bool: (bool, np.bool_)}


class Source:
    def __init__(self, function: Callable[..., Any]) -> None:
        if not isinstance(function, FunctionType) or function.__name__ == "<lambda>":
            raise TypeError(f"asc.jit takes a function that is made with def, but got {describe(function)}")
        self.function = function
        self.name = function.__name__
        self.location = Location(function.__code__.co_filename, function.__code__.co_firstlineno)
        self._signature = inspect.signature(function, follow_wrapped=False)
        parameters = self._signature.parameters
        self.parameters = tuple(parameters)
        self._is_plain = all(one.kind is one.POSITIONAL_OR_KEYWORD for one in parameters.values())
        self.defaults = {name: one.default for name, one in parameters.items() if one.default is not one.empty}
        # Read now, since the file may be edited while the program runs.
        try:
            self._lines = inspect.getsourcelines(function.__code__)[0]
        except OSError:
            self._lines = []

    @functools.cached_property
    def tree(self) -> ast.FunctionDef:
        if not self._lines:
            raise CodegenError(f"the source of {self.name} cannot be read; a kernel must be in a file", self.location)
        # Unlike dedenting, this keeps columns and the insides of strings as they are.
        opening = ["if True:\n"] if self._lines[0][0].isspace() else []
        module = ast.parse("".join(opening + self._lines))
        ast.increment_lineno(module, self.location.line - 1 - len(opening))
        tree = module.body[0].body[0] if isinstance(module.body[0], ast.If) else module.body[0]
        if not isinstance(tree, ast.FunctionDef) or tree.args.vararg or tree.args.kwarg:
            raise CodegenError(f"{self.name} must be a plain def, without async, *args or **kwargs", self.location)
        return tree

    @functools.cached_property
    def constants(self) -> dict[str, Any]:
        """The ConstExpr parameters, each with the class that it asks for, or `object`."""
        found = {}
        for name, parameter in self._signature.parameters.items():
            annotation = self._resolved(parameter.annotation)
            if annotation is ConstExpr or typing.get_origin(annotation) is ConstExpr:
                wanted = (*typing.get_args(annotation), object)[0]
                is_class = isinstance(wanted, type) and not typing.get_origin(wanted) and wanted is not Any
                found[name] = wanted if is_class else object
        return found

    def _resolved(self, annotation: Any) -> Any:
        if not isinstance(annotation, str):
            return annotation
        try:
            return eval(annotation.strip("'\""), self.function.__globals__)
        except Exception:
            return ConstExpr if re.match(r"""['"]?[\w.]*\bConstExpr\b""", annotation) else None

    def bind(self, args: Sequence[Any], kwargs: Mapping[str, Any]) -> dict[str, Any]:
        given = self.defaults | dict(zip(self.parameters, args), **kwargs)
        # inspect is slow, so it only gets the calls that may be wrong.
        is_simple = self._is_plain and len(args) <= len(self.parameters) == len(given)
        if not (is_simple and kwargs.keys() <= set(self.parameters[len(args) :])):
            try:
                self._signature.bind(*args, **kwargs)
            except TypeError as error:
                raise TypeError(f"{self.name}({', '.join(self.parameters)}): {error}") from None
        return {name: given.get(name) for name in self.parameters}

    def constant(self, name: str, value: Any) -> Any:
        """The value of a ConstExpr parameter."""
        value, wanted = ConstExpr.unwrap(value), self.constants.get(name, object)
        if type(value) is wanted:
            return value
        if is_run_time(value) or not isinstance(value, _ABSTRACT.get(wanted, wanted)):
            rule = "known at compile time" if is_run_time(value) else wanted.__name__
            raise TypeError(f"{self.name}: {name} is a ConstExpr, so it must be {rule}, but is {describe(value)}")
        return value.item() if isinstance(value, np.generic) and wanted is not object else value

    def outer(self, name: str) -> Callable[[], Any] | None:
        """Reads a name of the enclosing function or module, if it is one."""
        code, cells = self.function.__code__, self.function.__closure__ or ()
        if name in code.co_freevars:
            return functools.partial(getattr, cells[code.co_freevars.index(name)], "cell_contents")
        if name in self.function.__globals__ and name not in code.co_varnames:
            return functools.partial(self.function.__globals__.__getitem__, name)
        return None
