"""What users have stored with a release opens in every later one."""

import json
import platform
import re
import shutil

import numpy as np
import pytest
from support import PROGRAMS, PROJECTS, ROOT, assert_same, load, save, scale_project

RELEASED = PROJECTS.parent / "released"
LIBRARY = "op_api/lib/libcust_opapi.so"


@pytest.fixture(params=["0.1.0", "0.2.0"])
def packages(asctwin, tmp_path, request):
    asctwin.program("tar", "-xf", RELEASED / request.param / "packages.tar.xz", "-C", tmp_path)
    return tmp_path


def test_a_package_runs(asctwin, packages):
    x = np.arange(-4, 33, dtype=np.float16)
    asctwin("call", "scale", *save(packages, "x", x), "-a", "alpha=3", "-o", "y=y.npy", cwd=packages)
    assert_same(load(packages / "y.npy"), 3 * x)
    asctwin("call", "celu", *save(packages, "x", x), "-a", "alpha1=0", "-o", "y=y.npy", cwd=packages)
    assert_same(load(packages / "y.npy"), np.maximum(x, 0))


@pytest.mark.skipif(platform.machine() != "x86_64", reason="the released libraries are for x86-64")
def test_a_packages_library_loads_as_it_is(asctwin, packages):
    assert asctwin("run", PROGRAMS / "aclnn/two_packages.cpp", "--", packages / "scale" / LIBRARY).stdout == "3\n"
    printed = asctwin("run", PROGRAMS / "aclnn/loaded_celu.cpp", "--", packages / "celu" / LIBRARY).stdout
    np.testing.assert_allclose([float(word) for word in printed.split()], [2 * np.expm1(-0.5), 2], rtol=1e-5)


def test_building_over_a_package_replaces_only_its_own_files(asctwin, tmp_path_factory, packages):
    package = packages / "celu"
    mine = [package / name for name in ("notes.txt", "op_api/include/aclnn_mine.h", "bin/run.sh")]
    for file in mine:
        file.write_text("mine")
    asctwin("build", scale_project(asctwin, tmp_path_factory), "-o", package)
    assert [file.read_text() for file in mine] == ["mine"] * 3
    assert list(package.rglob("*celu*")) == []


def test_a_case_file_states_the_same_cases(asctwin, tmp_path_factory, tmp_path):
    project, report = scale_project(asctwin, tmp_path_factory), tmp_path / "report.json"
    asctwin("test", project, "--cases", RELEASED / "0.1.0/cases.json", "--report", report)
    on_each_chip = json.loads(report.read_text())["operators"]
    counts = [{run["types"]["x"]: run["counts"] for run in operator["runs"]} for operator in on_each_chip]
    assert counts == 2 * [{"float32": {"passed": 9}, "float16": {"passed": 9}, "bfloat16": {"passed": 1}}]


def test_a_report_is_recognised_and_keeps_its_keys(asctwin, tmp_path):
    def shape_of(value):
        if isinstance(value, dict):
            return {key: shape_of(one) for key, one in value.items()}
        return [shape_of(one) for one in value[:1]] if isinstance(value, list) else type(value)

    released = json.loads((RELEASED / "0.1.0/report.json").read_text())
    report = shutil.copy(RELEASED / "0.1.0/report.json", tmp_path / "report.json")
    asctwin("run", ROOT / "examples/missing_flag.asc", "--report", report, status=3)
    today = json.loads(report.read_text())
    assert today != released and today["format"] == released["format"]
    # This key is the only one that a finding has gained since.
    assert all(finding.pop("fingerprint") for finding in today["findings"])
    assert shape_of(today) == shape_of(released)
    assert [one["kind"] for one in today["findings"]] == [one["kind"] for one in released["findings"]]


def test_a_baseline_goes_on_hiding_its_findings(asctwin, tmp_path):
    run = ("run", shutil.copy(RELEASED / "0.2.0/race.asc", tmp_path))
    assert "[pipe-race]" in asctwin(*run, status=3).stderr
    assert "[pipe-race]" not in asctwin(*run, "--baseline", RELEASED / "0.2.0/baseline.json").stderr


def test_a_profile_can_be_compared_with(asctwin):
    said = asctwin("profile", ROOT / "examples/double_buffer.asc", "--compare", RELEASED / "0.2.0/profile.json")
    assert re.search(r"mish +18\.80 ->", said.stdout)
