"""Operators that take their layout from the CMake files of their repository."""

import json
import shutil

import numpy as np
import pytest
from repository import FACTOR, write_files, write_repository
from support import load, replace_in, save

X = np.arange(5, dtype=np.float32)
CALLER = """
#include <cstdio>
#include "acl/acl.h"
#include "aclnn/acl_meta.h"
extern "C" aclnnStatus aclnnDoubledGetWorkspaceSize(const aclTensor*, aclTensor*, uint64_t*, aclOpExecutor**);
extern "C" aclnnStatus aclnnDoubled(void*, uint64_t, aclOpExecutor*, aclrtStream);
int main() {
  aclInit(nullptr);
  aclrtSetDevice(0);
  float value = 1;
  const int64_t one = 1;
  void* memory[2];
  aclTensor* tensors[2];
  for (int i = 0; i < 2; ++i) {
    aclrtMalloc(&memory[i], 4, ACL_MEM_MALLOC_HUGE_FIRST);
    tensors[i] = aclCreateTensor(&one, 1, ACL_FLOAT, &one, 0, ACL_FORMAT_ND, &one, 1, memory[i]);
  }
  aclrtMemcpy(memory[0], 4, &value, 4, ACL_MEMCPY_HOST_TO_DEVICE);
  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;
  if (aclnnDoubledGetWorkspaceSize(tensors[0], tensors[1], &size, &executor) != 0) return 1;
  if (aclnnDoubled(nullptr, size, executor, nullptr) != 0 || aclrtSynchronizeDevice() != 0) return 2;
  aclrtMemcpy(&value, 4, memory[1], 4, ACL_MEMCPY_DEVICE_TO_HOST);
  std::printf("%.0f", value);
}
"""


@pytest.fixture
def project(asctwin, tmp_path):
    return write_repository(asctwin, tmp_path / "玩具 repository")


@pytest.fixture
def call(asctwin, tmp_path):
    def run(source, *arguments, **options):
        return asctwin("call", source, *save(tmp_path, "x", X), "-o", "y=y.npy", *arguments, cwd=tmp_path, **options)

    return run


def test_each_convention_counts_and_reading_changes_nothing(call, project, tmp_path):
    root = project.parents[1]
    before = sorted(root.rglob("*"))
    call(project)
    np.testing.assert_allclose(load(tmp_path / "y.npy"), FACTOR * X, rtol=1e-6)
    assert sorted(root.rglob("*")) == before
    assert "alpha is negative" in call(project, "-a", "alpha=-1", status=2).stderr

    replace_in(root / "make/functions.cmake", ",5,0>", ",10,0>")
    call(project)
    np.testing.assert_allclose(load(tmp_path / "y.npy"), 2 * FACTOR * X, rtol=1e-6)


@pytest.mark.parametrize("known", ["ascend950", "ascend910_95", "ascend910b"])
def test_a_repository_is_asked_for_a_chip_that_it_knows(call, project, tmp_path, known):
    write_files(project, {"op_host/arch35/registers.h": ""})
    replace_in(
        project.parents[1] / "CMakeLists.txt", "if(${status})", f'if(NOT ASCEND_COMPUTE_UNIT STREQUAL "{known}")'
    )
    call(project)
    np.testing.assert_allclose(load(tmp_path / "y.npy"), FACTOR * X, rtol=1e-6)


def test_a_package_stands_alone_and_its_layer_calls_the_inner_pair(asctwin, project, tmp_path):
    package = tmp_path / "package"
    assert "unneeded.cpp" not in asctwin("build", project, "-o", package).stderr
    shutil.rmtree(project.parents[1])
    shutil.rmtree(package / "op_impl/asctwin/prebuilt")
    (tmp_path / "caller.cpp").write_text(CALLER)
    printed = asctwin("run", tmp_path / "caller.cpp", env={"ASCEND_CUSTOM_OPP_PATH": package}).stdout
    assert float(printed) == pytest.approx(2 * FACTOR)


