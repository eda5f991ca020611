"""The 950's SIMT threads, in programs that `asctwin cc` builds with a plain and a checked build."""

import pytest
from support import PROGRAMS, cases_of, place_of

FAMILIES = ["launches", "sharing", "atomics", "warps"]
LIBRARY_CASES = ["across_sources", "globals_are_built_once"]
CASES = [case for family in FAMILIES for case in cases_of(f"simt/thread_{family}.h")]
CHECKS = ["off", "error"]
FOR_950 = "--npu-arch=dav-3510"


# One level leaves the calls as they are written, and the other moves and copies them.
@pytest.fixture(scope="module", params=["-O0", "-O2"])
def programs(asctwin, tmp_path_factory, request):
    """A folder with the program, once for each way to link its library."""
    folder = tmp_path_factory.mktemp("threads")

    def cc(*arguments):
        asctwin("cc", FOR_950, *arguments, cwd=folder)

    cc(request.param, "-c", PROGRAMS / "simt/threads.asc", PROGRAMS / "simt/thread_library.asc")
    asctwin.program("ar", "rc", "libstatic.a", "thread_library.o", cwd=folder)
    cc("-shared", "thread_library.o", "-o", "libshared.so")
    cc("threads.o", "thread_library.o", "-o", "objects")
    cc("threads.o", "-L.", "-lstatic", "-o", "static")
    cc("threads.o", "-L.", "-lshared", f"-Wl,-rpath,{folder}", "-o", "shared")
    cc(request.param, PROGRAMS / "simt/threads_beside_scalar.asc", "-o", "beside_scalar")
    return folder


def expect_silent_pass(asctwin, program, case, check):
    result = asctwin.program(program, case, env={"ASCTWIN_CHECK": check, "ASCTWIN_TIMEOUT": 30})
    assert (result.stdout, result.stderr) == (f"{case} passed\n", "")


@pytest.mark.parametrize("check", CHECKS)
@pytest.mark.parametrize("case", CASES)
def test_threads(asctwin, programs, case, check):
    expect_silent_pass(asctwin, programs / "objects", case, check)


@pytest.mark.parametrize("check", CHECKS)
@pytest.mark.parametrize("case", cases_of("simt/threads_beside_scalar.asc"))
def test_threads_beside_the_scalar_unit(asctwin, programs, case, check):
    expect_silent_pass(asctwin, programs / "beside_scalar", case, check)


@pytest.mark.parametrize("linking", ["objects", "static", "shared"])
def test_library(asctwin, programs, linking):
    for case in LIBRARY_CASES:
        for check in CHECKS:
            expect_silent_pass(asctwin, programs / linking, case, check)
    result = asctwin.program(programs / linking, "library_function_overruns", env={"ASCTWIN_CHECK": "warn"})
    assert f"{place_of(PROGRAMS / 'simt/thread_library.asc', 'stores in the library')}: error" in result.stderr
    assert "[out-of-bounds]" in result.stderr


def test_a_function_without_its_checked_build_is_not_launched(asctwin, programs, tmp_path):
    asctwin.program("strip", programs / "objects", "-o", tmp_path / "stripped")
    expect_silent_pass(asctwin, tmp_path / "stripped", "function_pointers", "off")
    expect_silent_pass(asctwin, tmp_path / "stripped", "launch_forms", "error")
    result = asctwin.program(tmp_path / "stripped", "function_pointers", env={"ASCTWIN_CHECK": "warn"}, status=1)
    assert "a function that this kernel is given has no checked build" in result.stderr


@pytest.mark.parametrize("check", CHECKS)
def test_printf_keeps_blocks_in_order(asctwin, programs, check):
    result = asctwin.program(programs / "objects", "prints", env={"ASCTWIN_CHECK": check})
    lines = [f"block {block}, thread {thread}: half 1.5\n" for block in (0, 1) for thread in (1, 33)]
    assert (result.stdout, result.stderr) == ("".join(lines) + "prints passed\n", "")


