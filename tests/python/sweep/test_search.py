"""The sweep starts from what a project carries, and searches outward from there."""

import json
import re
import shlex

import pytest
from support import PROJECTS, place_of

HOST, KERNEL, GOLDEN = "op_host/channel_scale.cpp", "op_kernel/channel_scale.cpp", "tests/assets/golden.py"
BRIEF = ("--budget", "24")
# As a spreadsheet saves it, with a row that is disabled and one that makes no sense.
TTK = (
    "tests/st/ttk_kernel_channel_scale.csv",
    "\ufefftestcase_name,op_name,input_shapes,input_dtypes,output_shapes,output_dtypes,attributes,input_data_ranges,"
    "is_enabled\r\n"
    "损坏,channel_scale,((2,,,,,,True\r\n"
    """off,channel_scale,"((1,1,1,1),(1,1,1))","('float32',)",,,{'shift': 'big'},,False\r\n"""
    """first,channel_scale,"((2,5,6,7),(5,1,1))","('float32','float32')","((2,5,6,7),)","('float32',)","""
    "{'shift': 0.5},"
    '"((-1,1,nan,-inf),(1,2))",True\r\n',
)
EXAMPLE = (
    "examples/test_aclnn_channel_scale.cpp",
    """#include <vector>
#include "acl/acl.h"
#include "aclnnop/aclnn_channel_scale.h"
aclTensor* Filled(std::vector<int64_t> shape, size_t count, size_t allocated) {
  std::vector<float> values(count);
  for (size_t i = 0; i < count; ++i) values[i] = 0.25F * i;
  void* memory = nullptr;
  aclrtMalloc(&memory, 4 * allocated, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemcpy(memory, 4 * allocated, values.data(), 4 * allocated, ACL_MEMCPY_HOST_TO_DEVICE);
  return aclCreateTensor(shape.data(), shape.size(), ACL_FLOAT, nullptr, 0, ACL_FORMAT_ND, shape.data(),
                         shape.size(), memory);
}
int main() {
  aclInit(nullptr);
  aclrtSetDevice(0);
  aclTensor *x = Filled({2, 5, 6, 7}, 420, 420), *scale = Filled({5, 1, 1}, 5, 5), *y = Filled({2, 5, 6, 7}, 420, 420);
  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;
  if (aclnnChannelScaleGetWorkspaceSize(x, scale, 0.5, y, &size, &executor) != 0) return 1;
  return aclnnChannelScale(nullptr, size, executor, nullptr) + aclrtSynchronizeDevice() + aclFinalize();
}
""",
)
TILING_TEST = (
    "tests/ut/op_host/test_channel_scale_tiling.cpp",
    """#include <gtest/gtest.h>
#include "op_tiling_context_builder.h"
gert::Tensor Floats(std::initializer_list<int64_t> shape) {
  return {{shape, shape}, {ge::FORMAT_ND, ge::FORMAT_ND, {}}, ge::DT_FLOAT};
}
void Build(gert::Tensor x, gert::Tensor scale) {
  gert::OpTilingContextBuilder builder;
  builder.OpType("ChannelScale").IOInstanceNum({1, 1}, {1}).InputTensors({&x, &scale}).OutputTensors({&x});
  EXPECT_NE(builder.AppendAttr(0.5F).Build().GetContext(), nullptr);
}
TEST(Tiling, Refuses) { Build(Floats({8, 8}), Floats({8})); }
TEST(Tiling, TakesMuch) { Build(Floats({4, 24, 96, 100}), Floats({24, 1, 1})); }
""",
)


def atk_tensor(name, shape):
    return {"name": name, "type": "tensor", "dtype": "fp32", "shape": shape, "range_values": [-5, 5]}


