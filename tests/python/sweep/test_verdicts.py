"""`asctwin test` passes only what it has shown, and names whatever it has left out."""

import json
import os
import subprocess
import sys
from xml.etree import ElementTree

import pytest

HOST, KERNEL, GOLDEN = "op_host/scale.cpp", "op_kernel/scale.cpp", "tests/assets/golden.py"
COUNT = "  tiling->count = x.GetShapeSize();\n"
FLOATS = ("--types", "float32")
SMALL = ("--case", '{"inputs": {"x": [100]}}')


def junit_texts(path, tag):
    return ["".join(one.itertext()) for one in ElementTree.parse(path).iter(tag)]


def test_a_type_that_ran_no_case_fails(sweep, scale, tmp_path):
    project = scale((GOLDEN, "def golden(x, alpha):\n    assert x.itemsize == 4\n    return x * alpha"))
    printed, report = sweep(project, "--types", "float32,float16", "--junit", tmp_path / "junit.xml", status=1)
    assert "not shown for float16" in printed and report["operators"][0]["status"] == "incomplete"
    (failure,) = junit_texts(tmp_path / "junit.xml", "failure")
    assert "no case ran" in failure and "AssertionError" in failure
    sweep(project, *FLOATS)


def test_a_type_that_cannot_be_swept_fails(sweep, scale):
    project = scale((HOST, "ge::DT_BF16", "ge::DT_COMPLEX32"))
    assert "NumPy cannot hold complex32" in sweep(project, *SMALL, status=1)[0]
    sweep(project, *SMALL, *FLOATS)


def test_a_reference_that_raises_on_most_cases_fails(sweep, scale, tmp_path):
    project = scale()
    for largest, status in ((2, 1), (1_000_000, 0)):
        (project / GOLDEN).write_text(f"def golden(x, alpha):\n    assert x.size <= {largest}\n    return x * alpha")
        printed, _ = sweep(project, *FLOATS, "--case", "{}", status=status)
        assert ("the reference raised for" if status else "the reference fails for some cases") in printed


def test_each_stated_case_must_run(sweep, scale, tmp_path):
    refusal = "  if (*context->GetAttrs()->GetFloat(0) == 7 || x.GetShapeSize() % 2 == 1) return ge::GRAPH_FAILED;\n"
    project = scale((HOST, COUNT, COUNT + refusal), (GOLDEN, "    return", "    assert alpha != 9\n    return"))
    entries = {
        "x=float32[3] was refused": {"inputs": {"x": [3]}},
        "x=float32[5] was refused": {"sizes": {"n": [4, 5]}},
        "alpha=7": {"attributes": {"alpha": {"any": [2, 7]}}},
        "alpha=9 was skipped": {"inputs": {"x": [4]}, "attributes": {"alpha": 9}},
        "a tensor may have 268435456 elements": {"inputs": {"x": [2**20, 2**20]}},
        "a formula divides by zero or gives a negative length": {"inputs": {"x": ["n - 4"]}, "sizes": {"n": [2, 6]}},
    }
    # Open sizes may be refused, even if a choice has only been tried with those.
    fine = [{"attributes": {"alpha": {"any": list(range(10, 70))}}}, {"inputs": {"x": [0]}}]
    cases = tmp_path / "cases.json"
    cases.write_text(json.dumps({"format": 1, "cases": [*entries.values(), *fine]}))
    printed, report = sweep(project, *FLOATS, "--cases", cases, "--junit", tmp_path / "junit.xml", status=1)
    gaps = report["operators"][0]["runs"][0]["gaps"]
    assert len(gaps) == len(entries)
    for number, (gap, told) in enumerate(zip(gaps, entries), 1):
        assert gap.startswith(f"case {number} of {cases}: ") and told in gap
        assert gap.partition("\n")[0] in printed and gap in junit_texts(tmp_path / "junit.xml", "failure")[0]
    cases.write_text(json.dumps({"format": 1, "cases": fine}))
    sweep(project, *FLOATS, "--cases", cases)


@pytest.mark.parametrize("blocks", [0, 70000])
def test_tiling_that_succeeds_with_an_illegal_block_dim_fails(sweep, scale, blocks):
    project = scale((HOST, "SetBlockDim(", f"SetBlockDim(tiling->count == 2 ? {blocks} : "))
    printed, _ = sweep(project, *FLOATS, status=1)
    assert "bad tiling: x=float32[2]" in printed and f"1 to 65535 blocks, but got {blocks}" in printed


@pytest.mark.parametrize(
    "fault, told", [("__builtin_trap()", "crashed at"), ("for (volatile int i = 0;; ++i) {}", "timed out")]
)
def test_a_failure_under_a_shrunken_ub_is_named(sweep, scale, tmp_path, fault, told):
    project = scale((HOST, COUNT, f"{COUNT}  if (ubBytes < 100000) {fault};\n"))
    printed, report = sweep(project, *FLOATS, "--case", "{}", "--timeout", "2", "--junit", tmp_path / "junit.xml")
    assert "14 cases are inconclusive" in printed and told in printed
    assert "refused" not in report["operators"][0]["runs"][0]["counts"]
    assert told in junit_texts(tmp_path / "junit.xml", "system-out")[0]


def test_outputs_are_compared_in_shape(sweep, scale):
    project = scale((GOLDEN, "def golden(x, alpha): return (x * alpha).reshape(x.shape[::-1])"))
    printed, _ = sweep(project, *FLOATS, status=1)
    assert "but the reference's is" in printed
    sweep(project, *FLOATS, "--case", '{"inputs": {"x": [3, 3]}}')


