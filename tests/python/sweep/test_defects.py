"""Each planted defect is found, and shrunk to the smallest case that shows it."""

import json
import re
import shlex
from xml.etree import ElementTree

import pytest
from support import PROJECTS

PROJECT = PROJECTS / "defects"
KERNEL = PROJECT / "op_kernel/defects.cpp"
DEFECTS = re.findall(r"^  (\w+),$", (PROJECT / "op_kernel/defects_tiling.h").read_text(), re.MULTILINE)
# A tile has this many floats where tiling is told of a quarter of the UB, and this many otherwise.
SMALL_TILE, TILE = 6080, 24512


def place(comment):
    (number,) = (at for at, line in enumerate(KERNEL.read_text().splitlines(), 1) if line.endswith(f"// {comment}"))
    return f"{KERNEL}:{number}"


def planted(defect):
    return json.dumps({"inputs": {"scale": [1]}, "attributes": {"defect": DEFECTS.index(defect)}})


def failure_in(report):
    ((run,),) = (operator["runs"] for operator in report["operators"])
    return run["failure"]


def test_the_twin_passes(sweep):
    printed, report = sweep(PROJECT, "--case", planted(DEFECTS[0]))
    (operator,) = report["operators"]
    assert (operator["status"], report["format"], report["findings"]) == ("passed", 1, [])
    assert operator["runs"][0]["counts"]["passed"] > 40 and re.search(r"Defects +Ascend910B1 +1 .* passed\n", printed)


@pytest.mark.parametrize(
    "defect, status, size, told",
    [
        ("DropsTheRemainder", 1, 65, ["y[64] is", "no core wrote it", f"core 0 at {place('writes')}"]),
        ("OverlapsTheShares", 3, 65, ["[core-race]", place("writes")]),
        ("OvercommitsTheUb", 3, 2 * 24576 + 1, ["[local-memory-full]", place("too large"), "tiled for 2 cores"]),
        ("CrashesInTiling", 1, 2 * TILE + 1, ["the tiling of Defects crashed at", "op_host/defects.cpp:"]),
        ("SkipsTheLastTile", 1, 2 * SMALL_TILE + 1, [f"y[{SMALL_TILE}] is", "no core wrote it"]),
        ("RoundsTheCopyUp", 3, 1, ["[out-of-bounds]", place("writes")]),
        ("StridesByBytes", 1, 2 * SMALL_TILE + 1, [f"y[{SMALL_TILE}] is", f"written by core 0 at {place('writes')}"]),
        ("MisalignsTheTile", 3, 9, ["[misaligned]", place("computes")]),
        ("ForgetsTheQueue", 3, 1, ["[pipe-race]", place("computes")]),
        ("NarrowsTheCount", 1, 385, ["y[0] is 0.0", "256 of 385 elements are wrong"]),
        ("Exits", 1, 101, ["the tiling of Defects crashed at", "_exit(7) was called"]),
    ],
)
def test_a_defect_is_found_and_shrunk(sweep, defect, status, size, told):
    printed, report = sweep(PROJECT, "--case", planted(defect), status=status)
    assert failure_in(report)["case"]["inputs"]["x"]["shape"] == [size], printed
    assert [text for text in told if text not in printed] == [], printed
    assert bool(report["findings"]) >= (status == 3)


def test_the_printed_command_repeats_the_failure(sweep):
    _, report = sweep(PROJECT, "--case", planted("StridesByBytes"), "--seed", "5", status=1)
    _, again = sweep(*shlex.split(failure_in(report)["command"])[2:], status=1)
    assert failure_in(again) == failure_in(report)
    assert again["operators"][0]["runs"][0]["counts"] == {"wrong": 1}


def test_a_hang_ends_one_operator_and_not_the_run(sweep, tmp_path):
    for defect, status, text in (("NeverEnds", 3, str(KERNEL)), ("HangsInTiling", 1, "did not answer within")):
        case = {"inputs": {"x": [8], "scale": [1]}, "attributes": {"defect": DEFECTS.index(defect)}}
        printed, _ = sweep(PROJECT, "--case", json.dumps(case), "--timeout", "0.3", status=status)
        assert text in printed

    printed, report = sweep("nowhere", "Relu6", "--types", "int32", "--junit", tmp_path / "junit.xml", status=2)
    assert [one["status"] for one in report["operators"]] == ["error", "checked"]
    assert "Relu6: there is no reference, so only the checker has judged it" in printed
    suites = ElementTree.parse(tmp_path / "junit.xml").getroot()
    assert [(suite.get("tests"), suite.get("errors")) for suite in suites] == [("1", "1"), ("1", "0")]


def test_a_reference_that_waits_for_a_child_is_held_to_the_time_limit(sweep, tmp_path):
    golden = tmp_path / "golden.py"
    golden.write_text("import subprocess\ndef golden(x):\n    subprocess.run(['sleep', '600'])\n")
    printed, _ = sweep("Relu6", "--types", "int32", "--golden", golden, "--timeout", "0.3", status=2)
    assert "golden.py did not answer within 4.3 s" in printed


def test_check_warn_prints_without_failing(sweep):
    printed, report = sweep(PROJECT, "--case", planted("ForgetsTheQueue"), "--check", "warn")
    assert "[pipe-race]" in printed and report["findings"][0]["kind"] == "pipe-race"


def test_a_run_in_which_no_case_ran_fails(sweep):
    printed, report = sweep(PROJECT, "--case", '{"inputs": {"x": [2, 2, "n"]}}', status=1)
    assert report["operators"][0]["status"] == "no case ran" and "x may have two axes at most" in printed
