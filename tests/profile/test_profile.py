"""`asctwin profile`: its counts against those worked out by hand, its advice, and its outputs."""

import json
import re
import shutil
import subprocess
from html import unescape
from pathlib import Path

import numpy as np
import pytest
from support import ROOT, place_of, save, scale_project

WASTE = ROOT / "tests/profile/waste.asc"
MISH = ROOT / "examples/double_buffer.asc"
# In the order in which waste.asc launches them, each before its mended twin.
ADVICE = {
    "no-overlap": "load",
    "pipe-all": "barrier",
    "short-copy": "load",
    "misaligned-copy": "load",
    "bank-conflict": "compute",
    "scalar-loop": "scalar",
    "unbalanced-cores": "kernel",
    "idle-cores": "kernel",
}


@pytest.fixture(scope="module")
def launches_of(asctwin, tmp_path_factory):
    def run(*arguments, **options):
        report = tmp_path_factory.mktemp("profile") / "report.json"
        asctwin("profile", "--report", report, *arguments, **options)
        content = json.loads(report.read_text())
        assert content["format"] == 1
        return content["launches"]

    return run


@pytest.fixture(scope="module")
def waste(launches_of):
    return launches_of(WASTE)


def place(entry):
    return f"{Path(entry['file']).name}:{entry['line']}"


@pytest.mark.parametrize("kind", ADVICE)
def test_advice_names_the_line_and_the_gain_and_spares_the_twin(waste, kind):
    index = 2 * list(ADVICE).index(kind)
    wasteful, mended = waste[index : index + 2]
    assert [(advice["kind"], place(advice)) for advice in wasteful["advice"]] == [(kind, place_of(WASTE, ADVICE[kind]))]
    assert mended["advice"] == []
    assert wasteful["advice"][0]["gain_us"] == pytest.approx(wasteful["duration_us"] - mended["duration_us"], rel=0.1)


def test_counts_of_a_tiled_kernel(waste):
    launch = waste[1]
    tiles, tile = 48 * 32, 4096
    assert (launch["kernel"], launch["chip"], launch["blocks"], launch["bound_by"]) == ("waste", "Ascend910B1", 48, "V")
    assert launch["routes"] == {"GM->UB": tiles * tile * 4}
    counts = {name: (pipe["instructions"], pipe["bytes"], pipe["lanes"]) for name, pipe in launch["pipes"].items()}
    assert counts == dict.fromkeys(["MTE3", "S", "M", "MTE1", "FIX"], (0, 0, 0)) | {
        "MTE2": (tiles, tiles * tile * 4, 0),
        "V": (8 * tiles, 8 * tiles * tile * 4, 8 * tiles * tile),
    }
    assert [core["pipes"]["V"]["instructions"] for core in launch["cores"]] == [8 * 32] * 48
    assert {place(line): list(line["pipes"]) for line in launch["lines"]} == {
        place_of(WASTE, "load"): ["MTE2"],
        place_of(WASTE, "compute"): ["V"],
    }
    assert [(buffer["offset"], buffer["bytes"]) for buffer in launch["buffers"]] == [
        (0, 16384),
        (16384, 16384),
        (32768, 65536),
    ]
    assert waste[10]["pipes"]["S"]["instructions"] == tiles * tile


def test_counts_of_a_matmul(launches_of):
    (launch,) = launches_of(ROOT / "examples/matmul_gelu.asc")
    m, n, k = 500, 256, 200
    assert launch["pipes"]["M"]["multiply_adds"] == m * n * k
    assert launch["routes"]["L0C->UB"] == launch["routes"]["UB->GM"] == 4 * m * n
    # Each of the eight vector cores has its rows of A loaded, and all of B.
    assert launch["routes"]["GM->L1"] == 2 * (m * k + 8 * k * n)


def test_counts_of_registers_and_threads_also_beside_the_checker(asctwin, launches_of, tmp_path):
    arguments = ROOT / "tests/profile/units_950.asc", "--npu-arch=dav-3510"
    registers, straight, transposed, diverging, unaligned = launches = launches_of(*arguments)
    assert (registers["pipes"]["V"]["instructions"], registers["pipes"]["V"]["lanes"]) == (1 + 3 * 10, 2 * 640)
    assert straight["threads"] == {"warps": 32, "accesses": 64, "gm_lines": 64, "bank_conflicts": 0, "barriers": 0}
    assert transposed["threads"]["gm_lines"] == 32 + 32 * 32
    assert (diverging["threads"]["accesses"], diverging["threads"]["gm_lines"]) == (3 + 1, 3 + 1)
    assert unaligned["threads"]["accesses"] == 2 * 2
    assert (registers["accuracy"]["kind"], straight["accuracy"]["kind"]) == ("register", "SIMT")
    assert transposed["duration_us"] > straight["duration_us"]

    asctwin("run", *arguments, env={"ASCTWIN_PROFILE": tmp_path / "profile.json"})
    assert json.loads((tmp_path / "profile.json").read_text())["launches"] == launches


@pytest.mark.parametrize(
    "program", [WASTE, ROOT / "examples/matmul_gelu.asc", ROOT / "tests/profile/relay.asc"], ids=lambda path: path.stem
)
def test_the_host_s_threads_change_nothing(launches_of, program):
    assert launches_of(program, env={"ASCTWIN_THREADS": 1}) == launches_of(program, env={"ASCTWIN_THREADS": 5})


