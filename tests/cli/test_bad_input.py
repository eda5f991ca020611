"""Bad input ends with status 2 and a message that names the cause. Odd but valid input works."""

import io
import shutil

import numpy as np
import pytest
from support import PROGRAMS, PROJECTS, assert_same, load, place_of, replace_in, save, scale_project

X = np.arange(24, dtype=np.float32).reshape(2, 3, 4)


def npy(array, **options):
    file = io.BytesIO()
    np.lib.format.write_array(file, array, **options)
    return file.getvalue()


@pytest.fixture
def call(asctwin, tmp_path_factory, tmp_path):
    np.save(tmp_path / "x.npy", X)

    def run(*arguments, status=2, project=None, **options):
        project = project or scale_project(asctwin, tmp_path_factory)
        result = asctwin("call", project, "-o", "y=y.npy", *arguments, status=status, cwd=tmp_path, **options)
        assert (tmp_path / "y.npy").exists() == (status == 0)
        return result.stderr

    return run


@pytest.mark.parametrize("command", ["run", "cc"])
def test_a_compile_error_after_a_launch_has_its_own_line(asctwin, tmp_path, command):
    lines = ["__global__ void k(int) {}", "int main() {", "k<<<1,", "nullptr, nullptr>>>(", "1);", "return oops;", "}"]
    (tmp_path / "broken.asc").write_text("\n".join(lines))
    message = asctwin(command, "broken.asc", status=2, cwd=tmp_path).stderr
    assert "broken.asc:6:" in message
    assert "oops" in message


@pytest.mark.parametrize(
    ("source", "named"),
    [
        ('#include "blaze/gemm/kernel.h"', "blaze/gemm/kernel.h (of the cube unit) is"),
        ('#include "acl/acl_mdl.h"\nvoid f() { aclmdlUnload(0); }', "aclmdlUnload (of offline models) is"),
        ("namespace AscendC {}\nvoid f() { AscendC::BroadCastVecToMM(); }", "BroadCastVecToMM (of the cube unit) is"),
        ("struct A {};\nvoid f(A a) { a.SetOpType(); IMPL_OP_CT(); }", "SetOpType, IMPL_OP_CT are"),
        ("namespace AscendC {}\nvoid f() { AscendC::Mmadd(); }", None),
        ('#include "kernel_operater.h"', None),
    ],
)
def test_a_missing_api_is_named_and_a_misspelling_is_not(asctwin, tmp_path, source, named):
    (tmp_path / "user.cpp").write_text(source + "\n")
    message = asctwin("run", "user.cpp", status=2, cwd=tmp_path).stderr
    assert message.endswith(f"\nasctwin: {named} not supported yet\n") if named else "not supported" not in message


@pytest.mark.parametrize("part", ["op_host", "op_kernel"])
def test_a_compile_error_in_a_project_has_its_line(asctwin, tmp_path, part):
    project = shutil.copytree(PROJECTS / "faulty", tmp_path / "faulty")
    replace_in(project / part / "faulty.cpp", "\n#include <", "\n#error broken here\n#include <")
    message = asctwin("build", project, "-o", tmp_path / "package", status=2).stderr
    assert f"{part}/faulty.cpp:2:" in message
    assert list(tmp_path.iterdir()) == [project]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--soc", "Ascend123"], "Ascend123"),
        (["-i", "z=x.npy"], "'z'"),
        (["-i", "x.npy"], "NAME=VALUE"),
        (["-i", "x=x.npy"], "is one tensor, but got 2"),
        (["-o", "z=z.npy"], "'z'"),
        (["-o", "y=nowhere/y.npy"], "nowhere/y.npy"),
        (["-a", "beta=1"], "[alpha], but got 'beta'"),
        (["-a", "alpha=two"], "alpha must be a number, but is 'two'"),
        (["-a", "alpha="], "alpha must be a number"),
        (["--shape", "y=5"], "y must have the shape of x"),
        (["--shape", "y=-1"], "-1"),
        (["--shape", "y=a"], "--shape"),
        (["--dtype", "y=int8"], "int8"),
        (["--dtype", "y=real"], "'real'"),
        (["--dtype", "x=float16"], "cannot be taken as float16"),
        (["--op", "Other"], "Other"),
        (["--check", "maybe"], "maybe"),
        (["--frobnicate"], "--frobnicate"),
    ],
)
def test_a_bad_argument(call, arguments, cause):
    assert cause in call("-i", "x=x.npy", *arguments)