@pytest.mark.parametrize("check", ["error", "off"])
def test_an_unwritten_output_fails_without_a_reference(sweep, scale, check):
    project = scale((GOLDEN,), (KERNEL, "DataCopyPad(y_[at], y, exactLength)", "DataCopy(y_[at], y, count / 8 * 8)"))
    options = [*FLOATS, "--check", check]
    assert "nothing wrote y[96]; 4 of 100 elements" in sweep(project, *options, *SMALL, status=1)[0]
    sweep(project, *options, *SMALL, "--suppress", "unwritten-output")
    # These values have the bytes with which outputs start.
    poison = json.dumps({"inputs": {"x": {"shape": [96], "values": [2.8460418e26]}}})
    sweep(project, *options, "--case", poison)


def test_a_guessed_shape_is_not_held_against_the_kernel(sweep, scale):
    edits = [(GOLDEN,), (HOST, "    SetInferShape(InferShape);\n", ""), (HOST, "x != y,", "false,")]
    printed, report = sweep(scale(*edits), *FLOATS)
    assert "it was guessed to be the first input's" in printed

    project = scale(*edits, (KERNEL, "y_[at]", "y_[at + 8]"), name="other/scale")
    printed, report = sweep(project, *FLOATS, status=2)
    assert "Give the shape in a case file" in printed and report["findings"] == []
    stated = '{"inputs": {"x": [8]}, "outputs": {"y": [8]}}'
    assert "[out-of-bounds]" in sweep(project, *FLOATS, "--case", stated, status=3)[0]


def test_guessed_inputs_turn_positive_for_a_reference_that_refuses_others(sweep, scale):
    project = scale((GOLDEN, "    return ", "    assert (x > 0).all()\n    return "))
    _, report = sweep(project, *FLOATS)
    assert report["operators"][0]["runs"][0]["counts"]["passed"] >= 20


def test_a_layer_that_does_not_build_fails(sweep, scale):
    project = scale(("op_api/aclnn_scale.cpp", "this is not C++"))
    printed, _ = sweep(project, *FLOATS, *SMALL, status=2)
    assert "aclnn_scale.cpp:1" in printed and "--without-op-api" in printed
    sweep(project, *FLOATS, *SMALL, "--without-op-api")


def test_each_project_in_a_folder_is_tested_or_named(sweep, scale, tmp_path):
    folder = scale(name="ops/family/plain").parents[1]
    (folder / "linked").symlink_to(scale(name="linked"))
    (folder / "circle").symlink_to(folder)
    (folder / "broken").symlink_to("nowhere")
    (folder / "half/op_host").mkdir(parents=True)
    for part in ("op_host", "op_kernel"):
        (folder / ".hidden" / part).mkdir(parents=True)
    printed, report = sweep(folder, *FLOATS, *SMALL, "--junit", tmp_path / "junit.xml")
    statuses = {os.path.basename(one["source"]): one["status"] for one in report["operators"]}
    assert statuses == {"plain": "passed", "linked": "passed"} | dict.fromkeys(
        ["broken", "half", ".hidden"], "left out"
    )
    assert "it has op_host, but no op_kernel" in printed and len(junit_texts(tmp_path / "junit.xml", "skipped")) == 3


def test_an_operator_of_another_chip_is_tested_on_that_or_named(sweep, scale):
    project = scale()
    host = (project / HOST).read_text()
    definition = host[host.index("class Scale") : host.rindex("}  // namespace ops")]
    other = definition.replace("Scale", "Late").replace('"ascend910b", "ascend910_93", ', "")
    (project / HOST).write_text(f"{host}namespace ops {{\n{other}}}\n")
    for soc, status in (([], "passed"), (["--soc", "910B"], "left out")):
        _, report = sweep(project, *FLOATS, *SMALL, *soc, on_every_chip=True)
        assert {one["name"]: one["status"] for one in report["operators"]} == {"Scale": "passed", "Late": status}
        chips = [one["soc"][:9] for one in report["operators"] if one["name"] == "Scale"]
        assert chips == ["Ascend910", "Ascend950"][: 1 if soc else 2]


@pytest.mark.parametrize(
    "arguments, told",
    [
        (["--types", "float32,flaot16"], "but one is 'flaot16'"),
        (["--types", "float32,uint64"], "--types uint64: error: no combination"),
        (["--case", '{"types": {"x": ["float32", "fp16"]}}'], "but one is 'fp16'"),
        (["--case", "{}", "--cases", __file__], "excludes"),
    ],
)
def test_nothing_that_is_named_is_passed_over(sweep, arguments, told):
    assert told in sweep("Relu6", *arguments, status=2)[0]


def test_a_busy_machine_gives_the_same_verdict(environment, tmp_path):
    """The reference needs a tenth of its limit, but gets about a twentieth of one processor."""
    golden = tmp_path / "golden.py"
    golden.write_text("""if True:
        import os, subprocess, time
        def golden(x):
            os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
            spin = ["sh", "-c", "while kill -0 %d; do :; done 2>/dev/null" % os.getpid()]
            rivals = [subprocess.Popen(spin, start_new_session=True) for _ in range(20)]
            end = time.thread_time() + 0.4
            while time.thread_time() < end:
                pass
            for rival in rivals:
                rival.kill()
            return x.clip(0, 6)
    """)
    command = [
        sys.executable,
        "-m",
        "asctwin",
        "test",
        "Relu6",
        *FLOATS,
        *SMALL,
        "--golden",
        golden,
        "--timeout",
        "0.1",
    ]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
