"""Runs Jittor's own Ascend tests, unmodified, and holds each to the call log. scripts/test-jittor.sh starts it.

Usage: run.py FOLDER_FOR_LOGS
"""

import os
import re
import sys
import unittest
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

from expected import FAILURES, TESTS, WITHOUT_CALLS

MODULES = ["jittor.test.test_acl", "jittor.test.test_aclop"]


@contextmanager
def output_to(path):
    """That of Jittor's C++ too."""
    saved = {number: os.dup(number) for number in (1, 2)}
    with path.open("w") as file:
        for number in saved:
            os.dup2(file.fileno(), number)
    try:
        yield
    finally:
        sys.stdout.flush()
        for number, original in saved.items():
            os.dup2(original, number)
            os.close(original)


def tests_in(suite):
    for member in suite:
        yield from tests_in(member) if isinstance(member, unittest.TestSuite) else [member]


def judge(name, result, output, calls):
    """The verdict, and what to print about it."""
    if result.skipped:
        return "FAILED", f"Jittor skips it: {result.skipped[0][1]}"
    if refused := [call for call in calls if " refused with " in call]:
        return "FAILED", refused[0]
    if re.search("fallback.cpu", output):
        return "FAILED", "it fell back to the CPU"
    trace = "".join(text for _, text in result.errors + result.failures)
    if name in FAILURES:
        symptom, reason = FAILURES[name]
        if symptom in trace:
            return "failed as expected", reason
        return "FAILED", f"it was expected to fail at `{symptom}`\n{trace}"
    if not trace and bool(calls) == (name in WITHOUT_CALLS):
        return "FAILED", "it was not expected to call aclnn" if calls else "it did not call aclnn"
    return "FAILED" if trace else "passed", trace


def main(folder):
    folder.mkdir(parents=True, exist_ok=True)
    log = folder / "calls.log"
    log.write_text("")
    os.environ["ASCTWIN_CALL_LOG"] = str(log)
    import jittor

    if not jittor.compiler.has_acl:
        sys.exit("Jittor did not turn its Ascend back end on")
    print(f"Jittor compiles operators as it meets them. Each test's output goes to {folder}.", flush=True)
    verdicts, operators = Counter(), Counter()
    with log.open() as lines:
        for test in tests_in(unittest.defaultTestLoader.loadTestsFromNames(MODULES)):
            name = test.id().removeprefix("jittor.test.")
            output = folder / f"{name}.txt"
            with output_to(output):
                result = test.run(unittest.TestResult())
            calls = lines.read().splitlines()
            verdict, remark = judge(name, result, output.read_text(errors="replace"), calls)
            print(f"{name}: {verdict}, {len(calls)} aclnn calls. {remark}".rstrip(), flush=True)
            verdicts[verdict] += 1
            operators.update(re.match(r"\w+", call)[0] for call in calls)

    print(", ".join(f"{count} {verdict}" for verdict, count in verdicts.items()))
    print(f"{sum(operators.values())} calls of {len(operators)} aclnn operators are in {log}")
    if verdicts["FAILED"] or verdicts["passed"] + verdicts["failed as expected"] != TESTS:
        sys.exit(f"not all of the {TESTS} tests did as expected")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
