"""An extension that is written for a card builds in both usual ways, and its own tests run under the checker."""

import os
import re
import shutil
import sys
from pathlib import Path

import pytest
from asctwin.npu._build import compile_flags
from support import PROJECTS, place_of

import torch_npu

PROJECT = PROJECTS / "extension"
BUILDS = {
    "NpuExtension": [[sys.executable, "setup.py", "build_ext", "--inplace"]],
    "ascendc_library": [
        ["cmake", ".", "-DSOC_VERSION=Ascend910B1", f"-DTORCH_NPU_PATH={Path(torch_npu.__file__).parent}"]
        + [f"-DTORCH_FLAGS=SHELL:{' '.join(compile_flags())}"],
        ["cmake", "--build", "."],
    ],
}


@pytest.fixture
def shell(asctwin, tmp_path):
    def run(*command, env=None, **options):
        script = 'eval "$("$0" env)" && exec "$@"'
        env = {"ASCTWIN_CACHE": os.environ["ASCTWIN_CACHE"], **(env or {})}
        return asctwin.program("sh", "-c", script, asctwin.path, *command, env=env, cwd=tmp_path, **options).stdout

    return run


@pytest.mark.parametrize("build", BUILDS)
def test_each_finding_fails_the_test_that_caused_it(shell, tmp_path, build):
    shutil.copytree(PROJECT, tmp_path, dirs_exist_ok=True)
    for command in BUILDS[build]:
        shell(*command)
    library = {"DEMO_LIBRARY": next(tmp_path.glob("libdemo*.so"))}
    command = sys.executable, "-m", "pytest", "-rA", "team_tests.py"
    printed = shell(*command, env=library, status=1)

    verdicts = re.findall(r"^(PASSED|FAILED|ERROR) (\S+)", printed, re.MULTILINE)
    assert len(verdicts) == 12, printed
    assert all(verdict == ("FAILED" if "faulty" in name else "PASSED") for verdict, name in verdicts), printed
    assert printed.count(f"{place_of(PROJECT / 'kernels.asc', 'the race')}: error") >= 3
    lines = (PROJECT / "team_tests.py").read_text().splitlines()
    for comment, severity in (("the undefined tensor", "note"), ("the early read", "error")):
        (number,) = [number for number, line in enumerate(lines, 1) if line.endswith(f"# {comment}")]
        assert f"team_tests.py:{number}: {severity}" in printed
    assert "12 passed" in shell(*command, env=library | {"ASCTWIN_CHECK": "off"})


def test_a_project_without_the_device_notices_nothing(shell, tmp_path):
    (tmp_path / "test_plain.py").write_text(
        "import os, sys\n"
        "def test_plain():\n"
        "    assert 'torch' not in sys.modules and 'ASCTWIN_CHECK' not in os.environ\n"
        "    assert 'libascendcl' not in open('/proc/self/maps').read()\n"
    )
    assert "1 passed" in shell(sys.executable, "-m", "pytest")


def test_pip_finds_the_headers(shell):
    location = re.search(r"^Location: (.*)", shell(sys.executable, "-m", "pip", "show", "torch-npu"), re.MULTILINE)[1]
    assert Path(location, "torch_npu/include/torch_npu/csrc/core/npu/NPUStream.h").exists()


def test_a_program_for_cuda_is_transferred(shell):
    script = """
import torch
from torch_npu.contrib import transfer_to_npu
torch.cuda.set_device("cuda:0")
layer = torch.nn.Linear(2, 2).cuda()
x = torch.ones(2, device="cuda") + torch.ones(2).to(torch.device("cuda", 0)) + torch.ones(2).cuda()
with torch.autocast("cuda", torch.bfloat16):
    print(torch.cuda.is_available(), x.is_cuda, x.tolist(), layer(x).device, layer(x).dtype)
"""
    assert shell(sys.executable, "-c", script) == "True True [3.0, 3.0] npu:0 torch.bfloat16\n"