ATK_INPUTS = [
    atk_tensor("self", [2, 5, 6, 7]),
    atk_tensor("weight", [5, 1, 1]),
    {"name": "bias", "type": "attr", "dtype": "double", "shape": None, "range_values": 0.5},
]
ATK = (
    "tests/st/aclnnChannelScale/atk_aclnnChannelScale.json",
    json.dumps([{"aclnn_name": "ChannelScale", "api_type": "scaled", "inputs": ATK_INPUTS}]),
)
EXECUTOR = (
    "tests/st/aclnnChannelScale/executor_aclnnChannelScale.py",
    """from atk.tasks.api_execute import register
from atk.tasks.api_execute.base_api import BaseApi

@register("scaled")
class Scaled(BaseApi):
    def __call__(self, input_data, with_output=False):
        given = input_data.kwargs
        return given["self"] * given["weight"].reshape(1, -1, 1, 1) + given["bias"]
""",
)
LAYER = [
    (
        "op_api/aclnn_channel_scale.h",
        """#include "aclnn/aclnn_base.h"
extern "C" aclnnStatus aclnnChannelScaleGetWorkspaceSize(const aclTensor* self, const aclTensor* weight,  // 输入
    double bias, aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
extern "C" aclnnStatus aclnnChannelScale(void* workspace, uint64_t size, aclOpExecutor* executor, aclrtStream stream);
""",
    ),
    (
        "op_api/aclnn_channel_scale.cpp",
        """#include "aclnn_channel_scale.h"
#include "opdev/make_op_executor.h"
aclnnStatus aclnnChannelScaleGetWorkspaceSize(const aclTensor* self, const aclTensor* weight, double bias,
    aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** result) {
  auto owner = CREATE_EXECUTOR();
  aclOpExecutor* executor = owner.get();
  const float shift = bias > 1 ? bias : bias;
  const auto status = ADD_TO_LAUNCHER_LIST_AICORE(ChannelScale, OP_INPUT(self, weight), OP_OUTPUT(out), OP_ATTR(shift));
  *workspaceSize = executor->GetWorkspaceSize();
  owner.ReleaseTo(result);
  return status;
}
aclnnStatus aclnnChannelScale(void* workspace, uint64_t size, aclOpExecutor* executor, aclrtStream stream) {
  return CommonOpExecutorRun(workspace, size, executor, stream);
}
""",
    ),
]
# Only a plane of several tiles, with a shorter last one, shows this.
LONG_TAIL = (KERNEL, "Std::min(kTileLength, tiling.planeLength - start)", "kTileLength")


def only_run(report):
    ((run,),) = (operator["runs"] for operator in report["operators"])
    return run


def test_no_guess_finds_its_shapes_and_unreadable_files_are_named(sweep, edited):
    printed, report = sweep(edited("channel_scale", (TTK[0], TTK[1].replace(",", ";")), (ATK[0], "[{")), status=1)
    assert report["operators"][0]["status"] == "no case ran"
    assert f"{TTK[0]} is not used: " in printed and f"{ATK[0]} is not used: " in printed


@pytest.mark.parametrize("carried", [TTK, EXAMPLE, TILING_TEST, ATK], ids=["ttk", "example", "tiling test", "atk"])
def test_one_example_leads_to_every_key(sweep, edited, carried):
    _, report = sweep(edited("channel_scale", carried), *BRIEF)
    run = only_run(report)
    assert run["keys"] == [1, 2] and run["counts"]["passed"] > 40 and run["missing_validations"] == []


def test_coverage_names_what_was_never_reached(sweep, edited, tmp_path):
    project = edited("channel_scale", TTK)
    printed, report = sweep(project, *BRIEF, "--coverage", tmp_path / "lcov.info")
    assert f"1 of its rows for TTK cannot be read, such as {TTK[0]}:2" in printed
    assert report["operators"][0]["unreached_keys"] == [3] and "no case ran with the tiling keys 3" in printed
    assert f"it never came to {place_of(project / KERNEL, 'never reached')}\n" in printed
    records = {
        re.search(r"SF:(.*)", record)[1]: dict(re.findall(r"DA:(\d+),(\d+)", record))
        for record in (tmp_path / "lcov.info").read_text().split("end_of_record")[:-1]
    }
    lines = {
        comment: place_of(project / KERNEL, comment).split(":")[1]
        for comment in ("never reached", "one tile", "several tiles")
    }
    assert [records[str(project / KERNEL)][line] for line in lines.values()] == ["0", "1", "1"]
    assert "1" in records[str(project / HOST)].values()


