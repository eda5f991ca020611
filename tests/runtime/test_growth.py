"""What many allocations, streams and the like cost, and what happens when the host has no room left."""

import resource

import pytest
from support import PROGRAMS, cases_of

CASES = cases_of("runtime/growth.asc")
MANY = 8000


@pytest.fixture(scope="module")
def program(asctwin, tmp_path_factory):
    path = tmp_path_factory.mktemp("growth") / "program"
    asctwin("cc", PROGRAMS / "runtime/growth.asc", "-o", path)
    return path


@pytest.mark.parametrize("case", [case for case in CASES if not case.startswith("limited")])
def test_each_costs_at_most_two_pages_under_the_checker(asctwin, program, case):
    # Some cases have more streams than a chip does.
    result = asctwin.program(program, case, env={"ASCTWIN_CHECK": "error", "ASCTWIN_SUPPRESS": "bad-argument"})
    assert result.stderr == ""
    peak = int(result.stdout.split()[-2]) << 10
    assert peak < (32 << 20) + MANY * 2 * resource.getpagesize()


@pytest.mark.parametrize("check", ["off", "warn"])
@pytest.mark.parametrize("kibibytes", [2_000_000, 3_000_000, 8_000_000])
@pytest.mark.parametrize("case", [case for case in CASES if case.startswith("limited")])
def test_running_out_is_an_error_code(asctwin, program, case, kibibytes, check):
    # Each of malloc's arenas and of the pool's threads takes addresses, and their numbers go with the processors.
    env = {"ASCTWIN_CHECK": check, "ASCTWIN_THREADS": 2, "MALLOC_ARENA_MAX": 2}
    script = f'ulimit -c 0; ulimit -s 8192; ulimit -v {kibibytes}; exec "$@"'
    result = asctwin.program("sh", "-c", script, "sh", program, case, env=env, status=None)
    assert result.returncode >= 0 and result.stdout.startswith(f"{case} passed\n"), result.stderr
