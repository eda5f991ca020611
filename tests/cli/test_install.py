"""Each way of installing gives a command that works away from the checkout."""

import shutil
import sys

import numpy as np
import pytest
from support import NO_COMPILER, ROOT


def assert_runs_an_operator(asctwin, command, folder):
    x = np.arange(100, dtype=np.float32)
    np.save(folder / "x.npy", x)
    asctwin.program(command, "new", "scale", cwd=folder)
    asctwin.program(command, "call", "scale", "-i", "x=x.npy", "-a", "alpha=2", "-o", "y=y.npy", cwd=folder)
    np.testing.assert_array_equal(np.load(folder / "y.npy"), 2 * x)
    # The built-in library has been compiled already.
    arguments = ["call", "Relu6", "--soc", "950", "-i", "x=x.npy", "-o", "y=y.npy"]
    asctwin.program(command, *arguments, env=NO_COMPILER, cwd=folder)
    np.testing.assert_array_equal(np.load(folder / "y.npy"), np.minimum(x, 6))
    assert "3.1521" in asctwin.program(command, "run", ROOT / "examples/call_library.cpp").stdout
    assert str(ROOT) not in asctwin.program(command, "env").stdout
    (folder / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.16)\nfind_package(ASC REQUIRED)\nproject(user ASC)\n"
        "add_executable(user user.asc)\ntarget_link_libraries(user tiling_api)\n"
    )
    (folder / "user.asc").write_text("int main() { return sizeof(half) - 2; }\n")
    script = 'eval "$("$0" env)" && cmake -B build && cmake --build build && build/user'
    asctwin.program("sh", "-c", script, command, cwd=folder)


@pytest.fixture(scope="module")
def prefix(asctwin, tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    asctwin.program("cmake", "--install", ROOT / "build", "--prefix", folder / "first")
    return shutil.move(folder / "first", folder / "moved prefix")


def test_cmake_install_runs_an_operator(asctwin, prefix, tmp_path):
    assert_runs_an_operator(asctwin, prefix / "bin/asctwin", tmp_path)


def test_cmake_finds_the_installed_package(asctwin, prefix, tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.16)\nproject(user C)\nfind_package(asctwin REQUIRED)\n"
        "find_package(ASC REQUIRED)\nadd_executable(user user.c)\ntarget_link_libraries(user asctwin::acl)\n"
    )
    (tmp_path / "user.c").write_text(
        '#include <stdio.h>\n#include "acl/acl.h"\nint main(void) { puts(aclrtGetSocName()); }\n'
    )
    asctwin.program("cmake", "-S", tmp_path, "-B", tmp_path / "build", f"-DCMAKE_PREFIX_PATH={prefix}")
    asctwin.program("cmake", "--build", tmp_path / "build")
    assert asctwin.program(tmp_path / "build/user").stdout == "Ascend910B1\n"


@pytest.mark.parametrize(
    ("compiler", "complaint"),
    [("absent-g++", "'absent-g++' is not installed"), ("g++ -U__GNUC__ -D__GNUC__=10", "has version 10")],
)
def test_a_build_from_source_names_the_compiler_to_install(asctwin, tmp_path, compiler, complaint):
    result = asctwin.program("cmake", "-S", ROOT, "-B", tmp_path, env={"CXX": compiler}, status=1)
    message = " ".join(result.stderr.split())
    assert complaint in message and "apt-get install g++" in message


def test_a_wheel_built_from_a_git_url_runs_an_operator(asctwin, tmp_path):
    # pip installs a URL by building this same wheel, so one build covers both ways.
    pip = [sys.executable, "-m", "pip"]
    # What is tested is the packaging, so it needs no optimising, and only the two operators that are called.
    settings = ["cmake.build-type=Unoptimised", "install.strip=true", "cmake.define.ASCTWIN_OPERATORS=[rs]elu*"]
    quick = [f"--config-settings={setting}" for setting in settings]
    asctwin.program(*pip, "wheel", "--no-deps", "--no-cache-dir", *quick, "-w", tmp_path, f"git+{ROOT.as_uri()}")
    asctwin.program(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    asctwin.program(*pip, "--python", tmp_path / "venv/bin/python", "install", *tmp_path.glob("asctwin-*.whl"))
    assert_runs_an_operator(asctwin, tmp_path / "venv/bin/asctwin", tmp_path)
    (site,) = tmp_path.glob("venv/lib/*/site-packages")
    assert (site / "asctwin/npu/src/device.cpp").exists() and not (site / "torch_npu").exists()
    script = """
import asctwin, numpy, importlib.metadata, importlib.util
print(asctwin.load("Relu6")(numpy.int32([9])), *(bool(importlib.util.find_spec(n)) for n in ("ops_rec", "torch_npu")))
print(__import__("asc").half)
print(*sorted({entry.group for entry in importlib.metadata.distribution("asctwin").entry_points}))
"""
    result = asctwin.program(tmp_path / "venv/bin/python", "-I", "-c", script, env=NO_COMPILER)
    assert result.stdout.splitlines() == ["[6] True True", "float16", "console_scripts pytest11 torch.backends"]
