"""The rules for an operator's host code, its tiling data, and the memory that its caller gives it."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from support import PROGRAMS, PROJECTS, assert_same, load, save

PROJECT = PROJECTS / "careless"
SLIPS = re.findall(r"^  (\w+),$", (PROJECT / "op_kernel/careless_tiling.h").read_text(), re.MULTILINE)
X = np.arange(64, dtype=np.float32)


@pytest.fixture(scope="module")
def package(asctwin, tmp_path_factory):
    folder = tmp_path_factory.mktemp("careless") / "package"
    asctwin("build", PROJECT, "-o", folder)
    return folder


@pytest.fixture
def call(asctwin, package, tmp_path):
    def run(slip, *options, x=X, status=0):
        inputs = [*save(tmp_path, "x", x), *save(tmp_path, "factor", np.float32([3]))]
        options = ["-a", f"slip={SLIPS.index(slip)}", "-o", "y=y.npy", "--report", "report.json", *options]
        asctwin("call", package, *inputs, *options, status=status, cwd=tmp_path)
        return json.loads((tmp_path / "report.json").read_text())["findings"]

    return run


def line_of(finding):
    return Path(finding["file"]).read_text().splitlines()[finding["line"] - 1]


def test_the_twin_is_silent(call, tmp_path):
    assert call("None", x=X[:0]) == call("DividesByCount") == call("None", "--strict") == []
    assert_same(load(tmp_path / "y.npy"), 3 * X)


@pytest.mark.parametrize(
    ("slip", "kind", "severity", "status", "told"),
    [
        ("ReadsValues", "bad-argument", "error", 2, "the values of input x"),
        ("TriesForValues", "bad-argument", "warning", 0, "the values of input x"),
        ("IntAsFloat", "bad-argument", "error", 3, "as float"),
        ("IntAsBool", "bad-argument", "warning", 0, "as bool"),
        ("NarrowInt", "bad-argument", "error", 3, "as int32_t"),
        ("ListOfInt32", "bad-argument", "error", 3, "as a list of int32_t"),
        ("LeavesScaleUnset", "uninitialized", "warning", 0, "bytes [16, 20) of the tiling data, a field"),
        ("SavesTooLittle", "uninitialized", "warning", 0, "tiling saved only 16"),
        ("ReadsWorkspaceAsTiling", "bad-argument", "error", 3, "last argument"),
        ("WritesInput", "out-of-bounds", "warning", 0, "of input x"),
    ],
)
def test_a_slip_is_reported_at_its_line(call, slip, kind, severity, status, told):
    (finding,) = call(slip, status=status)
    assert (finding["kind"], finding["severity"]) == (kind, severity)
    assert told in finding["message"] and slip in line_of(finding).partition("//")[2]


def test_tiling_is_tried_on_empty_outputs_only_under_the_checker(call):
    (finding,) = call("DividesByCount", x=X[:0], status=3)
    assert "every output is empty" in finding["message"] and "DividesByCount" in line_of(finding)
    assert call("DividesByCount", "--check", "off", x=X[:0]) == []


@pytest.mark.parametrize(
    ("case", "options", "expected"),
    [
        ("sound", ["--strict"], []),
        ("short_output", [], [("error", "output y must lie within")]),
        ("output_in_the_padding", [], [("warning", "output y must lie within")]),
        ("short_workspace", [], [("error", "the workspace must lie within")]),
        ("read_of_padding", [], []),
        ("read_past_align32", [], [("warning", "32 bytes past its end")]),
    ],
)
def test_arguments_are_held_to_their_allocations(asctwin, package, tmp_path, case, options, expected):
    report = tmp_path / "report.json"
    status = 3 if any(severity == "error" for severity, _ in expected) else 0
    arguments = [PROGRAMS / "aclnn/allocations.cpp", "--report", report, *options, "--", case]
    asctwin("run", *arguments, env={"ASCEND_CUSTOM_OPP_PATH": package}, status=status)
    findings = json.loads(report.read_text())["findings"]
    assert [(each["kind"], each["severity"]) for each in findings] == [("out-of-bounds", one) for one, _ in expected]
    assert all(text in each["message"] for each, (_, text) in zip(findings, expected))
