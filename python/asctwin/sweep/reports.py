"""The results as text, as JSON and as JUnit's XML."""

from __future__ import annotations

import json
import re
import textwrap
from collections.abc import Iterator, Sequence
from typing import Any
from xml.etree import ElementTree

from asctwin.sweep import cases
from asctwin.sweep.outcomes import Failure, Outcome, Result, Run, Verdict

FORMAT = 1
_MOST_SHOWN = 3


def _indented(text: str) -> str:
    return textwrap.indent(text, "    ")


def failure_text(failure: Failure) -> str:
    heading = f"{failure.outcome.verdict.value}: {cases.described(failure.entry)}"
    return f"{heading}\n{_indented(failure.outcome.message)}\n    to repeat it: {failure.command}"


def idle_text(runs: Sequence[Run]) -> str:
    reasons = {verdict: reason for run in reversed(runs) for verdict, reason in run.reasons.items()}
    lines = [f"the first that was {verdict.value}: {reason}" for verdict, reason in reasons.items()]
    return "\n".join([*lines, "a case file can give shapes, values and attributes that it takes"])


def details(result: Result) -> Iterator[str]:
    """What there is to say beyond the table."""
    if result.error:
        yield f"{result.name}: error: {result.error}"
    shown = list({failure.outcome.cause: failure for failure in reversed(result.failures)}.values())[::-1][:_MOST_SHOWN]
    yield from (f"{result.name}: {failure_text(failure)}" for failure in shown)
    if others := [run.label for run in result.runs if run.failure and run.failure not in shown]:
        yield f"{result.name}: it also fails for {', '.join(others)}"
    warnings = {
        (one.kind, one.file, one.line): one
        for run in result.runs
        for outcome in run.warnings
        for one in outcome.findings
    }
    yield from map(str, list(warnings.values())[:_MOST_SHOWN])
    if idle := [run for run in result.runs if not run.has_computed and not run.failure]:
        yield f"{result.name}: no case ran for {', '.join(run.label for run in idle)}\n{_indented(idle_text(idle))}"
    elif skipped := next((run.reasons[Verdict.SKIPPED] for run in result.runs if Verdict.SKIPPED in run.reasons), None):
        yield f"{result.name}: the reference fails for some cases, such as {skipped}"
    if result.runs and not result.reference:
        yield f"{result.name}: there is no reference, so only the checker has judged it"


def table(results: Sequence[Result]) -> str:
    rows = [("operator", "chip", "types", "passed", "refused", "skipped", "failed", "seconds", "result")]
    for result in results:
        counts = [result.counts[verdict] for verdict in (Verdict.PASSED, Verdict.REFUSED, Verdict.SKIPPED)]
        numbers = map(str, (len(result.runs), *counts, len(result.failures), f"{result.seconds:.1f}"))
        rows.append((result.name, result.soc, *numbers, result.status))  # type: ignore[arg-type]
    widths = [max(map(len, column)) for column in zip(*rows)]
    align = ["<", "<", *">" * 6, "<"]
    return "\n".join(
        "  ".join(f"{cell:{side}{width}}" for cell, side, width in zip(row, align, widths)).rstrip() for row in rows
    )


def _outcomes(result: Result) -> Iterator[Outcome]:
    for run in result.runs:
        yield from [*([run.failure.outcome] if run.failure else []), *run.warnings]


def as_json(results: Sequence[Result]) -> str:
    """The checker's report, with the sweep's results beside the findings."""
    findings: dict[object, Any] = {}
    for outcome in (one for result in results for one in _outcomes(result) if one.findings):
        for finding in json.loads(outcome.report)["findings"]:
            findings.setdefault((finding["kind"], finding["severity"], finding["file"], finding["line"]), finding)
    operators = [
        {
            **{key: getattr(result, key) for key in ("name", "source", "soc", "reference", "status", "error")},
            "seconds": round(result.seconds, 3),
            "runs": [
                {
                    "types": run.types,
                    "counts": {verdict.value: count for verdict, count in run.counts.items()},
                    "failure": run.failure
                    and {
                        "verdict": run.failure.outcome.verdict.value,
                        "message": run.failure.outcome.message,
                        "case": run.failure.entry,
                        "command": run.failure.command,
                    },
                }
                for run in result.runs
            ],
        }
        for result in results
    ]
    return json.dumps({"format": FORMAT, "findings": list(findings.values()), "operators": operators}, indent=2) + "\n"


def _add(parent: ElementTree.Element, tag: str, text: str = "", **attributes: object) -> ElementTree.Element:
    def legal(value: object) -> str:
        return re.sub("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]", "\ufffd", str(value))

    element = ElementTree.SubElement(parent, tag, {name: legal(value) for name, value in attributes.items()})
    element.text = legal(text) or None
    return element


def as_junit(results: Sequence[Result]) -> str:
    root = ElementTree.Element("testsuites")
    for result in results:
        suite = _add(root, "testsuite", name=result.name, time=f"{result.seconds:.3f}")
        for run in result.runs:
            case = _add(suite, "testcase", classname=result.name, name=run.label, time=f"{run.seconds:.3f}")
            if run.failure:
                _add(case, "failure", failure_text(run.failure), message=run.failure.outcome.verdict.value)
            elif not run.has_computed:
                _add(case, "skipped", idle_text([run]), message="no case ran")
        if result.error or result.status == "no case ran":
            whole = _add(suite, "testcase", classname=result.name, name="sweep")
            _add(whole, "error", result.error, message=result.error.partition("\n")[0] or "no case ran")
        suite.set("tests", str(len(suite)))
        for tag, total in (("failure", "failures"), ("error", "errors"), ("skipped", "skipped")):
            suite.set(total, str(len(suite.findall(f"testcase/{tag}"))))
    ElementTree.indent(root)
    return '<?xml version="1.0" encoding="utf-8"?>\n' + ElementTree.tostring(root, "unicode") + "\n"
