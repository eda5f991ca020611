"""The build cache compiles each thing once, and again when anything in it has changed."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest


@pytest.fixture
def run(asctwin, tmp_path):
    """Runs a program that prints the VALUE of a header, with a compiler that logs its arguments."""
    (tmp_path / "value.h").write_text("#define VALUE 1\n")
    (tmp_path / "main.cpp").write_text('#include <stdio.h>\n#include "value.h"\nint main() { printf("%d", VALUE); }\n')
    compiler = tmp_path / "compiler"
    compiler.write_text('#!/bin/sh\necho "$@" >> "$0.log"\nexec g++ "$@"\n')
    compiler.chmod(0o755)
    env = {"CXX": compiler, "ASCTWIN_CACHE": tmp_path / "cache"}
    return lambda: asctwin("run", tmp_path / "main.cpp", env=env).stdout


def compiles(folder):
    return (folder / "compiler.log").read_text().count(" -c ")


def test_processes_share_one_compile(run, tmp_path):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda _: run(), range(4))) == ["1"] * 4
    assert compiles(tmp_path) == 1


def test_an_edited_header_is_compiled_again_whatever_its_size_and_date(run, tmp_path):
    header = tmp_path / "value.h"
    assert run() == "1"
    before = header.stat()
    header.write_text("#define VALUE 2\n")
    os.utime(header, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert run() == "2"
    header.touch()
    assert run() == "2"
    assert compiles(tmp_path) == 2
