"""What became of a case, of the cases of one type combination, and of an operator."""

from __future__ import annotations

import enum
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from asctwin._errors import Finding
from asctwin.sweep.cases import Types


class Verdict(enum.Enum):
    PASSED = "passed"
    REFUSED = "refused"
    """By infershape or tiling."""
    SKIPPED = "skipped"
    """The reference raised."""
    WRONG = "wrong"
    FINDING = "finding"
    CRASHED = "crashed"
    TIMED_OUT = "timed out"

    @property
    def is_failure(self) -> bool:
        return self not in (Verdict.PASSED, Verdict.REFUSED, Verdict.SKIPPED)


@dataclass
class Outcome:
    verdict: Verdict
    message: str = ""
    findings: list[Finding] = field(default_factory=list)
    report: str = ""
    """The findings, as the checker's JSON."""
    is_finite: bool = True
    """All that the reference gave is."""
    is_empty: bool = False
    has_other_shape: bool = False
    scalars: list[str] = field(default_factory=list)

    @property
    def cause(self) -> tuple[object, ...]:
        """The same for failures that one defect is likely to explain."""
        errors = [(one.kind, one.file, one.line) for one in self.findings if one.severity == "error"]
        return self.verdict, *(errors[:1] if self.verdict is Verdict.FINDING else [])


@dataclass
class Failure:
    outcome: Outcome
    entry: dict[str, Any]
    command: str


@dataclass
class Run:
    """Of one combination of types. It stops at its first failure."""

    types: Types
    counts: Counter[Verdict] = field(default_factory=Counter)
    has_computed: bool = False
    """A case that is not empty has passed."""
    failure: Failure | None = None
    reasons: dict[Verdict, str] = field(default_factory=dict)
    """Of the first case that was refused, and of the first that was skipped."""
    warnings: list[Outcome] = field(default_factory=list)
    seconds: float = 0

    @property
    def label(self) -> str:
        names = list(self.types.values())
        return names[0] if len(set(names)) == 1 else "-".join(names)


@dataclass
class Result:
    name: str
    source: str
    soc: str = ""
    reference: str | None = None
    error: str = ""
    """Why it could not be tested, or not compared."""
    runs: list[Run] = field(default_factory=list)
    seconds: float = 0

    @property
    def counts(self) -> Counter[Verdict]:
        return sum((run.counts for run in self.runs), Counter())

    @property
    def failures(self) -> list[Failure]:
        return [run.failure for run in self.runs if run.failure]

    @property
    def status(self) -> str:
        if self.failures:
            return "failed"
        if self.error:
            return "error"
        if not any(run.has_computed for run in self.runs):
            return "no case ran"
        return "passed" if self.reference else "checked"

    @property
    def exit_status(self) -> int:
        if any(failure.outcome.verdict is Verdict.FINDING for failure in self.failures):
            return 3
        return {"failed": 1, "no case ran": 1, "error": 2}.get(self.status, 0)
