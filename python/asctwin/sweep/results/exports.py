"""The results in the forms that other programs read."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any
from xml.etree import ElementTree

from asctwin import _native
from asctwin._errors import Error
from asctwin.sweep.cases import files
from asctwin.sweep.results import coverage, reports
from asctwin.sweep.results.outcomes import Failure, Outcome, Result, Run, Verdict

FORMAT = 1


def _outcomes(result: Result) -> Iterator[Outcome]:
    yield from (one.outcome for one in result.programs)
    for run in result.runs:
        yield from [*(one.outcome for one in run.failures), *run.warnings]


def _failure(failure: Failure) -> dict[str, Any]:
    outcome = failure.outcome
    told = {
        "verdict": outcome.verdict.value,
        "message": outcome.message,
        "case": failure.entry,
        "command": failure.command,
    }
    return told | ({"doubt": failure.excuse} if failure.excuse else {})


def _run(run: Run) -> dict[str, Any]:
    return {
        "types": run.types,
        "counts": {verdict.value: count for verdict, count in run.counts.items()},
        "gaps": run.gaps,
        "remarks": reports.remarks(run),
        "failure": _failure(run.failures[0]) if run.failures else None,
        "failures": list(map(_failure, run.failures)),
        "missing_validations": list(map(_failure, run.missing_validations)),
        "largest_errors": run.largest_errors,
        "keys": sorted(run.launched_keys),
    }


def as_json(results: Sequence[Result]) -> str:
    """The checker's report, with the sweep's results beside the findings."""
    findings: dict[object, Any] = {}
    for outcome in (one for result in results for one in _outcomes(result) if one.findings):
        for finding in json.loads(outcome.report)["findings"]:
            findings.setdefault((finding["fingerprint"], finding["file"], finding["line"]), finding)
    operators = [
        {
            **{key: getattr(result, key) for key in ("name", "source", "soc", "reference", "status", "error", "notes")},
            "seconds": round(result.seconds, 3),
            "runs": list(map(_run, result.runs)),
            "programs": [
                {"name": one.name, "verdict": one.outcome.verdict.value, "message": one.outcome.message}
                for one in result.programs
            ],
            "unreached_keys": result.unreached_keys,
            "unreached_lines": {
                file: ranges for file, own in result.lines.items() if (ranges := coverage.unreached_ranges(own))
            },
        }
        for result in results
    ]
    return json.dumps({"format": FORMAT, "findings": list(findings.values()), "operators": operators}, indent=2) + "\n"


def as_sarif(results: Sequence[Result]) -> str:
    return _native.as_sarif(as_json(results))


def as_lcov(results: Sequence[Result]) -> str:
    return coverage.as_lcov(coverage.merged(result.lines for result in results))


def as_case_file(results: Sequence[Result]) -> str:
    """A case is only known to be valid on its own chip, so it names that if there are several."""
    tested = [result for result in results if result.runs]
    if len({(result.source, result.name) for result in tested}) > 1:
        raise Error(f"--save-cases needs one operator, but there are {len(tested)}; choose one, or give --op")
    entries = [
        entry | ({"soc": result.soc} if len(tested) > 1 else {})
        for result in tested
        for run in result.runs
        for entry in run.kept
    ]
    if not entries:
        raise Error("--save-cases has nothing to write, since no case ran")
    return files.text_of(entries)


def _add(parent: ElementTree.Element, tag: str, text: str = "", **attributes: object) -> ElementTree.Element:
    def legal(value: object) -> str:
        return re.sub("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]", "\ufffd", str(value))

    element = ElementTree.SubElement(parent, tag, {name: legal(value) for name, value in attributes.items()})
    element.text = legal(text) or None
    return element


def as_junit(results: Sequence[Result]) -> str:
    root, names = ElementTree.Element("testsuites"), [(one.source, one.name) for one in results]
    titles = {id(one): one.name + f" on {one.soc}" * (names.count((one.source, one.name)) > 1) for one in results}
    for result in results:
        suite = _add(root, "testsuite", name=titles[id(result)], time=f"{result.seconds:.3f}")
        for run in result.runs:
            case = _add(suite, "testcase", classname=titles[id(result)], name=run.label, time=f"{run.seconds:.3f}")
            if run.failures:
                text = "\n".join(map(reports.failure_text, run.failures))
                _add(case, "failure", text, message=run.failures[0].outcome.verdict.value)
            elif run.gaps:
                _add(case, "failure", "\n".join(run.gaps), message=run.gaps[0].partition("\n")[0])
            if said := [*map(reports.failure_text, run.missing_validations), *reports.remarks(run)]:
                _add(case, "system-out", "\n".join(said))
        for program in result.programs:
            case, verdict = (
                _add(suite, "testcase", classname=titles[id(result)], name=program.name),
                program.outcome.verdict,
            )
            if verdict is not Verdict.PASSED:
                _add(
                    case, "failure" if verdict.is_failure else "skipped", program.outcome.message, message=verdict.value
                )
        if result.has_built and not result.error:
            _add(suite, "testcase", classname=titles[id(result)], name="build", time=f"{result.seconds:.3f}")
        if result.error or result.is_left_out:
            whole, text = (
                _add(suite, "testcase", classname=titles[id(result)], name="sweep"),
                result.error or result.notes[0],
            )
            _add(whole, "error" if result.error else "skipped", text, message=text.partition("\n")[0])
        suite.set("tests", str(len(suite)))
        if result.notes:
            _add(suite, "system-out", "\n".join(result.notes))
        for tag, total in (("failure", "failures"), ("error", "errors"), ("skipped", "skipped")):
            suite.set(total, str(len(suite.findall(f"testcase/{tag}"))))
    ElementTree.indent(root)
    return '<?xml version="1.0" encoding="utf-8"?>\n' + ElementTree.tostring(root, "unicode") + "\n"