@pytest.mark.parametrize("name", ["ASCTWIN_SOC", "ASCTWIN_THREADS", "ASCTWIN_TIMEOUT"])
def test_a_bad_setting(call, name):
    assert "plenty" in call("-i", "x=x.npy", env={name: "plenty"})


def test_a_missing_input(call):
    assert "needs its input x" in call()
    assert "absent.npy" in call("-i", "x=absent.npy")


def test_a_wrong_type_is_told_the_right_ones(call, tmp_path):
    assert "(float16) or (float32), but got (float64)" in call(*save(tmp_path, "x", X.astype(np.float64)))


def test_a_chip_that_the_operator_lacks(call):
    assert "its OpDef lists ascend910b" in call("-i", "x=x.npy", "--soc", "ascend950", project=PROJECTS / "faulty")


def test_a_folder_with_no_operator(call, tmp_path):
    assert "no folder absent" in call(project="absent")
    assert "no op_host folder" in call(project=tmp_path)
    for part in ["op_host", "op_kernel"]:
        (tmp_path / part).mkdir()
    assert "OP_ADD" in call(project=tmp_path)


def test_a_program_that_cannot_be_built(asctwin):
    assert "absent.asc" in asctwin("run", "absent.asc", status=2).stderr
    assert "Ascend123" in asctwin("run", PROGRAMS / "kernel/faults.asc", "--soc", "Ascend123", status=2).stderr
    assert "dav-1" in asctwin("cc", PROGRAMS / "kernel/faults.asc", "--npu-arch=dav-1", status=2).stderr


HOST = PROJECTS / "faulty/op_host/faulty.cpp"


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("refuses", f"{place_of(HOST, 'refuses')}: 42 is too many"),
        ("fails_silently", "logged no reason"),
        ("throws", "out of tiles"),
        ("crashes", place_of(HOST, "crashes")),
        ("no_cores", "SetBlockDim"),
    ],
)
def test_a_tiling_that_goes_wrong(call, fault, cause):
    message = call("-i", "x=x.npy", "-a", f"fault={fault}", project=PROJECTS / "faulty")
    assert "the tiling of Faulty" in message
    assert cause in message


BROKEN_FILES = {
    "empty": (b"", "does not start as"),
    "wrong magic": (b"PK" + npy(X)[2:], "does not start as"),
    "cut in the header": (npy(X)[:40], "ends within its header"),
    "cut in the data": (npy(X)[:-1], "takes 96 bytes, but it has 95"),
    "objects": (npy(np.array([{}, None])), "'|O'"),
    "text": (npy(np.array(["a"])), "'<U1'"),
    "records": (npy(np.zeros(2, "f4,i4")), "must be numbers"),
    "no shape": (npy(X).replace(b"shape", b"shade"), "no shape"),
    "negative shape": (npy(X).replace(b"(2, 3", b"(-2,3"), "-2"),
    "huge shape": (npy(X).replace(b"4), }" + b" " * 18, b"4611686018427387904), }"), "4611686018427387904"),
}


@pytest.mark.parametrize("name", BROKEN_FILES)
def test_a_broken_npy_file(call, tmp_path, name):
    content, cause = BROKEN_FILES[name]
    (tmp_path / "broken.npy").write_bytes(content)
    message = call("-i", "x=broken.npy")
    assert "broken.npy" in message
    assert cause in message


ODD_FILES = {
    "Fortran order": npy(np.asfortranarray(X)),
    "big-endian": npy(X.astype(">f4")),
    "both": npy(np.asfortranarray(X.astype(">f4"))),
    "version 2": npy(X, version=(2, 0)),
    "version 3": npy(X, version=(3, 0)),
    "no dimensions": npy(np.array(3, np.float32)),
    "no elements": npy(np.zeros((2, 0, 3), np.float32)),
}


@pytest.mark.parametrize("name", ODD_FILES)
def test_an_odd_npy_file_works(call, tmp_path, name):
    (tmp_path / "odd.npy").write_bytes(ODD_FILES[name])
    call("-i", "x=odd.npy", "-a", "alpha=2", status=0)
    assert_same(load(tmp_path / "y.npy"), (2 * np.load(tmp_path / "odd.npy")).astype(np.float32))
