"""The files that `asctwin test` writes. Each only ever replaces an empty file, or one of its own kind."""

from __future__ import annotations

import functools
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from asctwin import _native
from asctwin._errors import Error
from asctwin.sweep.results import exports
from asctwin.sweep.results.outcomes import Result


def _has_keys(keys: set[str], content: bytes) -> bool:
    try:
        report = json.loads(content)
    except (ValueError, RecursionError):
        return False
    return isinstance(report, dict) and keys <= report.keys()


def _is_own_sarif(content: bytes) -> bool:
    try:
        return bool(json.loads(content)["runs"][0]["tool"]["driver"]["name"] == "asctwin")
    except (ValueError, RecursionError, LookupError, TypeError):
        return False


def _is_junit(content: bytes) -> bool:
    try:
        return ElementTree.fromstring(content).tag == "testsuites"
    except (ElementTree.ParseError, ValueError):
        return False


@dataclass(frozen=True)
class Destination:
    option: str
    path: Path
    kind: str
    is_of_kind: Callable[[bytes], bool]
    text_of: Callable[[Sequence[Result]], str]

    def require_harmless(self, others: Sequence[Path]) -> None:
        """`others` are the command's inputs, and its other outputs."""
        if (file := _native.destination_of(self.path)) is None and not self.path.is_dir():
            return
        if file is None or not file.absolute().parent.is_dir():
            raise Error(f"{self.option} cannot write {self.path}: it must be a file in a folder that exists")
        if any(file.resolve() == other.resolve() for other in others):
            raise Error(f"{self.option} names {self.path}, which the command also reads or writes; choose another file")
        if file.exists() and (content := file.read_bytes()) and not self.is_of_kind(content):
            raise Error(
                f"{self.option} would replace {self.path}, which is not {self.kind}; choose another file, or remove it"
            )

    def write(self, results: Sequence[Result]) -> None:
        _native.write_file(self.path, self.text_of(results).encode())


def checked(paths: Mapping[str, Path | None], inputs: Sequence[Path]) -> list[Destination]:
    """`paths` are by option. An Error if one of them would harm a file."""
    kinds: dict[str, tuple[str, Callable[[bytes], bool], Callable[[Sequence[Result]], str]]] = {
        "--report": ("a report of asctwin's", functools.partial(_has_keys, {"format", "findings"}), exports.as_json),
        "--sarif": ("a SARIF file of asctwin's", _is_own_sarif, exports.as_sarif),
        "--junit": ("a JUnit report", _is_junit, exports.as_junit),
        "--coverage": ("lcov data of asctwin's", lambda content: content.startswith(b"TN:asctwin\n"), exports.as_lcov),
        # A case file that a person has written is never replaced.
        "--save-cases": (
            "a case file that it has saved",
            functools.partial(_has_keys, {"cases", "saved_by"}),
            exports.as_case_file,
        ),
    }
    wanted = [Destination(option, path, *kinds[option]) for option, path in paths.items() if path]
    for number, destination in enumerate(wanted):
        destination.require_harmless([*inputs, *(other.path for other in wanted[:number])])
    return wanted
