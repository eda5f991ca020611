"""`asctwin ut`, on a project whose own tests also cover the API that such tests use."""

import json
import shutil

import pytest
from support import PROJECTS, place_of

PROJECT = PROJECTS / "unit_tested"
KERNEL = PROJECT / "op_kernel/unit_tested.cpp"


def only(name):
    return "--gtest_also_run_disabled_tests", f"--gtest_filter=*{name}"


def test_runs_both_kinds_and_leaves_the_project_alone(asctwin, tmp_path):
    before = sorted(PROJECT.rglob("*"))
    result = asctwin("ut", PROJECT, "--report", "report.json", "--", "--gtest_output=xml:results/", cwd=tmp_path)
    assert result.stdout.endswith(
        "host tests on Ascend910B1: 8 of 8 passed\nkernel tests on Ascend910B1: 3 of 3 passed\n"
    )
    assert json.loads((tmp_path / "report.json").read_text())["findings"] == []
    assert sorted(file.name for file in (tmp_path / "results").iterdir()) == ["host_tests.xml", "kernel_tests.xml"]
    assert sorted(PROJECT.rglob("*")) == before


@pytest.mark.parametrize(
    ("name", "status", "message"),
    [
        ("Fails", 1, "host tests on Ascend910B1: 0 of 1 passed"),
        ("Crashes", 1, "the program ended in Host.DISABLED_Crashes"),
        ("Skips", 2, "no test ran"),
        ("NoSuchTest", 2, "no test ran"),
    ],
)
def test_status(asctwin, name, status, message):
    result = asctwin("ut", PROJECT, "--only", "host", "--", *only(name), status=status)
    assert message in result.stdout + result.stderr


def test_a_finding_names_the_kernels_line(asctwin, tmp_path):
    result = asctwin("ut", PROJECT, "--report", tmp_path / "report.json", "--", *only("Overruns"), status=3)
    assert "kernel tests on Ascend910B1: 0 of 1 passed" in result.stdout
    (finding,) = json.loads((tmp_path / "report.json").read_text())["findings"]
    assert finding["kind"] == "out-of-bounds"
    assert f"{finding['file']}:{finding['line']}".endswith(place_of(KERNEL, "adds"))


def test_under_warn_only_a_kernel_that_stops_fails(asctwin):
    assert "out-of-bounds" in asctwin("ut", PROJECT, "--check", "warn", "--", *only("Overruns")).stderr
    assert "called Trap" in asctwin("ut", PROJECT, "--check", "warn", "--", *only("Traps"), status=1).stdout


def test_bad_input(asctwin, tmp_path):
    assert "there are no tests" in asctwin("ut", PROJECTS / "faulty", status=2).stderr
    assert "must be host or kernel, but got 'api'" in asctwin("ut", PROJECT, "--only", "api", status=2).stderr
    # This compiler finds no system header for the file that first needs GoogleTest.
    (tmp_path / "cxx").write_text('case "$*" in *unit_test_main*) exec g++ -nostdinc "$@";; esac\nexec g++ "$@"\n')
    assert "GoogleTest is not installed" in asctwin("ut", PROJECT, env={"CXX": f"sh {tmp_path}/cxx"}, status=2).stderr

    project = shutil.copytree(PROJECTS / "faulty", tmp_path / "算子 one")
    (project / "tests/ut/op_host/arch35").mkdir(parents=True)
    (project / "tests/ut/op_host/arch35/test_later.cpp").write_text("")
    result = asctwin("ut", project, status=2)
    assert "left out arch35/test_later.cpp" in result.stdout
    assert "no test ran" in result.stderr
    (project / "tests/ut/op_host/test_broken.cpp").write_text("\n#error broken here\n")
    assert "test_broken.cpp:2:" in asctwin("ut", project, status=2).stderr


def test_cc_builds_a_kernel_test_with_both_builds(asctwin, tmp_path):
    (tmp_path / "tiling.h").write_text(
        '#include "kernel_operator.h"\nstruct Step { uint32_t perCore; float step; };\nREGISTER_TILING_DEFAULT(Step);\n'
    )
    sources = [KERNEL, PROJECT / "tests/ut/op_kernel/test_unit_tested.cpp"]
    flags = [
        "-D__CCE_KT_TEST__",
        "-DDTYPE_X=float",
        "-DDTYPE_Y=float",
        "-include",
        "tiling.h",
        "-lgtest_main",
        "-lgtest",
    ]
    asctwin("cc", *sources, *flags, "-o", "tests", cwd=tmp_path)
    assert "[  PASSED  ] 2 tests" in asctwin.program(tmp_path / "tests", "--gtest_filter=Kernel.*").stdout
    result = asctwin.program(tmp_path / "tests", *only("Overruns"), env={"ASCTWIN_CHECK": "error"}, status=1)
    assert place_of(KERNEL, "adds") in result.stderr
