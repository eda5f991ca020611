"""Reads the JSON files of ATK, the vendor's test tool for aclnn functions."""

from __future__ import annotations

import contextlib
import json
import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from asctwin.sweep.cases.model import Signature, members
from asctwin.sweep.examples.example import Example, contents_within, type_named
from asctwin.sweep.references.names import Kind, ReferenceName
from asctwin.sweep.references.reference import plain


@dataclass
class Argument:
    name: str
    """Its position, if it has none."""
    is_tensor: bool
    type: str
    value: Any
    """A tensor, or a list of them, is as in a case file."""


@dataclass
class AtkCase:
    function: str
    executor: str
    """The label under which its executor is registered."""
    arguments: list[Argument]

    def elements(self) -> int:
        tensors = members({one.name: one.value for one in self.arguments if one.is_tensor})
        return max((math.prod(one["shape"]) for one in tensors), default=0)


def files_in(project: Path) -> list[Path]:
    return sorted(project.glob("tests/**/atk_*.json"))


def executor_beside(path: Path) -> Path | None:
    return next(iter(sorted(path.parent.glob("executor*.py"))), None)


def read(path: Path) -> list[AtkCase]:
    """A case that makes no sense, or that is meant to fail, is passed over."""
    try:
        listed = json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError):
        return []
    cases = []
    for case in listed if isinstance(listed, list) else []:
        with contextlib.suppress(TypeError, ValueError, LookupError, AttributeError):
            function = "aclnn" + case["aclnn_name"].removeprefix("aclnn")
            arguments = [_argument(str(at), one) for at, one in enumerate(case["inputs"])]
            cases += [AtkCase(function, case["api_type"], arguments)] * (not case.get("expected_error_msg"))
    return cases


def _argument(position: str, described: Any) -> Argument:
    first = described[0] if isinstance(described, list) else described
    is_tensor, type_name = first["type"].startswith("tensor"), type_named(first["dtype"])

    def value(one: Any) -> Any:
        given = one["range_values"]
        bounds = given if isinstance(given, list) else [given]
        if not is_tensor:
            return bounds[0] if isinstance(bounds[0], (int, float)) or first["type"].startswith("attr") else 1
        if one["shape"] is None or bounds[0] in ("null", "default"):
            return None
        shape = [int(length) for length in one["shape"]]
        return {"shape": shape} | contents_within([bounds[0], bounds[-1]], type_name, shape)

    values = list(map(value, described)) if isinstance(described, list) else value(described)
    is_absent = is_tensor and isinstance(values, list) and None in values
    return Argument(first["name"] or position, is_tensor, type_name, None if is_absent else values)


def places_of(case: AtkCase, signature: Signature) -> dict[str, str]:
    """The input or attribute of the kernel that each argument stands for: the one of its name, or else the next."""

    def stem(name: str) -> str:
        return plain(name).removesuffix("optional").removesuffix("ref").removesuffix("s")

    by_stem = {stem(one.name): one.name for one in (*signature.inputs, *signature.attributes)}  # type: ignore[attr-defined]
    places = {one.name: by_stem[stem(one.name)] for one in case.arguments if stem(one.name) in by_stem}
    tensors = [one.name for one in signature.inputs if one.name not in signature.read_by_host]
    others = [*signature.read_by_host, *(one.name for one in signature.attributes)]
    for is_tensor, names in ((True, tensors), (False, others)):
        arguments = [one.name for one in case.arguments if one.is_tensor == is_tensor and one.name not in places]
        places |= dict(zip(arguments, [name for name in names if name not in places.values()]))
    return places


def examples_in(project: Path, signature: Signature) -> Iterator[Example]:
    """An aclnn function may change its arguments before it launches the kernel, so none of these is vouched for."""
    inputs = {one.name: one for one in signature.inputs}
    for path in files_in(project):
        for number, case in enumerate(read(path), 1):
            example, places = (
                Example(f"case {number} of {path.relative_to(project)}", False),
                places_of(case, signature),
            )
            for one in case.arguments:
                name = places.get(one.name)
                if name is None or one.value is None:
                    continue
                if name not in inputs:
                    example.attributes[name] = one.value
                elif one.is_tensor and isinstance(one.value, list) == inputs[name].is_list:
                    example.inputs[name], example.types[name] = one.value, one.type
                elif not one.is_tensor and not inputs[name].is_list:
                    values = one.value if isinstance(one.value, list) else [one.value]
                    if all(isinstance(value, (int, float)) for value in values):
                        example.inputs[name] = {"shape": [len(values)], "values": values}
            yield example


def references_in(project: Path) -> Iterator[ReferenceName]:
    for path in files_in(project):
        if (executor := executor_beside(path)) and read(path):
            yield ReferenceName(executor.resolve(), Kind.EXECUTOR, str(path.resolve()))
