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
_MOST_SHOWN, _MOST_GAPS_SHOWN = 3, 20


def _indented(text: str) -> str:
    return textwrap.indent(text, "    ")


def failure_text(failure: Failure) -> str:
    heading = f"{failure.outcome.verdict.value}: {cases.described(failure.entry)}"
    return f"{heading}\n{_indented(failure.outcome.message)}\n    to repeat it: {failure.command}"


def remarks(run: Run) -> list[str]:
    """About the cases that have neither passed nor failed it."""
    said = []
    if Verdict.INCONCLUSIVE in run.reasons:
        said.append(
            f"{run.counts[Verdict.INCONCLUSIVE]} cases are inconclusive, since they fail under a UB that no chip has, "
            f"such as {run.reasons[Verdict.INCONCLUSIVE]}"
        )
    if Verdict.SKIPPED in run.reasons and not run.gaps:
        said.append(f"the reference fails for some cases, such as {run.reasons[Verdict.SKIPPED]}")
    return said


def _gaps_text(run: Run) -> str:
    more = [f"and {len(run.gaps) - _MOST_GAPS_SHOWN} more, which --report and --junit name"]
    return "\n".join(run.gaps[:_MOST_GAPS_SHOWN] + more * (len(run.gaps) > _MOST_GAPS_SHOWN))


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
    lacking = [run for run in result.runs if run.gaps]
    yield from (
        f"{result.name}: not shown for {run.label}:\n{_indented(_gaps_text(run))}" for run in lacking[:_MOST_SHOWN]
    )
    if others := [run.label for run in lacking[_MOST_SHOWN:]]:
        yield f"{result.name}: also not shown for {', '.join(others)}"
    said = [remark for run in result.runs for remark in remarks(run)]
    yield from (f"{result.name}: {text}" for text in [*said[:_MOST_SHOWN], *result.notes])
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
            **{key: getattr(result, key) for key in ("name", "source", "soc", "reference", "status", "error", "notes")},
            "seconds": round(result.seconds, 3),
            "runs": [
                {
                    "types": run.types,
                    "counts": {verdict.value: count for verdict, count in run.counts.items()},
                    "gaps": run.gaps,
                    "remarks": remarks(run),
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
            elif run.gaps:
                _add(case, "failure", "\n".join(run.gaps), message=run.gaps[0].partition("\n")[0])
            if said := remarks(run):
                _add(case, "system-out", "\n".join(said))
        if result.has_built and not result.error:
            _add(suite, "testcase", classname=result.name, name="build", time=f"{result.seconds:.3f}")
        if result.error or result.is_left_out:
            whole, text = _add(suite, "testcase", classname=result.name, name="sweep"), result.error or result.notes[0]
            _add(whole, "error" if result.error else "skipped", text, message=text.partition("\n")[0])
        suite.set("tests", str(len(suite)))
        if result.notes:
            _add(suite, "system-out", "\n".join(result.notes))
        for tag, total in (("failure", "failures"), ("error", "errors"), ("skipped", "skipped")):
            suite.set(total, str(len(suite.findall(f"testcase/{tag}"))))
    ElementTree.indent(root)
    return '<?xml version="1.0" encoding="utf-8"?>\n' + ElementTree.tostring(root, "unicode") + "\n"
