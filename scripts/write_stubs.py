"""Writes the type stubs of `asc` from its table of forms. A test fails when they are out of date."""

from __future__ import annotations

import inspect
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

import asc
from asc.language.forms import REQUIRED, Form
from asc.language.kinds import Object

_HEAD = """\
# Written by scripts/write_stubs.py.
# mypy: disable-error-code="assignment, misc, overload-cannot-match, overload-overlap, override, valid-type"
from collections.abc import Sequence
from typing import overload
"""
_ALIASES = """
_Int = int | Scalar
_Bool = bool | Scalar
_Number = float | Scalar
"""


def _signature(name: str, form: Form, is_method: bool) -> str:
    parameters = [
        f"{'*' * one.is_variadic}{one.name}: {one.kind.stub}{'' if one.default is REQUIRED else ' = ...'}"
        for one in form.parameters
    ]
    results = [kind.stub if isinstance(kind, Object) else "Scalar" for kind in form.results]
    result = f"tuple[{', '.join(results)}]" if len(results) > 1 else results[0] if results else "None"
    return f"def {name}({', '.join(['self'] * is_method + parameters)}) -> {result}:"


def _function(name: str, function: Any, is_method: bool = False) -> Iterator[str]:
    purpose = function.__doc__.partition("\n\n")[0].replace("\n", "\n" + "    " * (1 + is_method))
    signatures = dict.fromkeys(_signature(name, form, is_method) for form in function.forms)
    for index, signature in enumerate(signatures):
        yield from ["@overload"] * (len(signatures) > 1)
        yield from [f"{signature} ..."] if index else [signature, f'    """{purpose}"""']


def _is_generated(value: Any) -> bool:
    return hasattr(value, "forms") or (inspect.isclass(value) and any(map(_has_forms, vars(value).values())))


def _has_forms(value: object) -> bool:
    return inspect.isfunction(value) and hasattr(value, "forms")


def _home(name: str, value: Any) -> str:
    """The module that defines something which is not in the table."""
    modules = [
        module for path, module in sorted(sys.modules.items()) if path.count(".") == 3 and path.startswith("asc.")
    ]
    homes = [module.__name__ for module in modules if vars(module).get(name) is value]
    return str(value.__module__ if value.__module__ in homes else homes[0])


def stub(package: ModuleType) -> str:
    imports, body = ["from asc.language.core.array import Array", "from asc.language.core.tensor import BaseTensor"], []
    for name in package.__all__:
        value = getattr(package, name)
        if inspect.ismodule(value):
            imports.append(f"from {package.__name__} import {name}")
        elif not _is_generated(value):
            imports.append(f"from {_home(name, value)} import {name}")
        elif inspect.isclass(value):
            imports.append(f"from {value.__module__} import {name} as _{name}")
            # The class itself brings what is not in the table, and its base the forms of inherited methods.
            base = value.__bases__[0].__name__ if _is_generated(value.__bases__[0]) else f"_{name}"
            body.append(f"class {name}({base}):")
            for member, method in vars(value).items():
                body += [f"    {line}" for line in _function(member, method, True)] if _has_forms(method) else []
        else:
            body += _function(name, value)
    if package is not asc.language:
        imports.append(
            "from asc.language import BatchMode, BatchOutMode, GlobalAddress, GlobalTensor, IterateMode, IterateOrder"
        )
        imports.append("from asc.language import LocalTensor, MatmulPolicy, Scalar, ScheduleType, TPipe")
    return "\n".join([_HEAD, *imports, _ALIASES, f"__all__ = {list(package.__all__)}", *body, ""])


def formatted(package: ModuleType) -> tuple[Path, str]:
    path, text = Path(str(package.__file__)).with_suffix(".pyi"), stub(package)
    for command in (["check", "--quiet", "--fix-only"], ["format"]):
        ruff = [sys.executable, "-m", "ruff", *command, "--stdin-filename", str(path)]
        text = subprocess.run(ruff, input=text, text=True, capture_output=True, check=True).stdout
    return path, text


if __name__ == "__main__":
    for path, text in map(formatted, (asc.language, asc.adv)):
        path.write_text(text)
