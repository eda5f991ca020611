"""Programs with `<<<>>>`, through `asctwin run` and `asctwin cc`."""

import re

import numpy as np
import pytest
from support import PROGRAMS, cases_of, place_of


@pytest.mark.parametrize("case", cases_of("kernel/launches.asc"))
def test_launch(asctwin, case):
    # The kernels store through raw pointers from several cores, which is not what is tested here.
    result = asctwin("run", PROGRAMS / "kernel/launches.asc", "--check", "off", "--", case)
    assert (result.stdout, result.stderr) == (f"{case} passed\n", "")


def test_a_programs_small_signal_stack_is_not_overrun(asctwin):
    ran = asctwin("run", PROGRAMS / "kernel/small_signal_stack.asc", "--check", "off", env={"ASCTWIN_THREADS": 1})
    assert ran.stdout == "3\n7\n"


def test_gdb_stops_on_a_line_of_a_kernel(asctwin, tmp_path):
    asctwin("cc", "-g", "-O0", "-c", PROGRAMS / "kernel/launches.asc", cwd=tmp_path)
    asctwin("cc", "launches.o", "-o", "program", cwd=tmp_path)
    place = place_of(PROGRAMS / "kernel/launches.h", "stops here")
    commands = [f"break {place}", "run", "print value", "delete", "continue"]
    options = [f"--eval-command={command}" for command in commands]
    output = asctwin.program("gdb", "-nx", "-batch", *options, "--args", tmp_path / "program", "plain").stdout
    assert re.search(r"Breakpoint 1(\.\d)?, store\b", output)
    assert place in output
    assert "$1 = 10" in output
    assert "plain passed" in output


def test_run_passes_on_arguments_and_status(asctwin, tmp_path):
    (tmp_path / "main.cpp").write_text("int Status(char**);\nint main(int, char** argv) { return Status(argv); }\n")
    (tmp_path / "status.cpp").write_text("#include <stdio.h>\nint Status(char** argv) { puts(argv[1]); return CODE; }")
    result = asctwin("run", "main.cpp", "status.cpp", "-DCODE=42", "--", "--soc x", status=42, cwd=tmp_path)
    assert result.stdout == "--soc x\n"


@pytest.mark.parametrize(
    ("fault", "status"),
    [
        ("copies_far_away", 507035),
        ("follows_a_wild_pointer", 507035),
        ("leaves_the_ub", 507035),
        ("divides_by_zero", 507035),
        ("asks_for_too_much", 507035),
        ("never_ends", 507034),
    ],
)
def test_a_fault_fails_its_launch_and_the_process_lives(asctwin, fault, status):
    env = {"ASCTWIN_TIMEOUT": 0.5} if fault == "never_ends" else {}
    result = asctwin("run", PROGRAMS / "kernel/faults.asc", "--check", "off", "--", fault, env=env)
    _, first, second = result.stdout.split(f"status {status}: ")
    assert place_of(PROGRAMS / "kernel/faults.asc", fault) in first
    assert place_of(PROGRAMS / "kernel/faults.asc", fault) in second


def test_a_configuration_that_is_a_member_of_a_class_template(asctwin, tmp_path):
    (tmp_path / "member.asc").write_text("""
        #include "kernel_operator.h"
        template <class T> struct Kernel {
          static constexpr AscendC::DivConfig kConfig = {AscendC::DivAlgo::PRECISION_0ULP_FTZ_FALSE};
          __aicore__ void Run(AscendC::LocalTensor<float> x) { AscendC::Div<float, kConfig>(x, x, x, 8); }
        };
        template struct Kernel<half>;
        int main() {}
    """)
    assert asctwin("run", "--soc", "950", tmp_path / "member.asc").stderr == ""


def test_host_code_converts_fp16(asctwin, tmp_path):
    source = """
        #include <stdio.h>
        #include <stdlib.h>
        #include "acl/acl.h"
        int main(int, char** argv) {
          const __fp16 fromDouble = atof(argv[1]), fromFloat = strtof(argv[2], nullptr);
          printf("%.12f %.12f", (float)fromDouble, (float)fromFloat);
        }"""
    (tmp_path / "main.cpp").write_text(source)
    result = asctwin("run", "main.cpp", "--", "0.1", "-3.3", cwd=tmp_path)
    assert result.stdout == f"{np.float16(0.1):.12f} {np.float16(-3.3):.12f}"
