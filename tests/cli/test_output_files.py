"""No command harms a file that it did not write, and a failed write leaves the old file whole."""

import json
import os
import shutil
import stat

import numpy as np
import pytest
from support import load, replace_in, save, scale_project

MAIN = "int main() { return 0; }\n"
CALL = ["call", "scale", "-i", "x=x.npy"]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts}


def mode_of(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.fixture
def folder(asctwin, tmp_path_factory, tmp_path):
    (tmp_path / "scale").symlink_to(scale_project(asctwin, tmp_path_factory))
    (tmp_path / "main.cpp").write_text(MAIN)
    (tmp_path / "other.h").write_text("// Mine.\n")
    (tmp_path / "data.json").write_text('{"format": 1, "cases": [{}]}')
    (tmp_path / "link").symlink_to("other.h")
    np.save(tmp_path / "x.npy", np.ones(50_000, np.float32))
    return tmp_path


@pytest.mark.parametrize(
    "arguments, told",
    [
        (["run", "main.cpp", "--report", "main.cpp"], "is an input"),
        (["run", "main.cpp", "--report", "data.json"], "is not a report"),
        (["run", "main.cpp", "--report", "link"], "is not a report"),
        (["ut", "scale", "--report", "other.h"], "is not a report"),
        ([*CALL, "-o", "y=./x.npy"], "is an input"),
        ([*CALL, "-o", "y=other.h"], "is not a .npy file"),
        ([*CALL, "-o", "y=y.npy", "--report", "y.npy"], "two outputs"),
        ([*CALL, "-o", "y=y.npy", "--report", "x.npy"], "is an input"),
        (["test", "scale", "--report", "data.json"], "is not a report"),
        (["test", "scale", "--cases", "data.json", "--junit", "data.json"], "also reads or writes"),
        (["test", "scale", "--junit", "scale/tests/assets/golden.py"], "is not a JUnit report"),
        (["test", "scale", "--junit", "results", "--report", "results"], "also reads or writes"),
        (["cc", "main.cpp", "-o", "main.cpp"], "is an input"),
        (["cc", "-c", "main.cpp", "-oother.h"], "is not a compiler's output"),
        (["cc", "-E", "main.cpp", "-o", "link"], "is not a compiler's output"),
        (["cc", "-c", "main.cpp", "-MD", "-MF", "other.h"], "would replace the source"),
    ],
    ids=lambda value: " ".join(value) if isinstance(value, list) else "",
)
def test_an_output_that_would_harm_a_file_is_refused(asctwin, folder, arguments, told):
    before = contents(folder)
    assert told in asctwin(*arguments, status=2, cwd=folder).stderr
    assert contents(folder) == before


def test_the_variable_is_held_to_the_same_rule(asctwin, folder):
    result = asctwin("run", "main.cpp", env={"ASCTWIN_REPORT": "other.h"}, status=2, cwd=folder)
    assert f"ASCTWIN_REPORT would replace {folder}/other.h" in result.stderr
    assert (folder / "other.h").read_text() == "// Mine.\n"


@pytest.mark.parametrize(
    "arguments",
    [
        ["run", "main.cpp", "--report", "out"],
        [*CALL, "-o", "y=out"],
        ["test", "scale", "--types", "float32", "--case", '{"inputs": {"x": [4]}}', "--junit", "out"],
        ["cc", "main.cpp", "-o", "out"],
    ],
    ids=lambda arguments: arguments[0],
)
def test_a_replaced_file_keeps_its_mode_and_its_link(asctwin, folder, arguments):
    (folder / "out").symlink_to("real")
    asctwin(*arguments, cwd=folder)
    (folder / "real").chmod(0o710)
    os.utime(folder / "real", (0, 0))
    names = sorted(folder.iterdir())
    asctwin(*arguments, cwd=folder)
    assert (folder / "out").is_symlink() and (folder / "real").stat().st_mtime > 0 and mode_of(folder / "real") == 0o710
    assert sorted(folder.iterdir()) == names


@pytest.mark.parametrize("survives", [True, False])
def test_a_write_that_fails_or_is_killed_leaves_the_old_file(asctwin, folder, survives):
    (folder / "y.npy").symlink_to("real.npy")
    asctwin(*CALL, "-o", "y=y.npy", cwd=folder)
    names = sorted(folder.iterdir())
    limited = ["bash", "-c", 'trap "" XFSZ; ' * survives + 'ulimit -c 0 -f 100; "$@"', "-", asctwin.path]
    for _ in range(3):
        assert asctwin.program(*limited, *CALL, "-a", "alpha=2", "-o", "y=y.npy", status=None, cwd=folder).returncode
    assert (load(folder / "y.npy") == 1).all() and len(list(folder.iterdir())) <= len(names) + 1
    asctwin(*CALL, "-a", "alpha=2", "-o", "y=y.npy", cwd=folder)
    assert (load(folder / "y.npy") == 2).all() and sorted(folder.iterdir()) == names


def test_a_failed_link_leaves_the_old_program_and_its_date(asctwin, folder):
    asctwin("cc", "main.cpp", "-o", "program", cwd=folder)
    before = (folder / "program").read_bytes(), (folder / "program").stat().st_mtime_ns
    (folder / "main.cpp").write_text("int missing();\nint main() { return missing(); }\n")
    asctwin("cc", "main.cpp", "-o", "program", status=2, cwd=folder)
    assert ((folder / "program").read_bytes(), (folder / "program").stat().st_mtime_ns) == before


def test_what_killed_commands_leave_is_removed_by_the_next(asctwin, folder):
    killer = folder / "compiler"
    killer.write_text('#!/bin/sh\n[ -e "$0.kills" ] && kill -9 $PPID\nexec clang++ "$@"\n')
    killer.chmod(0o755)
    (folder / "temp").mkdir()
    env = {"CXX": killer, "TMPDIR": folder / "temp", "ASCTWIN_CACHE": folder / "cache"}
    for command in (["cc", "-c", "main.cpp"], ["run", "main.cpp"]):
        (folder / "compiler.kills").touch()
        for _ in range(3):
            asctwin(*command, env=env, status=-9, cwd=folder)
        assert len(list(folder.rglob(".asctwin-*"))) <= 1
        (folder / "compiler.kills").unlink()
        asctwin(*command, env=env, cwd=folder)
        assert list(folder.rglob(".asctwin-*")) == []


@pytest.fixture
def package(asctwin, folder):
    asctwin("build", "scale", "-o", "package", cwd=folder)
    return folder / "package"


def test_a_rebuild_keeps_the_users_files_and_drops_its_own_stale_ones(asctwin, folder, package):
    project = shutil.copytree(folder / "scale", package / "scale")
    mine = [package / name for name in (".git/HEAD", "main.cpp", "op_api/include/mine.h", "op_api/lib/libmine.so")]
    for file in mine:
        file.parent.mkdir(exist_ok=True)
        file.write_text("mine")
    (package / "bin/set_env.bash").chmod(0o700)
    (project / "op_kernel/unused.h").touch()
    asctwin("build", project, "-o", package)
    (project / "op_kernel/unused.h").unlink()
    replace_in(project / "op_host/scale.cpp", "tiling->alpha = ", "tiling->alpha = 5 * ")
    asctwin("build", "scale", "-o", ".", cwd=package)

    assert [file.read_text() for file in mine] == ["mine"] * 4 and mode_of(package / "bin/set_env.bash") == 0o700
    assert list(package.rglob("unused.h")) == list(package.rglob(".asctwin-*")) == []
    prebuilt = json.loads((package / "op_impl/asctwin/package.json").read_text())["prebuilt"]
    assert {file.name for file in (package / "op_impl/asctwin/prebuilt").iterdir()} == set(prebuilt.values())
    asctwin("call", package, *save(folder, "x", np.ones(3, np.float16)), "-o", "y=y.npy", cwd=folder)
    assert load(folder / "y.npy").tolist() == [5] * 3


@pytest.mark.parametrize(
    "name, told",
    [
        ("bin/set_env.bash", "has been changed since"),
        ("op_impl/asctwin/src/scale/op_kernel/scale.cpp", "has been changed since"),
        ("op_impl/asctwin/src/scale/op_host/mine.cpp", "was not written by asctwin"),
    ],
)
def test_a_rebuild_stops_at_the_users_work(asctwin, folder, package, name, told):
    with (package / name).open("a") as file:
        file.write("// Mine.\n")
    before = contents(package)
    assert f"{name} {told}" in asctwin("build", "scale", "-o", package, status=2, cwd=folder).stderr
    assert contents(package) == before


def test_a_package_is_not_built_from_its_own_sources(asctwin, package):
    result = asctwin("build", package / "op_impl/asctwin/src/scale", "-o", package, status=2)
    assert "which is an input" in result.stderr
