"""Sources as editors on Windows save them, in folders with awkward names."""

import codecs
import shutil

import numpy as np
import pytest
from support import HOST_COMPILERS, PROJECTS, assert_same, load, place_of, save

FOLDER = '算子 it\'s "odd", $x'


def as_on_windows(text):
    """With a BOM, CRLF and a GBK comment, and each line where it was."""
    return codecs.BOM_UTF8 + ("/* 中文注释 */" + text).replace("\n", "\r\n").encode("gbk")


def test_a_program(asctwin, tmp_path):
    folder = tmp_path / FOLDER
    folder.mkdir()
    header = "__global__ void k(int* p) {\n*p = 1;\n}\n#define LAUNCH \\\nk<<<1, nullptr, nullptr>>>(nullptr)\n"
    main = '#include "acl/acl.h"\n#include "核.h"\nint main() { aclrtSetDevice(0); LAUNCH; }\n'
    (folder / "核.h").write_bytes(as_on_windows(header))
    (folder / "a b.asc").write_bytes(as_on_windows(main).replace("核".encode("gbk"), "核".encode()))
    assert "核.h:2" in asctwin("run", folder / "a b.asc", status=3).stderr
    # The cache must have understood the header's path.
    (folder / "核.h").write_bytes(as_on_windows(header.replace("*p = 1;", "")))
    assert asctwin("run", folder / "a b.asc").stderr == ""


@pytest.mark.parametrize("compiler", HOST_COMPILERS)
def test_a_project(asctwin, tmp_path, compiler):
    project = shutil.copytree(PROJECTS / "faulty", tmp_path / FOLDER / "faulty")
    for path in project.glob("*/*"):
        path.write_bytes(as_on_windows(path.read_text()))
    package = tmp_path / FOLDER / "package"
    env = {"CXX": compiler, "ASCTWIN_CACHE": tmp_path / FOLDER / "cache"}
    asctwin("build", project, "-o", package, env=env)
    x = np.arange(16, dtype=np.float32)
    arguments = ["call", package, *save(project.parent, "x", x), "-o", f"y={project}/y.npy"]
    asctwin(*arguments, env=env)
    assert_same(load(project / "y.npy"), 2 * x + 1)
    message = asctwin(*arguments, "-a", "fault=writes_past", status=3, env=env).stderr
    assert place_of(PROJECTS / "faulty/op_kernel/faulty.cpp", "writes_past") in message
