"""Results of kernels that depend on the rewriter, or on a debugger being there."""

import subprocess

import pytest
from support import PROGRAMS, cases_of, place_of


@pytest.fixture(scope="module")
def vector_scopes(asctwin, tmp_path_factory):
    program = tmp_path_factory.mktemp("vector_scopes") / "program"
    asctwin("cc", "--npu-arch=dav-3510", PROGRAMS / "kernel/vector_scopes.asc", "-o", program)
    return program


@pytest.mark.parametrize("check", ["off", "error"])
@pytest.mark.parametrize("case", cases_of("kernel/vector_scopes.asc"))
def test_rewritten_kernel(asctwin, vector_scopes, case, check):
    result = asctwin.program(vector_scopes, case, env={"ASCTWIN_CHECK": check})
    assert (result.stdout, result.stderr) == (f"{case} passed\n", "")


@pytest.fixture(scope="module")
def waiting_strips(asctwin, tmp_path_factory):
    program = tmp_path_factory.mktemp("waiting_strips") / "program"
    asctwin("cc", "-g", "-O0", PROGRAMS / "kernel/waiting_strips.asc", "-o", program)
    return program


def gdb_printing_the_tile(*commands):
    stop = f"break {place_of(PROGRAMS / 'kernel/waiting_strips.asc', 'stops here')}"
    return ["gdb", "-nx", "-batch", *(f"--eval-command={each}" for each in [stop, *commands, "print watched[4095]"])]


def test_debugger_sees_every_instruction_before_its_breakpoint(asctwin, waiting_strips):
    assert "$1 = 8" in asctwin.program(*gdb_printing_the_tile("run < /dev/null"), waiting_strips).stdout


def test_debugger_that_attaches_later_sees_them_too(asctwin, waiting_strips):
    with subprocess.Popen([waiting_strips], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as program:
        assert program.stdout.readline() == "launched\n"
        launch_again = f"shell echo > /proc/{program.pid}/fd/0"
        output = asctwin.program(*gdb_printing_the_tile(launch_again, "continue"), "-p", program.pid).stdout
    assert "$1 = 8" in output


def test_a_tensor_that_ends_in_the_reserved_ub_works_and_only_the_checker_objects(asctwin):
    arguments = "run", PROGRAMS / "kernel/reserved_ub.asc", "--npu-arch=dav-3510"
    assert asctwin(*arguments, "--check=off").stdout == "7\n"
    assert "[out-of-bounds]" in asctwin(*arguments, status=3).stderr