def test_code_that_only_an_exception_would_run_is_not_counted(asctwin, sweep, tmp_path):
    asctwin("new", tmp_path / "scale")
    sweep(tmp_path / "scale", *BRIEF, "--coverage", tmp_path / "lcov.info")
    counts = re.findall(r"DA:\d+,(\d+)", (tmp_path / "lcov.info").read_text())
    assert len(counts) > 40 and set(counts) == {"1"}


def test_a_seed_gives_the_same_cases_and_they_can_be_saved(sweep, edited, tmp_path):
    project, saved = edited("channel_scale", TTK), [tmp_path / f"{name}.json" for name in ("first", "second", "other")]
    for path, seed in zip(saved, "556"):
        sweep(project, *BRIEF, "--seed", seed, "--save-cases", path)
    assert saved[0].read_text() == saved[1].read_text()
    _, report = sweep(project, "--cases", saved[2])
    assert only_run(report)["keys"] == [1, 2]
    saved[0].write_text('{"format": 1, "cases": [{}]}')
    assert "would replace" in sweep(project, "--save-cases", saved[0], status=2)[0]


def test_an_attribute_that_sizes_the_output_is_varied_as_a_length(sweep, scale):
    host, kernel = "op_host/scale.cpp", "op_kernel/scale.cpp"
    length = "gert::Shape({*context->GetAttrs()->GetInt(1)})"
    filler = [
        (host, "*context->GetInputShape(0);", f"{length};"),
        (host, "x != y,", "x.GetShapeSize() == 0,"),
        (host, "count = x.", "count = y."),
        (host, "    SetInferShape(", '    Attr("length").AttrType(OPTIONAL).Int(3);\n    SetInferShape('),
        (kernel, "DataCopyPad(x, x_[at], exactLength, {});", ""),
        (kernel, "Muls(y, x, tiling_.alpha, count);", "Duplicate(y, tiling_.alpha, count);"),
        (GOLDEN, "import numpy\ndef golden(x, alpha, length): return numpy.full(length, alpha)"),
    ]
    sweep(scale(*filler), *BRIEF, "--types", "float32")
    faulty = scale(*filler, (kernel, "y_[at]", "y_[begin]"), name="faulty/scale")
    assert "[unwritten-output]" in sweep(faulty, *BRIEF, "--types", "float32", status=3)[0]


def test_a_defect_on_another_path_is_found_and_repeats(sweep, edited):
    project = edited("channel_scale", TTK, LONG_TAIL)
    printed, report = sweep(project, *BRIEF, status=3)
    failure = only_run(report)["failure"]
    assert (
        "[out-of-bounds]" in printed
        and 3072 < failure["case"]["inputs"]["x"]["shape"][2] * failure["case"]["inputs"]["x"]["shape"][3]
    )
    sweep(*shlex.split(failure["command"])[2:], status=3)


def test_one_finding_does_not_hide_the_next(sweep, edited):
    race = (KERNEL, "length, {});\n    PipeBarrier<PIPE_ALL>();", "length, {});")
    wrong = (KERNEL, "scaleTile(plane, start,", "scaleTile(plane, start / 2 * 2 / (1 + start / 6144),")
    _, report = sweep(edited("channel_scale", TTK, race, wrong), *BRIEF, status=3)
    assert [one["verdict"] for one in only_run(report)["failures"]] == ["finding", "wrong"]


def test_an_attribute_that_the_kernel_ignores_fails(sweep, edited):
    ignored = (KERNEL, "tiling.shift", "0.5F")
    _, report = sweep(edited("channel_scale", TTK, ignored), *BRIEF, status=1)
    assert only_run(report)["failure"]["case"]["attributes"]["shift"] != 0.5


def test_an_attribute_that_the_reference_ignores_does_not(sweep, edited):
    printed, _ = sweep(edited("channel_scale", TTK, (GOLDEN, "+ shift", "+ 0.5")), *BRIEF)
    assert "the reference ignores shift" in printed


