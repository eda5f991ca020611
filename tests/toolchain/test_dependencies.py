"""Projects that take code from the folders that their CMake lists under DEPENDENCIES.

Stretch needs rows, which needs factors and lists stretch in turn. One listed folder does not exist.
"""

import json
import shutil

import numpy as np
import pytest
from support import PROGRAMS, PROJECTS, assert_same, load, replace_in, save

X = np.arange(5, dtype=np.float32)
UNSUPPORTED = '#include "tiling/hccl/hccl_tiling.h"\nMc2CcTilingConfig* tiling;\n'


@pytest.fixture
def family(tmp_path):
    return shutil.copytree(PROJECTS / "family", tmp_path / "family")


@pytest.fixture
def call(asctwin, tmp_path):
    def run(project, *arguments, **options):
        return asctwin("call", project, *save(tmp_path, "x", X), "-o", "y=y.npy", *arguments, cwd=tmp_path, **options)

    return run


def test_only_needed_sources_must_compile_and_edits_to_them_count(call, family, tmp_path):
    (family / "rows/op_host/unneeded.cpp").write_text(UNSUPPORTED)
    call(family / "stretch")
    assert_same(load(tmp_path / "y.npy"), 3 * X)
    replace_in(family / "factors/op_host/factors.cpp", "0x4200", "0x4400")
    call(family / "stretch")
    assert_same(load(tmp_path / "y.npy"), 4 * X)
    (family / "factors/op_host/factors.cpp").write_text(UNSUPPORTED)
    message = call(family / "stretch", status=2).stderr
    assert "Factor()" in message
    assert "factors.cpp was left out" in message
    assert "Mc2CcTilingConfig (of communication between devices) is not supported yet" in message


def test_another_chips_folder_gives_only_what_is_missing(call, family, tmp_path):
    other = family / "stretch/op_host/arch35"
    other.mkdir()
    (other / "unneeded.cpp").write_text(UNSUPPORTED)
    (other / "factor.cpp").write_text('#include "../../../factors/op_host/factors.h"\nfloat Factor() { return 7; }\n')
    (family / "factors/op_host/factors.cpp").unlink()
    call(family / "stretch")
    assert_same(load(tmp_path / "y.npy"), 7 * X)


def test_a_package_holds_its_dependencies_but_not_their_operators(asctwin, call, family, tmp_path):
    asctwin("build", family / "stretch", "-o", tmp_path / "built")
    shutil.rmtree(family)
    package = (tmp_path / "built").rename(tmp_path / "moved")
    assert [header.name for header in (package / "op_api/include").glob("*.h")] == ["aclnn_stretch.h"]
    assert json.loads((package / "op_impl/asctwin/package.json").read_text())["operators"] == ["Stretch"]
    # As after an upgrade, everything is compiled from the package's own sources.
    shutil.rmtree(package / "op_impl/asctwin/prebuilt")
    call(package)
    assert_same(load(tmp_path / "y.npy"), 3 * X)
    result = asctwin("run", PROGRAMS / "aclnn/strided_input.cpp", env={"ASCEND_CUSTOM_OPP_PATH": package})
    assert (result.stdout, result.stderr) == ("every_third passed\n", "")


def test_a_missing_dependency_is_named_and_found_through_an_include_folder(asctwin, call, family, tmp_path):
    project = tmp_path / "elsewhere/stretch"
    shutil.move(family / "stretch", project)
    for result in call(project, status=2), asctwin("build", project, "-o", tmp_path / "package", status=2):
        assert "DEPENDENCIES lists [only_for_op_api, rows]" in result.stderr
    call(project, "-I", family)
    assert_same(load(tmp_path / "y.npy"), 3 * X)


def test_a_flag_is_held_to_the_kernels_selection_and_not_to_the_tilings_declaration(call, family):
    replace_in(family / "rows/op_host/arch32/row_tiling.cpp", "(context, 0)", "(context, 1)")
    assert "does not select the template arguments (1)" in call(family / "stretch", status=2).stderr
