"""not-device-code: what the chip's compiler would refuse is a finding, and `cc` and `build` refuse it too."""

import json
import re

import numpy as np
import pytest
from support import PROGRAMS, replace_in, save

SOURCE = PROGRAMS / "kernel/not_device_code.asc"


@pytest.mark.parametrize("chip", ["910b", "950"])
def test_each_marked_line_is_reported_and_no_other(asctwin, tmp_path, chip):
    marks = [re.search(rf"// (both|{chip}): (.*)", line) for line in SOURCE.read_text().splitlines()]
    expected = {number: mark[2] for number, mark in enumerate(marks, 1) if mark}
    # The second run takes its program from the cache.
    for _ in range(2):
        asctwin("run", SOURCE, "--soc", chip, "--report", tmp_path / "report.json", status=3)
        findings = json.loads((tmp_path / "report.json").read_text())["findings"]
        assert {(one["kind"], one["severity"], one["file"]) for one in findings} == {
            ("not-device-code", "error", str(SOURCE))
        }
        assert sorted(one["line"] for one in findings) == list(expected)
        assert all(expected[one["line"]] in one["message"] for one in findings)
    assert asctwin("run", SOURCE, "--soc", chip, "--suppress", "not-device-code").stderr == ""


def test_cc_refuses_it_and_writes_nothing(asctwin, tmp_path):
    (tmp_path / "a.asc").write_text(
        "int Host() { return 1; }\n__global__ __vector__ void k(__gm__ int* y) { *y = Host(); }\n"
    )
    message = asctwin("cc", "-c", "a.asc", status=2, cwd=tmp_path).stderr
    assert "a.asc:2: error: Host is a function of the host" in message and not (tmp_path / "a.o").exists()
    asctwin("cc", "-c", "a.asc", env={"ASCTWIN_SUPPRESS": "not-device-code"}, cwd=tmp_path)
    assert (tmp_path / "a.o").exists()


def test_call_reports_it_and_build_refuses_it(asctwin, tmp_path):
    asctwin("new", tmp_path / "scale")
    replace_in(tmp_path / "scale/op_kernel/scale.cpp", "tiling_.alpha", "float(double(tiling_.alpha))")
    arguments = ["scale", *save(tmp_path, "x", np.ones(8, np.float32)), "-o", "y=y.npy"]
    assert "[not-device-code]" in asctwin("call", *arguments, status=3, cwd=tmp_path).stderr
    assert "[not-device-code]" in asctwin("build", "scale", "-o", "package", status=2, cwd=tmp_path).stderr
    assert not (tmp_path / "package").exists()


def test_a_refused_type_starts_with_the_users_line_and_has_the_vendors_name(asctwin, tmp_path):
    (tmp_path / "a.asc").write_text(
        '#include "kernel_operator.h"\n'
        "__aicore__ void f(AscendC::LocalTensor<bfloat16_t> x) {\n"
        "  AscendC::Exp(x, x, 8);\n}\n"
    )
    lines = asctwin("cc", "-c", "a.asc", status=2, cwd=tmp_path).stderr.splitlines()
    assert re.match(
        r"\S*a.asc:3:\d+: error: Exp does not take this element type on this chip, in .*<bfloat16_t", lines[1]
    )
    assert not any("Float16Format" in line for line in lines)