def test_a_core_waits_for_the_slowest_at_a_barrier(launches_of):
    apart, relayed = launches_of(ROOT / "tests/profile/relay.asc")
    work = max(core["pipes"]["V"]["busy_us"] for core in apart["cores"])
    assert relayed["duration_us"] - apart["duration_us"] == pytest.approx(work, rel=0.05)


def test_an_operator_from_files_and_from_a_case(asctwin, launches_of, tmp_path_factory, tmp_path):
    project = scale_project(asctwin, tmp_path_factory)
    inputs = save(tmp_path, "x", np.ones((64, 1024), np.float32))
    (called,) = launches_of(project, *inputs, "-a", "alpha=2")
    assert called["routes"] == {"GM->UB": 64 * 1024 * 4, "UB->GM": 64 * 1024 * 4}
    case = {"inputs": {"x": [64, 1024]}, "attributes": {"alpha": 2}, "types": {"x": ["float32"]}, "soc": "Ascend910B"}
    assert launches_of(project, "--case", json.dumps(case))[0] == called


def test_compare_fails_past_the_threshold(asctwin, tmp_path):
    fast, slow = tmp_path / "fast.json", tmp_path / "slow.json"
    asctwin("profile", MISH, "-DBUFFERS=2", "--report", fast)
    failed = asctwin("profile", MISH, "--report", slow, "--compare", fast, "--max-slowdown", 10, status=1)
    assert re.search(r"mish .* -> .* \(\+\d\d\.\d%\)", failed.stdout)
    asctwin("profile", MISH, "--compare", fast)
    asctwin("profile", MISH, "-DBUFFERS=2", "--compare", slow, "--max-slowdown", 0)


def test_the_trace_has_a_row_for_each_pipe_and_says_when_it_is_cut(asctwin, tmp_path):
    def events_of(program):
        asctwin("profile", program, "--trace", tmp_path / "trace.json")
        return json.loads((tmp_path / "trace.json").read_text())["traceEvents"]

    events = events_of(MISH)
    rows = {event["tid"]: event["args"]["name"] for event in events if event["name"] == "thread_name"}
    assert sorted(rows.values()) == sorted(["MTE2", "V", "MTE3"] * 48)
    launch, *slices = (event for event in events if event["ph"] == "X")
    assert launch["args"]["has_every_instruction"]
    assert len(slices) == 48 * 16 * 7
    load, exp = slices[:2]
    assert (load["name"], rows[load["tid"]], exp["name"], rows[exp["tid"]]) == ("DataCopy", "MTE2", "Exp", "V")
    assert exp["ts"] == pytest.approx(load["ts"] + load["dur"], abs=0.002)
    assert "Exp(" in MISH.read_text().splitlines()[int(exp["args"]["source"].rpartition(":")[2]) - 1]

    events = events_of(ROOT / "tests/profile/relay.asc")
    assert not next(event for event in events if event["ph"] == "X")["args"]["has_every_instruction"]
    assert 1 < sum(event["name"] == "process_name" for event in events) < 48


def test_the_page_draws_and_keeps_the_user_s_text_as_text(asctwin, tmp_path):
    markup = "</script><img src=x onerror=document.body.remove()>"
    source = tmp_path / "算子 <b>.asc"
    source.write_bytes(
        MISH.read_bytes().replace(
            b"in.EnQue(values);", b"in.EnQue(values);  // " + markup.encode() + " 中文".encode("gbk")
        )
    )
    asctwin("profile", source, "--html", tmp_path / "page.html")
    browser = shutil.which("chromium") or shutil.which("chromium-browser") or "google-chrome"
    options = [
        "--headless",
        "--no-sandbox",
        "--disable-gpu",
        "--disable-background-networking",
        f"--user-data-dir={tmp_path}/browser",
    ]
    shown = subprocess.run(
        [browser, *options, "--dump-dom", (tmp_path / "page.html").as_uri()],
        capture_output=True,
        text=True,
        check=True,
        timeout=120,
    ).stdout
    drawn = shown.partition("<main")[2].partition("</main>")[0]
    assert re.findall(r'<section id="(\w+)"', drawn) == ["timeline", "pipes", "roofline", "memories", "source"]
    assert "<canvas" in drawn
    assert "NaN" not in drawn
    assert "<img" not in drawn
    for text in (markup, "算子 <b>.asc:", "mish: about", "no-overlap"):
        assert text in unescape(drawn)


@pytest.mark.parametrize("option", ["--report", "--trace", "--html", "--compare"])
def test_another_file_is_refused_and_stays_whole(asctwin, tmp_path, option):
    precious = tmp_path / "precious.json"
    precious.write_text('{"format": 1, "findings": []}')
    assert "precious.json" in asctwin("profile", MISH, option, precious, status=2).stderr
    assert precious.read_text() == '{"format": 1, "findings": []}'


def test_a_failed_run_writes_no_report(asctwin, tmp_path):
    source = tmp_path / "fails.asc"
    source.write_text("int main() { return 7; }\n")
    asctwin("profile", source, "--report", tmp_path / "report.json", status=7)
    assert not (tmp_path / "report.json").exists()
