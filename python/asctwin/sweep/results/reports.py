"""The results as text."""

from __future__ import annotations

import os
import textwrap
from collections.abc import Iterable, Iterator, Sequence

from asctwin.sweep.cases.model import described
from asctwin.sweep.results import coverage
from asctwin.sweep.results.outcomes import Cause, Failure, Program, Result, Run, Verdict

_MOST_SHOWN, _MOST_FAILURES_SHOWN, _MOST_LISTED, _MOST_GAPS_SHOWN = 3, 5, 8, 20


def _indented(text: str) -> str:
    return textwrap.indent(text, "    ")


def _listed(items: Sequence[object]) -> str:
    more = f" and {len(items) - _MOST_LISTED} more" * (len(items) > _MOST_LISTED)
    return ", ".join(map(str, items[:_MOST_LISTED])) + more


def failure_text(failure: Failure) -> str:
    outcome, case = failure.outcome, described(failure.entry)
    if failure.excuse:
        heading = f"missing validation: tiling lets {case} through\n    it may not be valid, since {failure.excuse}"
        told = f"{outcome.verdict.value}: {outcome.message.partition(os.linesep)[0]}"
        return f"{heading}\n{_indented(told)}\n    to repeat it: {failure.command}"
    return f"{outcome.verdict.value}: {case}\n{_indented(outcome.message)}\n    to repeat it: {failure.command}"


def program_text(program: Program) -> str:
    outcome = program.outcome
    if outcome.verdict.is_failure:
        heading = f"{outcome.verdict.value}: {program.name}"
        return f"{heading}\n{_indented(outcome.message)}\n    to repeat it: {program.command}"
    lines = outcome.message.splitlines() or [""]
    return f"{program.name} has shown nothing: {next((line for line in lines if 'error' in line), lines[0])}"


def remarks(run: Run) -> list[str]:
    """About the cases that have neither passed nor failed it."""
    said = []
    if Verdict.INCONCLUSIVE in run.reasons:
        said.append(
            f"{run.counts[Verdict.INCONCLUSIVE]} cases are inconclusive, since they fail under a UB that no chip has, "
            f"such as {run.reasons[Verdict.INCONCLUSIVE].splitlines()[0]}"
        )
    if Verdict.SKIPPED in run.reasons and not run.gaps:
        said.append(f"the reference fails for some cases, such as {run.reasons[Verdict.SKIPPED]}")
    return said


def _gaps_text(run: Run) -> str:
    more = [f"and {len(run.gaps) - _MOST_GAPS_SHOWN} more, which --report and --junit name"]
    return "\n".join(run.gaps[:_MOST_GAPS_SHOWN] + more * (len(run.gaps) > _MOST_GAPS_SHOWN))


def _distinct(failures: Iterable[Failure]) -> list[Failure]:
    """Results that are wrong under several keys are most often so for one reason."""
    by_cause: dict[Cause, Failure] = {}
    for one in failures:
        by_cause.setdefault((Verdict.WRONG,) if one.outcome.verdict is Verdict.WRONG else one.outcome.causes[0], one)
    return list(by_cause.values())


def _reach(result: Result) -> Iterator[str]:
    """How close the results were, and what no case has come to."""
    errors: dict[str, float] = {}
    for run in result.runs:
        for name, error in run.largest_errors.items():
            label = f"{name} ({run.types[name]})"
            errors[label] = max(errors.get(label, 0), error)
    if errors and result.status == "passed":
        yield f"the largest errors are {_listed([f'{error:.2g} in {label}' for label, error in errors.items()])}"
    if result.unreached_keys:
        yield f"no case ran with the tiling keys {_listed(result.unreached_keys)}"
    for part in ("op_kernel", "op_host"):
        own = {file: lines for file, lines in result.lines.items() if f"/{part}/" in file}
        marks = [is_reached for lines in own.values() for is_reached in lines.values()]
        ranges = [
            f"{os.path.basename(file)}:{one}" for file, lines in own.items() for one in coverage.unreached_ranges(lines)
        ]
        # What host code leaves unreached is mostly its refusals, which the report lists.
        missed = f"; it never came to {_listed(ranges)}" * (bool(ranges) and part == "op_kernel")
        yield from [f"it reached {sum(marks)} of {len(marks)} lines of {part}{missed}"] * bool(marks)


def details(result: Result, names_chip: bool = False) -> Iterator[str]:
    """What there is to say beyond the table."""
    title = result.name + f" on {result.soc}" * names_chip
    if result.error:
        yield f"{title}: error: {result.error}"
    shown = _distinct(result.failures)[:_MOST_FAILURES_SHOWN]
    yield from (f"{title}: {failure_text(failure)}" for failure in shown)
    if others := [run.label for run in result.runs if run.failures and not any(one in shown for one in run.failures)]:
        yield f"{title}: it also fails for {', '.join(others)}"
    programs = {str(one.outcome.causes): one for one in result.programs if one.outcome.verdict is not Verdict.PASSED}
    yield from (f"{title}: {program_text(one)}" for one in programs.values())
    missing = _distinct(one for run in result.runs for one in run.missing_validations)
    yield from (f"{title}: {failure_text(one)}" for one in missing[:_MOST_SHOWN])
    warnings = {
        (one.kind, one.file, one.line): one
        for run in result.runs
        for outcome in run.warnings
        for one in outcome.findings
    }
    yield from map(str, list(warnings.values())[:_MOST_SHOWN])
    lacking = [run for run in result.runs if run.gaps]
    yield from (f"{title}: not shown for {run.label}:\n{_indented(_gaps_text(run))}" for run in lacking[:_MOST_SHOWN])
    if others := [run.label for run in lacking[_MOST_SHOWN:]]:
        yield f"{title}: also not shown for {', '.join(others)}"
    said = next(filter(None, map(remarks, result.runs)), [])
    yield from (f"{title}: {text}" for text in [*said, *result.notes, *_reach(result)])
    if result.runs and not result.reference:
        yield f"{title}: there is no reference, so only the checker has judged it, and its results under other tilings"


def table(results: Sequence[Result]) -> str:
    rows = [("operator", "chip", "types", "passed", "refused", "skipped", "failed", "seconds", "result")]
    for result in results:
        counts = [result.counts[verdict] for verdict in (Verdict.PASSED, Verdict.REFUSED, Verdict.SKIPPED)]
        numbers = map(str, (len(result.runs), *counts, len(result.failed_outcomes), f"{result.seconds:.1f}"))
        rows.append((result.name, result.soc, *numbers, result.status))  # type: ignore[arg-type]
    widths = [max(map(len, column)) for column in zip(*rows)]
    align = ["<", "<", *">" * 6, "<"]
    return "\n".join(
        "  ".join(f"{cell:{side}{width}}" for cell, side, width in zip(row, align, widths)).rstrip() for row in rows
    )
