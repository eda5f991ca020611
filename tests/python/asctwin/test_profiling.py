"""Profiles that are taken from Python."""

import json
import runpy

import asctwin
import numpy as np
import pytest
from support import ROOT


def test_only_the_launches_within_the_block_are_there(tmp_path):
    selu, x = asctwin.load("Selu"), np.ones(1 << 16, np.float32)
    selu(x)
    with asctwin.profile() as taken:
        selu(x)
        with pytest.raises(asctwin.Error, match="once its `with` has ended"):
            str(taken)
        with pytest.raises(asctwin.Error, match="cannot be nested"), asctwin.profile():
            pass
    selu(x)
    (launch,) = taken.launches
    assert launch["routes"] == {"GM->UB": x.nbytes, "UB->GM": x.nbytes}
    assert "Task Duration" in str(taken)
    taken.save_report(tmp_path / "report.json")
    assert json.loads((tmp_path / "report.json").read_text())["launches"] == [launch]
    taken.save_html(tmp_path / "page.html")
    assert f'"duration_us":{launch["duration_us"]}' in (tmp_path / "page.html").read_text()


def test_a_python_kernel_has_its_own_name_and_lines():
    example = ROOT / "examples/add.py"
    with asctwin.profile() as taken:
        runpy.run_path(str(example))
    (launch,) = taken.launches
    assert launch["kernel"] == "add"
    (adding,) = (line for line in launch["lines"] if "V" in line["pipes"])
    assert "asc.add(" in example.read_text().splitlines()[adding["line"] - 1]
    assert adding["pipes"]["V"]["lanes"] == 1 << 16
