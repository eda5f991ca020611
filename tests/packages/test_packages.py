"""What `asctwin build` makes stands alone."""

import shutil

import numpy as np
import pytest
from support import HOST_COMPILERS, NO_COMPILER, PROGRAMS, assert_same, load, replace_in, save, scale_project

LIBRARY = "op_api/lib/libcust_opapi.so"


@pytest.fixture(scope="module", params=HOST_COMPILERS)
def env(request):
    return {"CXX": request.param}


@pytest.fixture(scope="module")
def moved(asctwin, tmp_path_factory, env):
    """A Scale whose tiling doubles alpha and whose kernel adds 1 to that. Its project is gone."""
    folder = tmp_path_factory.mktemp("moved")
    asctwin("new", folder / "scale")
    replace_in(folder / "scale/op_host/scale.cpp", "tiling->alpha = ", "tiling->alpha = 2 * ")
    replace_in(folder / "scale/op_kernel/scale.cpp", "tiling_.alpha", "tiling_.alpha + 1")
    asctwin("build", "scale", "-o", "package", env=env, cwd=folder)
    shutil.rmtree(folder / "scale")
    return (folder / "package").rename(folder / "moved 包")


def test_two_packages_of_one_name_share_a_process(asctwin, tmp_path_factory, tmp_path, env, moved):
    asctwin("build", scale_project(asctwin, tmp_path_factory), "-o", tmp_path / "plain", env=env)
    libraries = [tmp_path / "plain" / LIBRARY, moved / LIBRARY] * 2
    assert asctwin("run", PROGRAMS / "aclnn/two_packages.cpp", "--", *libraries).stdout.split() == ["3", "7", "3", "7"]


def test_a_moved_package_compiles_a_variant_from_its_own_sources(asctwin, tmp_path, env, moved):
    x = np.arange(33, dtype=np.float16)
    arguments = ["call", moved, *save(tmp_path, "x", x), "-o", "y=y.npy"]
    cache = {"ASCTWIN_CACHE": tmp_path / "empty"}
    assert "no-such-compiler" in asctwin(*arguments, status=2, env=cache | NO_COMPILER, cwd=tmp_path).stderr
    asctwin(*arguments, env=cache | env, cwd=tmp_path)
    assert_same(load(tmp_path / "y.npy"), 3 * x)


def test_an_operator_is_found_by_name_and_its_first_variant_needs_no_compiler(asctwin, tmp_path, moved):
    x = np.arange(33, dtype=np.float32)
    command = [asctwin.path, "call", "Scale", *save(tmp_path, "x", x), "-o", "y=y.npy"]
    script = ["bash", "-c", 'source "$0" && "$@"', moved / "bin/set_env.bash"]
    asctwin.program(*script, *command, env={"ASCTWIN_CACHE": tmp_path / "empty"} | NO_COMPILER, cwd=tmp_path)
    assert_same(load(tmp_path / "y.npy"), 3 * x)


def test_a_folder_that_is_no_package_is_not_replaced(asctwin, tmp_path_factory, tmp_path):
    (tmp_path / "notes").write_text("mine")
    result = asctwin("build", scale_project(asctwin, tmp_path_factory), "-o", tmp_path, status=2)
    assert "is not a package" in result.stderr
    assert (tmp_path / "notes").read_text() == "mine"


def test_a_package_holds_every_source_that_the_compiler_reads(asctwin, tmp_path, env):
    """Each header adds a bit to the factor, and is reached in a way that no plain #include line shows."""
    home, project = tmp_path / "home", tmp_path / "home/scale"
    asctwin("new", project)
    headers = {
        "scale/op_kernel/named.tpp": "#define NAMED 1",
        "scale/op_kernel/float.def": "#define TYPED 0",
        "scale/op_kernel/half.def": "#define TYPED 2",
        "scale/op_kernel/tested.txt": "",
        "elsewhere/absolute.h": "#define ABSOLUTE 8",
        "variable/from_cpath.h": "#define FROM_CPATH 16",
        "shared/inner/linked.h": '#pragma once\n#include "../beyond.h"\nconstexpr int kLinked = BEYOND;',
        "shared/beyond.h": "#define BEYOND 32",
    }
    for name, text in headers.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(text + "\n")
    for link in ("one", "other"):
        (project / "op_kernel" / link).symlink_to(home / "shared/inner")
    kernel = project / "op_kernel/scale.cpp"
    replace_in(kernel, "tiling_.alpha", "float(NAMED + TYPED + TESTED + ABSOLUTE + FROM_CPATH + kLinked)")
    includes = f"""
        #define QUOTED(name) #name
        #define HEADER(stem, ending) QUOTED(stem.ending)
        #include HEADER(named, tpp)
        #include HEADER(DTYPE_X, def)
        #if __has_include("tested.txt")
        #define TESTED 4
        #endif
        #include "{home}/elsewhere/absolute.h"
        #include <from_cpath.h>
        #include "one/linked.h"
        #include "other/linked.h"
    """
    kernel.write_text(includes + kernel.read_text())
    (project / "op_kernel/bfloat16_t.def").write_text("#define TYPED 0\n")
    asctwin("build", project, "-o", tmp_path / "package", env=env | {"CPATH": home / "variable"})
    shutil.rmtree(home)
    package = (tmp_path / "package").rename(tmp_path / "moved")
    asctwin("call", package, *save(tmp_path, "x", np.ones(3, np.float16)), "-o", "y=y.npy", env=env, cwd=tmp_path)
    assert load(tmp_path / "y.npy").tolist() == [63] * 3
    assert list(package.rglob("stdint.h")) == list(package.rglob("kernel_operator.h")) == []
