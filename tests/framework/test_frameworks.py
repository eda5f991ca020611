"""What frameworks need besides operators: the exports, tolerance of their habits, and the call log."""

import json
from pathlib import Path

import pytest
from support import PROGRAMS, cases_of, features_package, place_of

LOGGED = {
    "a_scalar_outlives_its_value": ["aclnnAdd(self=float32[2], other=float32[], alpha=3, out=float32[2])"],
    "members_of_a_list_go_before_it": ["aclnnCat(tensors=[float32[2], float32[1]], dim=0, out=float32[3])"],
    "a_layer_of_the_library": [
        "aclnnIndexPutImpl(selfRef=float32[3], indices=[int64[1]], values=float32[1], accumulate=true)"
    ],
    "frees_of_null_and_after_the_end": [],
}

CONCEDED = {
    "range": "aclnnRangeGetWorkspaceSize: out must have the shape [4], but has [3]",
    "index": "aclnnIndexGetWorkspaceSize: out must have the shape [1, 3], but has [3]",
    "mask": "aclnnIndex: out must have the shape [2, 3], but has [1, 2, 3]",
    "nonzero": "out must have a row for each of the 6 elements of self, but its shape is [1, 2]",
    "product": "out must have the shape [2], but has [2, 1]",
    "batches": "self must have 3 dimensions, but its shape is [1, 2, 3, 3]",
    "pool": "gradOutput must have the shape [1, 1, 3, 3], but has [1, 1, 2, 2]",
    "sum": "out must have the shape [1, 1], but has []",
    "slice": "must be float32, as varRef is, but is int32; inputValue must have the shape [1, 3], but has [3]",
    "quotient": "out must be able to hold a result of float32, but is int32",
}


@pytest.fixture(scope="module")
def run_case(asctwin, tmp_path_factory):
    folder = tmp_path_factory.mktemp("framework")
    script = """
        eval "$("$0" env)"
        $tikcc_path -std=c++14 -I "$ASCEND_TOOLKIT_HOME/include" "$1" -L "$ASCEND_TOOLKIT_HOME/lib64" \\
            -lacl_op_compiler -lascendcl -lnnopbase -lopapi -pthread -o program
    """
    source = PROGRAMS / "aclnn/framework_calls.cpp"
    asctwin.program("sh", "-ec", script, asctwin.path, source, env={"nvcc_path": ""}, cwd=folder)
    env = {"LD_LIBRARY_PATH": asctwin.path.resolve().parents[1] / "lib64", "ASCTWIN_CHECK": "error"}

    def run(case, log="", **options):
        return asctwin.program(folder / "program", case, env=env | {"ASCTWIN_CALL_LOG": log}, **options)

    return run


@pytest.mark.parametrize("case", cases_of("aclnn/framework_calls.cpp"))
def test_habits_pass_in_silence(run_case, case):
    result = run_case(case)
    assert (result.stdout, result.stderr) == (f"{case} passed\n", "")


def test_each_call_that_only_jittor_gets_away_with_is_one_warning(asctwin, tmp_path):
    source, report = PROGRAMS / "aclnn/concessions.cpp", tmp_path / "report.json"
    assert asctwin("run", source).stderr == ""
    assert asctwin("run", source, "--check", "off", "--", "faulty").stderr == ""
    asctwin("run", source, "--report", report, "--", "faulty")
    findings = json.loads(report.read_text())["findings"]
    assert len(findings) == len(CONCEDED)
    for finding, (comment, rule) in zip(findings, CONCEDED.items()):
        assert (finding["kind"], finding["severity"], finding["count"]) == ("bad-argument", "warning", 1)
        assert f"{Path(finding['file']).name}:{finding['line']}" == place_of(source, comment)
        assert finding["message"].endswith(rule)


def test_processes_append_their_calls_to_the_log(run_case, tmp_path):
    for case in LOGGED:
        run_case(case, tmp_path / "log")
    assert (tmp_path / "log").read_text().splitlines() == [line for lines in LOGGED.values() for line in lines]


def test_the_log_gives_each_refusal_one_line(run_case):
    first, second, layer = run_case("both_phases_after_a_refusal", "stderr").stderr.splitlines()
    assert first == "aclnnAddGetWorkspaceSize refused with 161001: other must not be null"
    assert second == "aclnnAdd refused with 161001: the aclOpExecutor must not be null"
    assert layer.startswith("aclnnRelu6GetWorkspaceSize refused with 161002: ")
    assert "[2]" in layer and "[1]" in layer


@pytest.mark.parametrize(
    ("case", "start"),
    [
        ("offset_input", "aclnnShift(x=float32[3], bias=null, y=float32[3])\n"),
        ("strided_in_place", "aclnnIncrement(x=float32[4])\n"),
        ("lists", "aclnnDoubleEach(x=[float32[2], float32[2]], y=[float32[2], float32[2]])\n"),
        ("attributes", "aclnnEcho(x=float32[1], y=float32[15], whole=-9, flag=true, real=1.5, text=z, ints=[-4, 5, 6]"),
        ("null_arguments", "aclnnShiftGetWorkspaceSize refused with 161001: "),
    ],
)
def test_the_log_has_a_packages_generated_calls(asctwin, tmp_path_factory, case, start):
    env = {"ASCEND_CUSTOM_OPP_PATH": features_package(asctwin, tmp_path_factory), "ASCTWIN_CALL_LOG": "stderr"}
    assert asctwin("run", PROGRAMS / "aclnn/aclnn_calls.cpp", "--", case, env=env).stderr.startswith(start)


def test_a_log_that_cannot_be_written_is_refused(run_case, tmp_path):
    result = run_case("a_layer_of_the_library", tmp_path / "absent/log", status=1)
    assert f"ASCTWIN_CALL_LOG: cannot write to {tmp_path}/absent/log: No such file" in result.stderr


@pytest.mark.parametrize(
    ("settings", "compiler"),
    [
        ("nvcc_path=", "g++"),
        ("nvcc_path= cc_path=clang++", "clang++"),
        ("nvcc_path= tikcc_path=", ""),
        ("nvcc_path=/cuda/nvcc", "unset"),
        ("PATH=$PWD", "unset"),
        ("PATH=$PWD nvcc_path=", "g++"),
    ],
)
def test_the_exports_turn_jittors_back_end_on_unless_it_has_cuda(asctwin, tmp_path, settings, compiler):
    (tmp_path / "nvcc").touch(0o755)
    script = f"""
        unset nvcc_path cc_path tikcc_path
        export {settings}
        eval "$("$0" env)"
        echo "${{tikcc_path-unset}}"
    """
    assert asctwin.program("sh", "-ec", script, asctwin.path, cwd=tmp_path).stdout == f"{compiler}\n"
