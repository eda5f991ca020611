"""An error reaches the exit status and the report, whichever process has it and whatever the program does next."""

import json
import os
import subprocess

import numpy as np
import pytest
from support import PROGRAMS, place_of, replace_in, save

TREE, LIMITS = PROGRAMS / "runtime/process_tree.asc", PROGRAMS / "runtime/limits.asc"
RUN_LIMITS = ["run", "--soc", "950", LIMITS]


@pytest.fixture(scope="module")
def built(asctwin, tmp_path_factory):
    program = tmp_path_factory.mktemp("tree") / "program"
    asctwin("cc", TREE, "-o", program)
    return program


@pytest.fixture(params=["run", "variables"])
def run(request, asctwin, built, tmp_path):
    """Gives the findings of the program, under the command or on its own."""

    def start(*arguments, status, check="error"):
        report = tmp_path / "report.json"
        if request.param == "run":
            asctwin("run", TREE, "--check", check, "--report", report, "--", *arguments, status=status)
        else:
            asctwin.program(built, *arguments, env={"ASCTWIN_CHECK": check, "ASCTWIN_REPORT": report}, status=status)
        findings = json.loads(report.read_text())["findings"]
        return [(one["kind"], f"{os.path.basename(one['file'])}:{one['line']}", one["count"]) for one in findings]

    return start


@pytest.mark.parametrize("where", ["itself", "before_a_child", "child", "fork", "both", "without_handlers"])
def test_an_error_in_any_process_counts(run, where):
    expected = [("out-of-bounds", place_of(TREE, "overruns"), 2 if where == "both" else 1)]
    assert run(where, "faulty", status=3) == expected
    assert run(where, "faulty", status=0, check="warn") == expected
    assert run(where, "correct", status=0) == []


@pytest.mark.parametrize("check", ["error", "off"])
@pytest.mark.parametrize("where, line", [("kernel_exit", "exits"), ("kernel__exit", "skips the handlers")])
def test_a_kernel_that_exits_has_failed(run, where, line, check):
    assert run(where, "faulty", status=3, check=check) == [("bad-argument", place_of(TREE, line), 1)]
    assert run(where, "correct", status=0, check=check) == []


def test_a_suppressed_error_fails_nothing(asctwin):
    assert asctwin("run", TREE, "--suppress", "out-of-bounds", "--", "child", "faulty").stderr == ""


def test_a_stream_gets_the_report_once(asctwin):
    printed = asctwin("run", TREE, "--report", "/dev/stdout", "--", "both", "faulty", status=3).stdout
    assert [one["count"] for one in json.loads(printed)["findings"]] == [2]


@pytest.mark.parametrize(
    "old, new, told",
    [
        ("  tiling->count =", "  std::exit(0);\n  tiling->count =", "exit(0) was called"),
        ("namespace ops {", "static const int kLeft = (std::exit(0), 0);\nnamespace ops {", "has ended the process"),
    ],
)
def test_host_code_that_exits_has_failed(asctwin, tmp_path, old, new, told):
    asctwin("new", tmp_path / "scale")
    replace_in(tmp_path / "scale/op_host/scale.cpp", old, new)
    arguments = [*save(tmp_path, "x", np.ones(8, np.float32)), "-o", "y=y.npy"]
    assert told in asctwin("call", "scale", *arguments, status=2, cwd=tmp_path).stderr


def test_an_endless_launch_is_a_timeout(asctwin):
    result = asctwin(*RUN_LIMITS, "--", "spin", 2**63, env={"ASCTWIN_TIMEOUT": 0.3}, status=3)
    assert f"{place_of(LIMITS, 'spins')}: error: the launch did not end within 0.3 s" in result.stderr
    assert "[timeout]" in result.stderr


def test_waiting_for_a_processor_is_no_timeout(asctwin):
    """The launch needs a fraction of its limit, but gets about a twentieth of one processor."""
    asctwin(*RUN_LIMITS, "--", "spin", 1)
    pinned = ["taskset", "-c", str(min(os.sched_getaffinity(0)))]
    rivals = [subprocess.Popen([*pinned, "sh", "-c", "while kill -0 $PPID; do :; done"]) for _ in range(20)]
    try:
        command = [*pinned, asctwin.path, *RUN_LIMITS, "--", "spin", 150_000_000]
        assert asctwin.program(*command, env={"ASCTWIN_TIMEOUT": 1.5}).stderr == ""
    finally:
        for rival in rivals:
            rival.kill()
            rival.wait()


def test_the_report_says_where_the_checker_has_reached_a_limit(asctwin, tmp_path):
    report = tmp_path / "report.json"
    printed = asctwin(*RUN_LIMITS, "--report", report, "--", "crowd", 200).stderr
    (note,) = json.loads(report.read_text())["notes"]
    assert "more than 160 cores" in note and printed == f"asctwin: note: {note}\n"
    assert asctwin(*RUN_LIMITS, "--report", report, "--", "crowd", 100).stderr == ""
    assert "notes" not in json.loads(report.read_text())