@pytest.mark.parametrize("check", CHECKS)
@pytest.mark.parametrize(
    ("fault", "status", "words"),
    [
        ("stores_through_null", 507035, "address"),
        ("divides_by_zero", 507035, "zero"),
        ("overflows_its_stack", 507035, "stack"),
        ("polls_for_ever", 507034, "did not end within"),
        ("fails_an_assertion", 507035, "fault != 4"),
        ("shuffles_an_odd_width", 507035, "width of a warp shuffle"),
    ],
)
def test_a_fault_in_a_thread_fails_only_its_launch(asctwin, programs, fault, status, words, check):
    env = {"ASCTWIN_CHECK": check} | ({"ASCTWIN_TIMEOUT": 0.3} if fault == "polls_for_ever" else {})
    result = asctwin.program(programs / "objects", fault, env=env, status=3 if check == "error" else 0)
    _, first, second = result.stdout.split(f"status {status}: ")
    for message in (first, second):
        assert place_of(PROGRAMS / "simt/thread_faults.h", fault) in message
        assert words in message.splitlines()[0]


@pytest.mark.parametrize("architecture", ["dav-2201", "dav-3510"])
def test_a_program_without_threads_may_use_their_names(asctwin, tmp_path, architecture):
    (tmp_path / "own.asc").write_text(
        "constexpr unsigned Twice(unsigned blockDim) { return 2 * blockDim; }\n"
        "constexpr unsigned blockDim = 8, gridDim(2), blockIdx[] = {3};\n"
        "static_assert(Twice(blockDim) + gridDim + blockIdx[0] == 21);\n"
        "__global__ __aicore__ void kernel() {}\n"
        "int main() { kernel<<<blockDim, nullptr, nullptr>>>(); }\n"
    )
    asctwin("cc", f"--npu-arch={architecture}", "-fsyntax-only", tmp_path / "own.asc")


@pytest.mark.parametrize(
    ("architecture", "source", "words"),
    [
        ("dav-2201", "__simt_vf__ void f() {}", "only the 950 has __simt_vf__"),
        ("dav-2201", "__simd_vf__ void f() {}", "only the 950 has __simd_vf__"),
        ("dav-2201", "__global__ void f(int* x) { x[threadIdx.x] = 0; }", "only the 950 has threadIdx"),
        ("dav-2201", "__global__ void f(int* x) { x[blockIdx.x] = 0; }", "only the 950 has blockIdx"),
        ("dav-2201", "__aicore__ void f() { AscendC::Reg::RegTensor<int> x; }", "only the 950 has AscendC::Reg"),
        ("dav-2201", "using namespace AscendC::MicroAPI;", "only the 950 has AscendC::MicroAPI"),
        ("dav-2201", "__aicore__ void f() { AscendC::Simt::ThreadBarrier(); }", "only the 950 has AscendC::Simt"),
        ("dav-2201", "__global__ void f() {} void g() { f<<<1, 32, 0, nullptr>>>(); }", "only the 950 has SIMT"),
        ("dav-3510", "__global__ void f() { __ubuf__ int x[2] = {}; }", "cannot have an initialiser"),
        ("dav-3510", "__global__ void f() { __ubuf__ int x = 0; }", "cannot have an initialiser"),
        ("dav-3510", "__global__ void f() {} void g(void* s) { f<<<1, dim3(32), s>>>(); }", "a SIMT launch is"),
        ("dav-3510", "struct S { __ubuf__ int x[2]; };", "must be in a device function or at namespace scope"),
    ],
)
def test_what_the_chip_lacks_does_not_compile(asctwin, tmp_path, architecture, source, words):
    (tmp_path / "lacks.asc").write_text(f"\n{source}\n")
    result = asctwin("cc", f"--npu-arch={architecture}", "-fsyntax-only", tmp_path / "lacks.asc", status=None)
    assert result.returncode != 0
    assert "lacks.asc:2" in result.stderr
    assert words in result.stderr
