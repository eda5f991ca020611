"""The checker names lines of Python. Each faulty kernel has a twin that it leaves alone."""

import json
import os
import subprocess
import sys
from pathlib import Path

import asc
import asctwin
import numpy as np
import pytest
from kernel_parts import line_of, load, view


@asc.jit
def twice(tensor, count):
    asc.muls(
        tensor,
        tensor[0:],
        2,
        count,
    )


@asc.jit
def faulty(x, waits, count, index):
    tensor = asc.LocalTensor(x.dtype, asc.TPosition.VECIN, 0, 64)
    asc.data_copy(tensor, view(x), 64)  # in
    if waits:
        asc.set_flag(asc.HardEvent.MTE2_V)
        asc.wait_flag(asc.HardEvent.MTE2_V)
    twice(tensor, count)
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)
    asc.data_copy(view(x), tensor, 64)  # out
    table = asc.array(asc.int32, 4, 8)
    asc.printf("", 100 // (table[index] - index * 4))


def findings_of(*args, blocks=1, **options):
    with pytest.raises(asctwin.CheckError) as caught:
        faulty[blocks](np.ones(64, np.float32), *args, **{"check": "error"} | options)
    assert {finding.file for finding in caught.value.findings} == {__file__}
    return {finding.kind: finding for finding in caught.value.findings}


def test_the_twin_is_silent():
    x = np.ones(64, np.float32)
    faulty[1](x, True, 64, 0, check="error")
    assert x.tolist() == [2] * 64


def test_a_missing_flag():
    race = findings_of(False, 64, 0)["pipe-race"]
    assert race.line == line_of(twice, "asc.muls(")
    assert [place.line for place in race.related] == [line_of(faulty, "# in")]
    assert f"in twice, called at {__file__}:{line_of(faulty, 'twice(')}" in str(race)


def test_an_overrun_and_a_race_between_cores():
    assert findings_of(True, 72, 0)["out-of-bounds"].line == line_of(twice, "asc.muls(")
    assert findings_of(True, 64, 0, blocks=2)["core-race"].line in (line_of(faulty, "# in"), line_of(faulty, "# out"))


@pytest.mark.parametrize("index, message", [(4, "the array has 4 elements, but the index is 4"), (2, "division")])
def test_a_fault_stops_the_kernel_also_unchecked(index, message):
    (finding,) = findings_of(True, 64, index, check="off").values()
    assert message in finding.message and finding.line == line_of(faulty, "table[index]")


def test_warn_only_warns():
    with pytest.warns(asctwin.FindingWarning, match="pipe-race") as warnings:
        faulty[1](np.ones(64, np.float32), False, 64, 0, check="warn")
    assert {one.filename for one in warnings} == {__file__}


def test_the_process_mode_holds_without_an_option(tmp_path):
    script = "import numpy, test_findings; test_findings.faulty[1](numpy.ones(64, 'f4'), False, 64, 0)"
    settings = {"ASCTWIN_CHECK": "warn", "ASCTWIN_REPORT": str(tmp_path / "report.json")}
    settings["PYTHONPATH"] = os.pathsep.join(map(str, [Path(__file__).parent, Path(asc.__file__).parents[1]]))
    run = subprocess.run([sys.executable, "-c", script], env=os.environ | settings, capture_output=True, text=True)
    assert run.returncode == 0 and f"{__file__}:{line_of(twice, 'asc.muls(')}: error:" in run.stderr
    assert [one["kind"] for one in json.loads((tmp_path / "report.json").read_text())["findings"]] == ["pipe-race"]


@asc.jit
def unsynchronised(x, y, rows):
    total = asc.LocalTensorAuto(x.dtype, (2, 8))
    asc.duplicate(total, 0, 16)
    asc.wait_flag(asc.HardEvent.V_S)
    for row in range(rows):
        part = load(x + row * 16, 16)
        while part.get_value(0) < 3:
            asc.adds(part, part, 1, 16)
        if row % 2 == 1:
            part.set_value(1, -1)
            asc.data_copy(view(x + row * 16), part, 16)
            asc.data_copy(part, view(x + row * 16), 16)
        asc.add(total, total, part, 16)
    asc.data_copy(view(y), total, total.shape[0] * total.shape[1])


def test_inserted_synchronisation_orders_everything():
    x = np.arange(5, dtype=np.float32).repeat(16)
    y = np.zeros(16, np.float32)
    unsynchronised[1](x, y, 5, check="error", auto_sync=False)
    assert y.tolist() == [16, 8] + [16] * 14
    with pytest.raises(asctwin.CheckError, match="V_S"):
        unsynchronised[1](x, y, 5, check="error", insert_sync=False)
