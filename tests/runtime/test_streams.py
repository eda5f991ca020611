"""Host functions, callbacks and events, and the tasks that wait behind them."""

import pytest
from support import PROGRAMS, cases_of, place_of

SOURCE = PROGRAMS / "runtime/stream_order.asc"


@pytest.fixture(scope="module")
def run_case(asctwin, tmp_path_factory):
    program = tmp_path_factory.mktemp("streams") / "program"
    asctwin("cc", SOURCE, "-o", program)

    def run(case, check="warn", status=0, **variables):
        result = asctwin.program(program, case, env={"ASCTWIN_CHECK": check, **variables}, status=status)
        assert result.stdout == f"{case} passed\n", result.stderr
        return result.stderr

    return run


@pytest.mark.parametrize("check", ["off", "error"])
@pytest.mark.parametrize("case", [case for case in cases_of(SOURCE) if not case.startswith("faulty")])
def test_case(run_case, case, check):
    assert run_case(case, check) == ""


def test_a_host_function_cannot_wait_for_itself(run_case):
    assert "may deadlock" in run_case("faulty_host_function_that_waits_for_itself")


def test_pinned_memory_is_stale_until_the_host_has_waited(run_case):
    assert run_case("faulty_read_of_pinned_memory") == ""


def test_a_deferred_fault_fails_the_synchronise(run_case):
    assert "[out-of-bounds]" in run_case("faulty_launch_behind_a_host_function", status=None)


def test_a_deferred_task_runs_before_the_program_ends(run_case):
    assert "[out-of-bounds]" in run_case("faulty_launch_that_is_never_synchronised", status=None)


def test_a_deferred_task_is_checked_against_other_streams(run_case):
    assert "[stream-race]" in run_case("faulty_order_behind_a_host_function")


@pytest.mark.parametrize(
    ("case", "comment"),
    [
        ("faulty_wait_for_an_event_that_nobody_records", "never recorded"),
        ("faulty_callback_that_nobody_processes", "never processed"),
    ],
)
def test_a_stream_that_can_never_go_on_is_a_deadlock(run_case, case, comment):
    findings = run_case(case, status=None, ASCTWIN_TIMEOUT=0.1)
    assert "[deadlock]" in findings and f"{place_of(SOURCE, comment)}: note: a stream waits" in findings
