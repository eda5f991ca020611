"""What a project's CMake files say about compiling its kernels reaches the compiler and the checker."""

import numpy as np
import pytest
from repository import write_files
from support import load, replace_in, save


@pytest.fixture(scope="module")
def project(asctwin, tmp_path_factory):
    """Its operator's name is in capitals, like a keyword, and it relies on auto-sync between vector instructions."""
    folder = tmp_path_factory.mktemp("options") / "RMS"
    asctwin("new", folder)
    kernel = folder / "op_kernel/rms.cpp"
    replace_in(kernel, "tiling_.alpha", "float(GAIN)")
    kernel.write_text("#ifndef GAIN\n#define GAIN 1\n#endif\n" + kernel.read_text())
    return folder


def call(asctwin, project, tmp_path, text, status=0, soc="910B"):
    (project / "op_host/CMakeLists.txt").write_text(text)
    arguments = [*save(tmp_path, "x", np.ones(8, np.float16)), "-o", "y=y.npy", "--soc", soc]
    return asctwin("call", project, *arguments, status=status, cwd=tmp_path)


@pytest.mark.parametrize(
    "arguments, applies",
    [
        ("RMS OPTIONS --cce-auto-sync=off", True),
        ("OP_NAME RMS OPTIONS --cce-auto-sync=off -Werror", True),
        ('OP_NAME "ALL" OPTIONS "-Wall;--cce-auto-sync=off"', True),
        ("OPTIONS --cce-auto-sync=off COMPUTE_UNIT Ascend910B OP_NAME RMS", True),
        ("OP_NAME RMS OPTIONS --cce-auto-sync=off)\nadd_ops_compile_options(ALL OPTIONS --cce-auto-sync=on", True),
        ("OP_NAME Other OPTIONS --cce-auto-sync=off", False),
        ("OP_NAME RMS COMPUTE_UNIT Ascend950 OPTIONS --cce-auto-sync=off", False),
    ],
)
def test_auto_sync_is_turned_off(asctwin, project, tmp_path, arguments, applies):
    result = call(asctwin, project, tmp_path, f"add_ops_compile_options({arguments})", 3 if applies else 0)
    assert ("[pipe-race]" in result.stderr) == applies


@pytest.mark.parametrize("options, gain", [("-D FAST -D GAIN=3", 3), ("-DGAIN=3 -UGAIN", 1)])
def test_macros_in_any_spelling(asctwin, project, tmp_path, options, gain):
    call(asctwin, project, tmp_path, f"add_ops_compile_options(OP_NAME RMS OPTIONS {options})")
    assert load(tmp_path / "y.npy").tolist() == [gain] * 8


@pytest.mark.parametrize(
    "text, gain",
    [
        ("if(NOT SLOW)\nset(G 2)\nelse()\nset(G 3)\nendif()\nadd_ops_compile_options(ALL OPTIONS -DGAIN=${G})", 2),
        ("if(FALSE)\nadd_ops_compile_options(ALL OPTIONS -DGAIN=3)\nendif()", 1),
        ("set(O -Wall)\nlist(APPEND O -DGAIN=4)\nadd_ops_compile_options(ALL OPTIONS ${O})", 4),
        ("macro(gain G)\nadd_ops_compile_options(ALL OPTIONS -DGAIN=${G})\nendmacro()\ngain(5)", 5),
        ("#[[\nadd_ops_compile_options(ALL OPTIONS -DGAIN=3)\n]]", 1),
    ],
    ids=["variable", "false", "list", "macro", "comment"],
)
def test_the_files_mean_what_they_mean_to_cmake(asctwin, project, tmp_path, text, gain):
    call(asctwin, project, tmp_path, text)
    assert load(tmp_path / "y.npy").tolist() == [gain] * 8


@pytest.mark.parametrize("name", ["ascend950", "ascend910_95"])
@pytest.mark.parametrize("soc, gain", [("950", 3), ("910B", 1)])
def test_a_condition_may_give_the_950_either_name(asctwin, project, tmp_path, name, soc, gain):
    text = f"""
if(ASCEND_COMPUTE_UNIT STREQUAL "{name}")
  add_ops_compile_options(ALL OPTIONS -DGAIN=3)
else()
  add_ops_compile_options(ALL OPTIONS -DGAIN=1)
endif()
"""
    call(asctwin, project, tmp_path, text, soc=soc)
    assert load(tmp_path / "y.npy").tolist() == [gain] * 8


@pytest.mark.parametrize("name", ["ascend950", "ascend910_95"])
def test_a_tiling_folder_may_give_the_950_either_name(asctwin, tmp_path, name):
    project = tmp_path / "scale"
    asctwin("new", project)
    host = project / "op_host/scale.cpp"
    replace_in(host, "\nnamespace {\n", "\nint Gain();\nnamespace {\n")
    replace_in(host, "GetFloat(0);", "GetFloat(0) * Gain();")
    write_files(host.parent, {f"arch{gain}/gain.cpp": f"int Gain() {{ return {gain}; }}" for gain in (35, 36)})
    call(asctwin, project, tmp_path, f"add_modules_sources(COMPUTE_UNIT {name} TILING_DIR arch36)", soc="950")
    assert load(tmp_path / "y.npy").tolist() == [36] * 8
