"""Which index tiling finds an input at, after an optional one that is absent, on each route to an operator."""

import shutil
import subprocess
from contextlib import ExitStack

import asctwin
import numpy as np
import pytest
from asctwin._aclnn import Acl
from support import PROJECTS

PROJECT = PROJECTS / "absent"
X, BIAS, STATE = (np.zeros(length, np.float32) for length in (1, 2, 3))
# What GetInputShape gives at 0, 1 and 2, and then GetOptionalInputShape(1) and GetRequiredInputShape(2).
GIVEN, KEPT, SKIPPED = [1, 2, 3, 2, 3], [1, -1, 3, -1, 3], [1, 3, -1, -1, 3]

HEADER = """
#include "aclnn/aclnn_base.h"
extern "C" aclnnStatus aclnnCensusGetWorkspaceSize(const aclTensor* x, const aclTensor* bias, const aclTensor* state,
                                                   const aclTensor* y, uint64_t* size, aclOpExecutor** result);
extern "C" aclnnStatus aclnnCensus(void* workspace, uint64_t size, aclOpExecutor* executor, aclrtStream stream);
"""
LAYER = """
#include "aclnn_census.h"
#include "opdev/make_op_executor.h"
aclnnStatus aclnnCensusGetWorkspaceSize(const aclTensor* x, const aclTensor* bias, const aclTensor* state,
                                        const aclTensor* y, uint64_t* size, aclOpExecutor** result) {
  auto owner = CREATE_EXECUTOR();
  aclOpExecutor* executor = owner.get();
  const aclnnStatus status = ADD_TO_LAUNCHER_LIST_AICORE(Census, OP_INPUT(x, bias, state), OP_OUTPUT(y));
  *size = executor->GetWorkspaceSize();
  owner.ReleaseTo(result);
  return status;
}
aclnnStatus aclnnCensus(void* workspace, uint64_t size, aclOpExecutor* executor, aclrtStream stream) {
  return CommonOpExecutorRun(workspace, size, executor, stream);
}
"""
GRAPH = """
#include <cstdio>
#include "all_ops.h"
#include "ge/ge_api.h"
ge::Operator Zeros(int64_t length) {
  const ge::TensorDesc description(ge::Shape({length}), ge::FORMAT_ND, ge::DT_FLOAT);
  return ge::op::Const().set_attr_value(ge::Tensor(description, std::vector<uint8_t>(4 * length)));
}
int main() {
  ge::Operator census = ge::OperatorFactory::CreateOperator("census", "Census");
  census.SetInput("x", Zeros(1)).SetInput("state", Zeros(3));
  const std::map<std::string, std::string> options;
  ge::GEInitialize(options);
  ge::Session session(options);
  std::vector<ge::Tensor> outputs;
  if (session.AddGraph(0, ge::Graph().SetOutputs({census})) != 0 || session.RunGraph(0, {}, outputs) != 0) return 1;
  for (int i = 0; i < 5; ++i) std::printf("%d ", reinterpret_cast<const int*>(outputs[0].GetData())[i]);
}
"""


def command(*arguments):
    program = asctwin.toolkit_home() / "bin/asctwin"
    return subprocess.run([program, *arguments], check=True, stdout=subprocess.PIPE, text=True).stdout


@pytest.fixture(scope="module", params=["generated", "hand-written"])
def built(request, tmp_path_factory):
    """A package, and what its aclnn functions make of an absent input."""
    folder = tmp_path_factory.mktemp("absent")
    project = shutil.copytree(PROJECT, folder / "census")
    if request.param == "hand-written":
        (project / "op_api").mkdir()
        (project / "op_api/aclnn_census.h").write_text(HEADER)
        (project / "op_api/aclnn_census.cpp").write_text(LAYER)
    command("build", project, "-o", folder / "package")
    return folder / "package", KEPT if request.param == "generated" else SKIPPED


@pytest.mark.parametrize("has_bias", [False, True])
def test_through_aclnn(built, has_bias):
    package, expected = built
    acl, y = Acl(asctwin.toolkit_home(), package), np.zeros(5, np.int32)
    with ExitStack() as stack:
        x, bias, state, out = (stack.enter_context(acl.tensor(array)) for array in (X, BIAS, STATE, y))
        acl.call("aclnnCensus", x, bias if has_bias else None, state, out)
        acl.copy(y.ctypes.data, out.address, y.nbytes)
    assert y.tolist() == (GIVEN if has_bias else expected)


def test_python_counts_as_the_aclnn_functions_do(built):
    package, expected = built
    assert asctwin.load(package)(X, None, STATE).tolist() == expected


def test_the_command_counts_as_the_aclnn_functions_do(built, tmp_path):
    package, expected = built
    np.save(tmp_path / "x.npy", X)
    np.save(tmp_path / "state.npy", STATE)
    command("call", package, f"-ix={tmp_path}/x.npy", f"-istate={tmp_path}/state.npy", f"-oy={tmp_path}/y.npy")
    assert np.load(tmp_path / "y.npy").tolist() == expected


def test_a_graph_skips_it(built, tmp_path, monkeypatch):
    (tmp_path / "graph.cpp").write_text(GRAPH)
    monkeypatch.setenv("ASCEND_CUSTOM_OPP_PATH", str(built[0]))
    assert list(map(int, command("run", tmp_path / "graph.cpp").split())) == SKIPPED
