"""The files that `asctwin test` writes. Each only ever replaces an empty file, or one of its own kind."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from asctwin import _native
from asctwin._errors import Error
from asctwin.sweep import reports
from asctwin.sweep.outcomes import Result


def _is_report(content: bytes) -> bool:
    try:
        report = json.loads(content)
    except (ValueError, RecursionError):
        return False
    return isinstance(report, dict) and {"format", "findings"} <= report.keys()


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


def checked(report: Path | None, junit: Path | None, inputs: Sequence[Path]) -> list[Destination]:
    """An Error if one of them would harm a file."""
    wanted = [Destination("--report", report, "a report of asctwin's", _is_report, reports.as_json)] if report else []
    wanted += [Destination("--junit", junit, "a JUnit report", _is_junit, reports.as_junit)] if junit else []
    for number, destination in enumerate(wanted):
        destination.require_harmless([*inputs, *(other.path for other in wanted[:number])])
    return wanted
