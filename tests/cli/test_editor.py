"""clangd reads kernels and host code through what `asctwin compile-commands` writes."""

import json
import re
import shutil

import pytest
from support import PROJECTS, ROOT, replace_in, scale_project


def errors_in(asctwin, file, *options):
    # Without a range, clangd would also try its refactorings at each token.
    said = asctwin.program("clangd", f"--check={file}", "--check-lines=1", *options, status=None).stderr
    assert "Compile command from CDB" in said and "inferred from" not in said
    return re.findall(r"^E\[[^]]*\] (\[.*)", said, re.MULTILINE)


def test_a_projects_kernel_and_host_code_have_no_errors_but_their_own(asctwin, tmp_path, tmp_path_factory):
    project = shutil.copytree(scale_project(asctwin, tmp_path_factory), tmp_path / "my 算子/scale")
    asctwin("compile-commands", project, "--type", "float16")
    for file in ("op_host/scale.cpp", "op_kernel/scale.cpp", "op_kernel/scale_tiling_data.h"):
        assert errors_in(asctwin, project / file) == []
    kernel = project / "op_kernel/scale.cpp"
    replace_in(
        kernel, "  Kernel<DTYPE_X>", "  static_assert(sizeof(DTYPE_X) == 2);\n  tilingData.typo;\n  Kernel<DTYPE_X>"
    )
    (error,) = errors_in(asctwin, kernel)
    assert "no member named 'typo'" in error


def test_each_file_is_read_for_its_own_chip(asctwin, tmp_path, tmp_path_factory):
    project = shutil.copytree(scale_project(asctwin, tmp_path_factory), tmp_path / "scale")
    files = {"common.h": 2201, "arch22/tiles.h": 2201, "arch35/registers.h": 3510}
    for name, architecture in files.items():
        (project / "op_kernel" / name).parent.mkdir(exist_ok=True)
        (project / "op_kernel" / name).write_text(f"static_assert(__NPU_ARCH__ == {architecture});\n")
    asctwin("compile-commands", project)
    assert [errors_in(asctwin, project / "op_kernel" / name) for name in files] == [[], [], []]


def test_a_header_and_its_source_may_both_register(asctwin, tmp_path, tmp_path_factory):
    project = shutil.copytree(scale_project(asctwin, tmp_path_factory), tmp_path / "scale")
    (project / "op_host/early.h").write_text('#include "register/op_impl_registry.h"\nIMPL_OP(Early);\n')
    (project / "op_host/late.cpp").write_text('#include "early.h"\n\nIMPL_OP(Late);\n')
    asctwin("compile-commands", project)
    assert errors_in(asctwin, project / "op_host/late.cpp") == []


def test_generated_tiling_structs_are_known(asctwin, tmp_path):
    project = shutil.copytree(PROJECTS / "features", tmp_path / "features")
    assert any("BEGIN_TILING_DATA_DEF" in file.read_text() for file in project.glob("op_host/*.cpp"))
    asctwin("compile-commands", project)
    errors = {file.name: errors_in(asctwin, file) for file in project.glob("op_kernel/*.cpp")}
    assert errors and not any(errors.values()), errors


@pytest.mark.parametrize(("source", "soc"), [("examples/missing_flag.asc", "910B"), ("benchmarks/kernels.asc", "950")])
def test_a_program_with_launches_has_no_errors(asctwin, tmp_path, source, soc):
    file = tmp_path / "program.asc"
    file.write_text("#include <bits/stdc++.h>\n" + (ROOT / source).read_text())
    asctwin("compile-commands", file, "--soc", soc, "-I", (ROOT / source).parent)
    assert errors_in(asctwin, file) == []


@pytest.mark.parametrize("generator", ["Unix Makefiles", "Ninja"])
def test_cmakes_database_is_translated_by_the_build(asctwin, tmp_path, generator):
    shutil.copy(ROOT / "examples/missing_flag.asc", tmp_path / "k.asc")
    replace_in(tmp_path / "k.asc", "int main", "static_assert(__NPU_ARCH__ == 3510 && sizeof(TEXT) == 4);\nint main")
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.20)\nfind_package(ASC REQUIRED)\nproject(user ASC)\nadd_executable(k k.asc)\n"
        'target_compile_options(k PRIVATE --npu-arch=dav-3510)\ntarget_compile_definitions(k PRIVATE TEXT="a b")\n'
    )
    script = 'eval "$("$0" env)" && cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON && cmake --build build'
    asctwin.program("sh", "-c", script, asctwin.path, cwd=tmp_path, env={"CMAKE_GENERATOR": generator})
    assert errors_in(asctwin, tmp_path / "k.asc") == []


def test_other_entries_stay_and_another_tools_database_is_not_replaced(asctwin, tmp_path):
    database = tmp_path / "compile_commands.json"
    for name in ("a.asc", "b.asc", "a.asc"):
        (tmp_path / name).write_text("")
        asctwin("compile-commands", name, cwd=tmp_path)
    assert [entry["file"] for entry in json.loads(database.read_text())] == [f"{tmp_path}/b.asc", f"{tmp_path}/a.asc"]
    database.write_text(theirs := '[{"directory": "/", "file": "x.c", "command": "cc x.c"}]')
    assert "would replace" in asctwin("compile-commands", tmp_path / "a.asc", status=2).stderr
    assert database.read_text() == theirs
