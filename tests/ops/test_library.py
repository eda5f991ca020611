"""The built-in library as programs and the command reach it, and `build` on projects with an op_api."""

import shutil

import numpy as np
import pytest
from support import NO_COMPILER, PROGRAMS, PROJECTS, ROOT, assert_same, cases_of, load, save

EXAMPLE = ROOT / "examples/call_library.cpp"


@pytest.mark.parametrize("case", cases_of("aclnn/library_calls.cpp"))
def test_calls(asctwin, case):
    assert asctwin("run", PROGRAMS / "aclnn/library_calls.cpp", "--", case).stdout == f"{case} passed\n"


def test_the_example_builds_with_a_plain_compiler_and_runs_without_one(asctwin, tmp_path):
    script = """
        eval "$("$0" env)"
        g++ -std=c++14 -Wall -Wextra -Werror -I "$ASCEND_HOME_PATH/include" "$1" \\
            -lopapi -lnnopbase -lascendcl -o program
        CXX=no-such-compiler ./program
    """
    result = asctwin.program("sh", "-ec", script, asctwin.path, EXAMPLE, cwd=tmp_path)
    assert result.stdout.split() == ["-1.5202", "-1.1113", "0.0000", "1.0507", "2.1014", "3.1521"]


def test_call_finds_a_built_in_operator_by_name(asctwin, tmp_path):
    x = np.arange(-9, 9, dtype=np.float16)
    arguments = ["call", "Celu", *save(tmp_path, "x", x), "-o", "y=y.npy", "-a", "alpha1=0", "-a", "alpha3=2"]
    asctwin(*arguments, env=NO_COMPILER, cwd=tmp_path)
    assert_same(load(tmp_path / "y.npy"), 2 * np.maximum(x, 0))
    refused = asctwin(*arguments, "-a", "alpha2=-1", status=2, cwd=tmp_path)
    assert "alpha2 must be positive, but is -1" in refused.stderr


def test_a_users_package_outranks_the_library(asctwin, tmp_path):
    asctwin("build", PROJECTS / "layer", "-o", tmp_path / "package")
    env = {"ASCEND_CUSTOM_OPP_PATH": tmp_path / "package"}
    assert asctwin("run", EXAMPLE, env=env).stdout.split() == [f"{x}.0000" for x in range(103, 97, -1)]
    # A program that links only the library still gets the library's operator.
    home = asctwin.path.resolve().parents[1]
    linked = ["-I", home / "include", "-L", home / "lib64"]
    asctwin.program("g++", EXAMPLE, *linked, "-lopapi", "-lnnopbase", "-lascendcl", "-o", tmp_path / "program")
    assert "3.1521" in asctwin.program(tmp_path / "program", env=env | {"LD_LIBRARY_PATH": linked[-1]}).stdout
    x = np.arange(4, dtype=np.float32)
    asctwin("call", "Selu", *save(tmp_path, "x", x), "-o", "y=y.npy", env=env, cwd=tmp_path)
    assert_same(load(tmp_path / "y.npy"), x[::-1] + 100)


def test_a_packages_header_outranks_the_librarys_in_any_order(asctwin, tmp_path):
    (tmp_path / "aclnn_celu.h").write_text("enum { MINE };\n")
    (tmp_path / "user.c").write_text(
        "#include <aclnn_celu.h>\n#include <aclnn_selu.h>\nint x = MINE + sizeof &aclnnSelu;\n"
    )
    folders = ["-I", asctwin.path.resolve().parents[1] / "include", "-I", tmp_path]
    for compiler in ("gcc", "clang"):
        asctwin.program(compiler, "-std=c99", "-pedantic", "-Werror", "-fsyntax-only", *folders, tmp_path / "user.c")


FIRST_PHASE = 'extern "C" int aclnnStepsGetWorkspaceSize() { return %s; }\n'


@pytest.mark.parametrize(
    "code, told",
    [
        ("int mistake = ;\n", "aclnn_steps.cpp:1"),
        ('#include "level0/of_another_operator.h"\n', "of_another_operator.h"),
        ("int CheckParms();\n" + FIRST_PHASE % "CheckParms()", "CheckParms"),
        ("namespace l0op { int Mistyped(); }\n" + FIRST_PHASE % "l0op::Mistyped()", "l0op::Mistyped"),
    ],
    ids=["syntax", "header", "function", "l0op"],
)
def test_a_layer_that_does_not_build_fails_even_in_a_repository(asctwin, tmp_path, code, told):
    (tmp_path / "common/inc").mkdir(parents=True)
    project = shutil.copytree(PROJECTS / "layer", tmp_path / "project")
    (project / "op_api/aclnn_steps.cpp").write_text(code)
    complaint = asctwin("build", project, "-o", tmp_path / "package", status=2).stderr
    assert told in complaint and "--without-op-api leaves op_api/ out" in complaint
    assert not (tmp_path / "package").exists()

    asctwin("build", project, "-o", tmp_path / "package", "--without-op-api")
    assert "double /* step */" in (tmp_path / "package/op_api/include/aclnn_selu.h").read_text()
    assert list((tmp_path / "package").rglob("aclnn_steps.cpp")) == []