def test_opbase_is_asked_for_and_its_sources_compile_once(asctwin, call, project, tmp_path):
    opbase = shutil.move(project.parents[1] / "downloads/base", tmp_path / "elsewhere")
    assert "ElewiseBaseTiling is part of opbase. Clone " in call(project, status=2).stderr
    assert "must name a copy of opbase" in call(project, "--opbase", tmp_path, status=2).stderr
    assert "tiling.cpp" in asctwin("build", project, "--opbase", opbase, "-o", tmp_path / "first").stderr

    shutil.copytree(project, project.with_name("other"))
    replace_in(project.with_name("other") / "CMakeLists.txt", "scale_depends", "other_depends")
    said = asctwin(
        "build", project.with_name("other"), "-o", tmp_path / "second", env={"ASCTWIN_OPBASE": opbase}
    ).stderr
    assert "scale.cpp" in said and "tiling.cpp" not in said


def test_a_repository_that_cmake_cannot_read_is_named(call, project):
    replace_in(project.parents[1] / "CMakeLists.txt", "if(${status})", "if(1 2 3)")
    message = call(project, status=2).stderr
    assert "CMake could not read it" in message and "CMakeLists.txt:8" in message


def test_soc_overrides_a_list_of_chips_that_are_all_lacking(asctwin, call, tmp_path):
    project = tmp_path / "scale"
    asctwin("new", project)
    replace_in(project / "op_host/scale.cpp", '"ascend910b", "ascend910_93", "ascend950"', '"ascend310b"')
    assert "lists only [ascend310b], which asctwin lacks; --soc runs it" in call(project, status=2).stderr
    assert "running it as Ascend910B1" in call(project, "--soc", "910B", "-a", "alpha=3").stderr
    np.testing.assert_array_equal(load(tmp_path / "y.npy"), 3 * X)


def test_a_repository_is_built_and_its_causes_are_counted(asctwin, project, tmp_path):
    root = project.parents[1]
    for name in ("first", "second"):
        write_files(root / "scaling" / name, {"op_host/x.cpp": "Mc2CcTilingConfig tiling;\n", "op_kernel/x.cpp": ""})
    broken = shutil.copytree(project, project.with_name("broken"))
    replace_in(broken / "CMakeLists.txt", "scale_depends", "broken_depends")
    replace_in(broken / "op_api/aclnn_doubled.cpp", "2.0", "two")
    said = asctwin("test", root, "--build-only", "--report", tmp_path / "report.json", status=2).stdout
    assert f"{project}: built\n" in said and "[4/4] " in said
    totals, causes = said.partition("\n2 of 4 operators build, and 1 of 2 hand-written layers\n")[1:]
    assert totals
    assert causes.split("\n")[2:4] == [
        "    2  Mc2CcTilingConfig (of communication between devices) is not supported yet",
        "       first, second",
    ]
    statuses = {one["name"]: one["status"] for one in json.loads((tmp_path / "report.json").read_text())["operators"]}
    assert [statuses[name] for name in ("scale", "broken", "first")] == ["built", "error", "error"]


def test_a_seed_always_draws_the_same_sample(tmp_path):
    from asctwin.sweep.sources import Sources

    for number in range(20):
        write_files(tmp_path / f"operator_{number}", {"op_host/x.cpp": "", "op_kernel/x.cpp": ""})
    sources = Sources.named([str(tmp_path)])
    samples = [sources.sample(5, seed).found for seed in (1, 1, 2)]
    assert samples[0] == samples[1] != samples[2] and len(set(samples[0])) == 5
    assert sources.sample(99, 0).found == sorted(sources.found)


@pytest.mark.parametrize("name", ["pow", "index"])
def test_an_entry_may_have_the_name_of_a_c_function(asctwin, call, tmp_path, name):
    asctwin("new", tmp_path / name)
    call(tmp_path / name, "-a", "alpha=2")
    assert list(load(tmp_path / "y.npy")) == list(2 * X)
