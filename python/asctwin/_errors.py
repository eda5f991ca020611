"""What calls raise, and the findings that come with it."""

from __future__ import annotations

import json
import warnings
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Place:
    message: str
    file: str
    line: int


@dataclass(frozen=True)
class Finding(Place):
    """One entry of the checker's report. As a string, it is what the command would print."""

    kind: str
    severity: str
    related: tuple[Place, ...]
    help: str
    count: int
    cores: tuple[int, ...]
    text: str

    def __str__(self) -> str:
        return self.text


class Error(RuntimeError):
    """An operator could not be loaded or compiled, or refused its arguments."""

    code = 0
    """The vendor's error code, where one fits."""
    _cause = "refusal"
    """Or "crash", "bad tiling" or "unknown shape", which the vendor's codes do not tell apart."""


class CheckError(Error):
    """The checker found an error, or a fault stopped the kernel."""

    def __init__(self, message: str, findings: Sequence[Finding] = ()) -> None:
        super().__init__(message)
        self.findings = list(findings)


class FindingWarning(UserWarning):
    """A finding that does not fail the call."""

    def __init__(self, finding: Finding) -> None:
        super().__init__(finding)
        self.finding = finding


def parse_findings(report: str, texts: Sequence[str]) -> list[Finding]:
    return [
        Finding(
            **{key: entry[key] for key in ("message", "file", "line", "kind", "severity", "help", "count")},
            related=tuple(Place(other["message"], other["file"], other["line"]) for other in entry["related"]),
            cores=tuple(entry["cores"]),
            text=text.rstrip(),
        )
        for entry, text in zip(json.loads(report)["findings"], texts)
    ]


def announce(failure: str, report: str, texts: Sequence[str], stacklevel: int = 3) -> None:
    findings = parse_findings(report, texts)
    if failure:
        raise CheckError("\n".join(map(str, findings)) or failure, findings)
    for finding in findings:
        warnings.warn(FindingWarning(finding), stacklevel=stacklevel)
