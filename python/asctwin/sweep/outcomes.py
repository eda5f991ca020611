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
    INCONCLUSIVE = "inconclusive"
    """It failed under a UB that no chip has."""
    WRONG = "wrong"
    BAD_TILING = "bad tiling"
    """Tiling succeeded, but its result cannot be launched."""
    FINDING = "finding"
    CRASHED = "crashed"
    TIMED_OUT = "timed out"

    @property
    def is_failure(self) -> bool:
        return self not in (Verdict.PASSED, Verdict.REFUSED, Verdict.SKIPPED, Verdict.INCONCLUSIVE)


@dataclass
class Outcome:
    verdict: Verdict
    message: str = ""
    findings: list[Finding] = field(default_factory=list)
    report: str = ""
    """The findings, as the checker's JSON."""
    is_finite: bool = True
    """Whether all that the reference gave is finite."""
    is_empty: bool = False
    has_other_size: bool = False
    scalars: list[str] = field(default_factory=list)
    guessed_outputs: list[str] = field(default_factory=list)
    """Those that were given the first input's shape, since nothing says what theirs is."""
    notes: list[str] = field(default_factory=list)
    """The limits that the checker has reached."""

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
    """Of the first case of each verdict that is neither a pass nor a failure."""
    gaps: list[str] = field(default_factory=list)
    """What it should have shown and has not, which fails it."""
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
    notes: list[str] = field(default_factory=list)
    """What it has not covered, where that is no failure."""
    is_left_out: bool = False
    has_built: bool = False
    """Under --build-only: its host code and its kernel compile, whatever became of op_api/."""
    has_layer: bool = False

    def note(self, text: str) -> None:
        self.notes += [text] * (text not in self.notes)

    def add_error(self, text: str) -> None:
        self.error = f"{self.error}\n{text}".strip()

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
        if self.is_left_out:
            return "left out"
        if self.has_built:
            return "built"
        if not any(run.has_computed for run in self.runs):
            return "no case ran"
        if any(run.gaps for run in self.runs):
            return "incomplete"
        return "passed" if self.reference else "checked"

    @property
    def exit_status(self) -> int:
        if any(failure.outcome.verdict is Verdict.FINDING for failure in self.failures):
            return 3
        return {"failed": 1, "no case ran": 1, "incomplete": 1, "error": 2}.get(self.status, 0)
