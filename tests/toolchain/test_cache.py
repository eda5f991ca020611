"""The build cache compiles each thing once, and again when anything in it has changed."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest


@pytest.fixture
def run(asctwin, tmp_path):
    """Runs a program that prints the VALUE of a header, with a compiler that logs its arguments."""
    (tmp_path / "value.h").write_text("#define VALUE 1\n")
    (tmp_path / "main.cpp").write_text('#include <stdio.h>\n#include "value.h"\nint main() { printf("%d", VALUE); }\n')
    compiler = tmp_path / "compiler"
    compiler.write_text('#!/bin/sh\necho "$@" >> "$0.log"\nexec clang++ "$@"\n')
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


SOUGHT = "#define V 1\n#if {}\n#undef V\n#define V 2\n#endif\n"


@pytest.mark.parametrize(
    "code, new_file",
    [
        ('#include "v.h"\n', "source/v.h"),
        ("#include <v.h>\n", "first/v.h"),
        ("#include <deep/v.h>\n", "first/deep/v.h"),
        ("#include <v.h>\n", "missing/v.h"),
        ('#include "includes_v.h"\n', "first/v.h"),
        ("#define NAME(stem) <stem.h>\n#include NAME(v)\n", "first/v.h"),
        ("#include <stdio.h>\n#ifndef V\n#define V 1\n#endif\n", "first/stdio.h"),
        (SOUGHT.format('__has_include("new.h")'), "source/new.h"),
        (SOUGHT.format("0 || \\\r\n __has_include ( <deep/new.h> )"), "last/deep/new.h"),
        ("#define HAS(name) __has_include(name)\n" + SOUGHT.format('HAS("new.h")'), "last/new.h"),
    ],
    ids=range(10),
)
def test_a_header_that_appears_where_one_was_sought_is_used(asctwin, tmp_path, code, new_file):
    def write(name, text):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)

    def value():
        folders = ["-I", "missing", "-I", "first", "-I", "middle", "-I", "last"]
        return asctwin("run", *folders, "source/main.cpp", status=None, cwd=tmp_path).returncode

    write("source/main.cpp", code + "int main() { return 10 + V; }\n")
    write("first/unrelated.h", "")
    write("middle/includes_v.h", '#include "v.h"\n')
    for name in ("last/v.h", "last/deep/v.h"):
        write(name, "#define V 1\n")
    assert value() == 11
    write(new_file, "#define V 2\n" + "#include_next <stdio.h>\n" * new_file.endswith("stdio.h"))
    assert value() == 12
    (tmp_path / new_file).unlink()
    assert value() == 11


@pytest.mark.parametrize("variable", ["CPATH", "CPLUS_INCLUDE_PATH"])
def test_the_environments_include_paths_count(asctwin, tmp_path, variable):
    (tmp_path / "main.cpp").write_text("#include <v.h>\nint main() { return V; }\n")
    for value in (11, 12):
        (tmp_path / f"v{value}").mkdir()
        (tmp_path / f"v{value}/v.h").write_text(f"#define V {value}\n")
        asctwin("run", tmp_path / "main.cpp", env={variable: tmp_path / f"v{value}"}, status=value)
        asctwin("run", tmp_path / "main.cpp", env={variable: "."}, status=value, cwd=tmp_path / f"v{value}")


def test_an_unrelated_file_costs_no_compile(run, tmp_path):
    assert run() == "1"
    (tmp_path / "output.npy").touch()
    assert run() == "1" and compiles(tmp_path) == 1


def test_any_damaged_file_of_the_cache_is_made_again(run, tmp_path):
    damages = [
        lambda file: file.write_bytes(file.read_bytes()[: file.stat().st_size // 2]),
        lambda file: file.write_bytes(bytes(file.stat().st_size)),
        lambda file: file.chmod(0o644),
        lambda file: file.unlink(),
    ]
    assert run() == "1"
    files = sorted(file for file in (tmp_path / "cache").rglob("*") if file.is_file())
    assert {"program.o", "main"} < {file.name for file in files}
    for number, file in enumerate(files):
        for damage in damages if file.name in ("program.o", "main") else [damages[number % 2]]:
            damage(file)
            assert run() == "1", file


def test_a_forked_child_holds_no_lock_and_compiles_for_itself(asctwin, tmp_path):
    """The fork comes while another thread waits for a compiler that has been told to hold still."""
    asctwin("new", tmp_path / "scale")
    compiler = tmp_path / "compiler"
    compiler.write_text('#!/bin/sh\nwhile [ -e hold ]; do touch held; sleep 0.05; done\nexec clang++ "$@"\n')
    compiler.chmod(0o755)
    script = """if True:
        import asctwin, numpy, os, pathlib, signal, threading, time
        signal.alarm(600)
        scale, x = asctwin.load("scale"), numpy.ones(3, "f4")
        pathlib.Path("hold").touch()
        thread = threading.Thread(target=scale, args=(x,))
        thread.start()
        while not os.path.exists("held"):
            time.sleep(0.05)
        go, say_go = os.pipe()
        if (child := os.fork()) == 0:
            signal.alarm(600)
            os.read(go, 1)
            os._exit(int(scale(x, alpha=7)[0]))
        os.unlink("hold")
        thread.join()
        print(asctwin.load("scale")(x, alpha=2)[0])
        os.write(say_go, b"!")
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
    """
    assert asctwin.program(sys.executable, "-c", script, env={"CXX": compiler}, cwd=tmp_path).stdout == "2.0\n7\n"


def test_a_package_that_is_built_again_is_loaded_again(asctwin, tmp_path):
    asctwin("new", tmp_path / "scale")
    script = """if True:
        import asctwin, numpy, pathlib, subprocess, sys
        host = pathlib.Path("scale/op_host/scale.cpp")
        for _ in range(2):
            host.write_text(host.read_text().replace("tiling->alpha = ", "tiling->alpha = 2 * "))
            subprocess.run([sys.argv[1], "build", "-q", "scale", "-o", "package"], check=True)
            print(asctwin.load("package")(numpy.ones(1, "f4"))[0])
    """
    assert asctwin.program(sys.executable, "-c", script, asctwin.path, cwd=tmp_path).stdout == "2.0\n4.0\n"
