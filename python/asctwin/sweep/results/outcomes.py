"""What became of a case, of the cases of one type combination, and of an operator."""

from __future__ import annotations

import enum
import re
from collections import Counter
from dataclasses import dataclass, field, replace

from asctwin._errors import Finding
from asctwin.sweep.cases.model import Entry, Types
from asctwin.sweep.results.coverage import Lines

Blocks = dict[str, list[int]]
"""By library, the addresses of the blocks of code that have run."""
Cause = tuple[object, ...]
"""The same for failures that one defect is likely to explain."""

# No shape and no value of an input can cause these.
_KINDS_OF_THE_KERNEL_ALONE = {"pipe-race", "flag-misuse", "queue-misuse", "not-device-code"}


class Verdict(enum.Enum):
    PASSED = "passed"
    REFUSED = "refused"
    """By infershape or tiling."""
    SKIPPED = "skipped"
    """The reference raised."""
    INCONCLUSIVE = "inconclusive"
    """It failed under a UB that no chip has."""
    UNBUILT = "not built"
    """Its variant of the kernel does not compile, which is an error of the operator's."""
    WRONG = "wrong"
    BAD_TILING = "bad tiling"
    """Tiling succeeded, but its result cannot be launched."""
    FINDING = "finding"
    CRASHED = "crashed"
    TIMED_OUT = "timed out"

    @property
    def is_failure(self) -> bool:
        return self not in (Verdict.PASSED, Verdict.REFUSED, Verdict.SKIPPED, Verdict.INCONCLUSIVE, Verdict.UNBUILT)


@dataclass
class Plan:
    """What infershape and tiling have made of a case."""

    verdict: Verdict
    message: str = ""
    output_counts: list[int] = field(default_factory=list)
    """Empty if only the reference can tell."""
    key: int | None = None
    variant: str = ""
    """Empty if it was not tiled."""
    blocks: Blocks = field(default_factory=dict)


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

    wrong_result: str = ""
    """What is wrong with its results, even if it has failed for a finding."""
    ignores_an_output: bool = False
    """Whether it has written nothing of one output, though it has others."""
    was_stopped: bool = False
    """Whether a fault has ended its launch, which then explains any wrong result."""
    objection: str = ""
    """Why the reference does not vouch for the inputs of a case that has failed."""
    expected_digest: int | None = None
    """None unless the reference has given results."""
    repeating: list[str] = field(default_factory=list)
    """The inputs that may be indices, and that hold a value twice."""
    largest_errors: dict[str, float] = field(default_factory=dict)
    key: int | None = None
    blocks: Blocks = field(default_factory=dict)
    steps: int = 0
    """A measure of the work that the kernel and the reference have done."""

    @property
    def kinds(self) -> set[str]:
        return {one.kind for one in self.findings if one.severity == "error"}

    @property
    def has_reference(self) -> bool:
        """Whether the reference has taken the inputs."""
        return self.expected_digest is not None and not self.objection and not self.has_other_size

    @property
    def is_right(self) -> bool:
        """Whether its results are, whatever the checker has found."""
        is_matched = self.verdict is Verdict.FINDING and self.has_reference and not self.wrong_result
        return self.verdict is Verdict.PASSED or is_matched

    @property
    def is_of_the_kernel_alone(self) -> bool:
        return bool(self.kinds) and self.kinds <= _KINDS_OF_THE_KERNEL_ALONE

    @property
    def causes(self) -> list[Cause]:
        if self.verdict is Verdict.FINDING and self.kinds:
            return [(one.kind, one.file, one.line) for one in self.findings if one.severity == "error"]
        if self.verdict is Verdict.WRONG:
            return [(self.verdict, self.key)]
        place = re.search(r"\S+:\d+", self.message)
        return [(self.verdict, place[0] if place else re.sub(r"\d+", "", self.message[:80]))] * self.verdict.is_failure

    def as_wrong(self) -> Outcome:
        """Without its findings."""
        return replace(self, verdict=Verdict.WRONG, message=self.wrong_result, findings=[], report="")


@dataclass
class Failure:
    outcome: Outcome
    entry: Entry
    command: str
    excuse: str = ""
    """For a missing validation: why the input may not be valid."""


@dataclass
class Program:
    """One run of the project's aclnn functions."""

    name: str
    outcome: Outcome
    command: str = ""


@dataclass
class Run:
    """Of one combination of types."""

    types: Types
    counts: Counter[Verdict] = field(default_factory=Counter)
    has_computed: bool = False
    """A case that is not empty has passed."""
    failures: list[Failure] = field(default_factory=list)
    """One for each cause."""
    missing_validations: list[Failure] = field(default_factory=list)
    """Failures on inputs that tiling has let through, and that it may have had to refuse."""
    reasons: dict[Verdict, str] = field(default_factory=dict)
    """Of the first case of each verdict that is neither a pass nor a failure."""
    gaps: list[str] = field(default_factory=list)
    """What it should have shown and has not, which fails it."""
    warnings: list[Outcome] = field(default_factory=list)
    largest_errors: dict[str, float] = field(default_factory=dict)
    """By output, among the cases that have passed."""
    declared_keys: set[int] = field(default_factory=set)
    """The tiling keys for which the kernel has code."""
    tiled_keys: set[int] = field(default_factory=set)
    launched_keys: set[int] = field(default_factory=set)
    kept: list[Entry] = field(default_factory=list)
    """The cases that have reached something new, and those that have failed."""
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
    programs: list[Program] = field(default_factory=list)
    lines: Lines = field(default_factory=dict)
    misfits: set[str] = field(default_factory=set)
    """A complaint about each stated case whose types it lacks on this chip."""

    def note(self, text: str) -> None:
        self.notes += [text] * (text not in self.notes)

    def add_error(self, text: str) -> None:
        self.error = f"{self.error}\n{text}".strip()

    @property
    def counts(self) -> Counter[Verdict]:
        return sum((run.counts for run in self.runs), Counter())

    @property
    def failures(self) -> list[Failure]:
        return [failure for run in self.runs for failure in run.failures]

    @property
    def failed_outcomes(self) -> list[Outcome]:
        """Those of its programs too."""
        return [one.outcome for one in (*self.failures, *self.programs) if one.outcome.verdict.is_failure]  # type: ignore[attr-defined]

    @property
    def unreached_keys(self) -> list[int]:
        known = {key for run in self.runs for key in run.declared_keys | run.tiled_keys}
        return sorted(known - {key for run in self.runs for key in run.launched_keys})

    @property
    def status(self) -> str:
        if self.failed_outcomes:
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
        if any(outcome.verdict is Verdict.FINDING for outcome in self.failed_outcomes):
            return 3
        return {"failed": 1, "no case ran": 1, "incomplete": 1, "error": 2}.get(self.status, 0)