def test_an_invalid_input_is_a_missing_validation(sweep, edited):
    lets_empty_through = (HOST, "if (x.GetShapeSize() == 0) return ge::GRAPH_FAILED;", "")
    crashes = (HOST, "x[2] * x[3],", "x.GetShapeSize() / x[0] / x[1],")
    trusts_scale = (HOST, " || scale.GetShapeSize() != x[1]", "")
    printed, report = sweep(edited("channel_scale", TTK, lets_empty_through, crashes, trusts_scale), "--budget", "60")
    missing = only_run(report)["missing_validations"]
    (empty,) = (one for one in missing if one["doubt"] == "a tensor is empty")
    assert any(one["verdict"] == "wrong" or "[out-of-bounds]" in one["message"] for one in missing)
    assert "missing validation: tiling lets" in printed and report["findings"] == []
    # The same case counts once the user has stated it.
    sweep(*shlex.split(empty["command"])[2:], status=3)


def test_a_kernel_may_refuse_a_changed_case_with_an_assertion(sweep, edited):
    refuses = (KERNEL, "  TPipe pipe;", "  assert(tiling.planeLength < 1000);\n  TPipe pipe;")
    _, report = sweep(edited("channel_scale", TTK, refuses), *BRIEF)
    assert [one["doubt"] for one in only_run(report)["missing_validations"]] == [
        "the kernel's own assertion refuses it"
    ]


def test_a_missing_import_is_named_and_the_checker_still_runs(sweep, edited):
    lazy = (GOLDEN, "    return", "    import no_such_framework\n    return")
    printed, report = sweep(edited("channel_scale", TTK, lazy, LONG_TAIL), *BRIEF, status=3)
    assert "-m pip install no_such_framework" in printed and report["findings"][0]["kind"] == "out-of-bounds"


def test_without_a_reference_results_must_agree_across_tilings(sweep, edited):
    assert sweep(edited("channel_scale", TTK, (GOLDEN,)), *BRIEF)[1]["operators"][0]["status"] == "checked"
    by_core = (KERNEL, "[plane % tiling.channels]", "[GetBlockIdx() % tiling.channels]")
    printed, _ = sweep(edited("channel_scale", TTK, (GOLDEN,), by_core), *BRIEF, status=1)
    assert "the expected values are its own, " in printed


def test_a_function_of_gen_data_is_a_reference_and_the_script_never_runs(sweep, edited, tmp_path):
    script = f"""import os
import numpy as np
import no_such_framework
os.mkdir({str(tmp_path / "ran")!r})
def write(x, scale):
    x.tofile({str(tmp_path / "ran")!r})
    return x
def unrelated(x, scale):
    return x - scale
def compute(x, scale, shift):
    return x * np.reshape(scale, (1, -1, 1, 1)) + shift
"""
    project = edited("channel_scale", TTK, (GOLDEN,), ("tests/ut/op_kernel/data/gen_data.py", script))
    printed, report = sweep(project, *BRIEF)
    assert report["operators"][0]["reference"].endswith("gen_data.py:compute") and "unrelated is not used" in printed
    assert not (tmp_path / "ran").exists()


def test_a_layer_runs_on_its_examples_and_atk_cases(sweep, edited):
    larger = [*ATK_INPUTS[:2], ATK_INPUTS[2] | {"range_values": 2.5}]
    cases = (ATK[0], json.dumps([*json.loads(ATK[1]), json.loads(ATK[1])[0] | {"inputs": larger}]))
    carried = [(GOLDEN,), EXAMPLE, cases, EXECUTOR, *LAYER]
    _, report = sweep(edited("channel_scale", *carried), "--budget", "0")
    (operator,) = report["operators"]
    assert [one["verdict"] for one in operator["programs"]] == ["passed"] * 3
    assert operator["status"] == "passed" and operator["reference"].endswith(EXECUTOR[0])

    printed, _ = sweep(edited("channel_scale", *carried, (LAYER[1][0], "? bias :", "? 1 :")), "--budget", "0", status=1)
    assert f"wrong: case 2 of {ATK[0]}" in printed


def test_shards_share_the_operators_out(sweep):
    names = ["Relu6", "Selu", "Celu"]
    case = ("--types", "float32", "--case", '{"inputs": {"x": [8]}}')
    shards = [[one["name"] for one in sweep(*names, *case, "--shard", f"{k}/2")[1]["operators"]] for k in (1, 2)]
    assert shards == [["Relu6", "Celu"], ["Selu"]]
    assert sweep("Relu6", "--shard", "2/2")[1]["operators"] == []
    assert "K from 1 to N" in sweep(PROJECTS / "defects", "--shard", "3/2", status=2)[0]
