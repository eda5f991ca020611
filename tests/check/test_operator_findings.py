"""What the checker knows only of operators: their outputs, workspace and build options."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from support import PROJECTS, assert_same, load, place_of, save

FAULTY = PROJECTS / "faulty"
KERNEL = FAULTY / "op_kernel/faulty.cpp"
X = np.arange(64, dtype=np.float32)


@pytest.fixture
def findings(asctwin, tmp_path):
    def run(*arguments, status=0, project=FAULTY):
        files = [*save(tmp_path, "x", X), "-o", "y=y.npy", "--report", "report.json"]
        asctwin("call", project, *files, *arguments, status=status, cwd=tmp_path)
        return json.loads((tmp_path / "report.json").read_text())["findings"]

    return run


@pytest.fixture(scope="module")
def editable(tmp_path_factory):
    return shutil.copytree(FAULTY, tmp_path_factory.mktemp("editable") / "faulty")


def summary(finding):
    return finding["kind"], finding["severity"], f"{Path(finding['file']).name}:{finding['line']}"


def test_a_sound_call_has_an_empty_report(findings, tmp_path):
    assert findings() == []
    assert_same(load(tmp_path / "y.npy"), 2 * X + 1)


def test_an_unwritten_output_is_a_warning(findings, tmp_path):
    (finding,) = findings("-a", "fault=writes_half")
    assert summary(finding)[:2] == ("unwritten-output", "warning")
    assert "output y" in finding["message"]
    assert_same(load(tmp_path / "y.npy")[:32], 2 * X[:32] + 1)


@pytest.mark.parametrize(("mode", "status"), [("error", 3), ("warn", 0)])
def test_a_write_past_an_output(findings, tmp_path, mode, status):
    (finding,) = findings("-a", "fault=writes_past", "--check", mode, status=status)
    assert summary(finding) == ("out-of-bounds", "error", place_of(KERNEL, "writes_past"))
    assert "output y" in finding["message"]
    assert_same(load(tmp_path / "y.npy"), 2 * X + 1)


def test_with_the_checker_off_that_write_goes_through(findings):
    assert findings("-a", "fault=writes_past", "--check", "off") == []


def test_a_workspace_that_tiling_did_not_ask_for(findings):
    (finding,) = findings("-a", "fault=lacks_workspace", status=3)
    assert summary(finding) == ("out-of-bounds", "error", place_of(KERNEL, "lacks_workspace"))
    assert "workspace" in finding["message"]


@pytest.mark.parametrize(
    ("cmake", "races"),
    [
        ("add_ops_compile_options(ALL OPTIONS --cce-auto-sync=off)", True),
        ("set(FLAGS -Werror --cce-auto-sync=off)\r\nadd_ops_compile_options(Faulty OPTIONS ${FLAGS})", True),
        ("add_kernel_sources(COMPUTE_UNITS ascend910b AUTO_SYNC false)", True),
        ("add_kernel_sources(COMPUTE_UNITS ascend950 AUTO_SYNC false)", False),
        ("add_ops_compile_options(Other OPTIONS --cce-auto-sync=off)", False),
        ("# add_ops_compile_options(ALL OPTIONS --cce-auto-sync=off)", False),
    ],
)
def test_the_project_says_whether_barriers_are_added(findings, editable, cmake, races):
    (editable / "CMakeLists.txt").write_text(cmake)
    expected = [("pipe-race", "error", place_of(KERNEL, "needs_auto_sync"))] if races else []
    assert [summary(finding) for finding in findings(project=editable, status=3 if races else 0)] == expected
