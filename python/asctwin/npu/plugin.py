"""The pytest plugin that checks kernels on the npu device, and fails the test in which one has a finding."""

from __future__ import annotations

import os
import warnings
from collections.abc import Generator
from typing import Any

import pytest

from asctwin.npu import _findings

HEADLINE = "asctwin's checker found this on the npu device"


def pytest_load_initial_conftests() -> None:
    """A conftest.py may already use the device. Whoever sets `warn` wants findings printed, and nothing failed."""
    if os.environ.get("ASCTWIN_CHECK") != "warn":
        _findings.want()


def _watch(item: pytest.Item, phase: str) -> Generator[None, Any, None]:
    outcome = yield
    report, has_error = _findings.take()
    if has_error and outcome.excinfo is None and not getattr(item, "_excinfo", None):
        outcome.force_exception(pytest.fail.Exception(f"{HEADLINE}:\n{report}", pytrace=False))
    elif has_error:
        # The test has failed or skipped itself, or has met an error of the device that it may expect.
        item.add_report_section(phase, "findings", report)
        if outcome.excinfo is not None and outcome.excinfo[0] is pytest.skip.Exception:
            outcome.force_exception(pytest.fail.Exception(f"{HEADLINE}:\n{report}", pytrace=False))
    elif report:
        # This goes past the filters, since a project may turn warnings into errors, and these never fail anything.
        message = warnings.WarningMessage(UserWarning(report), UserWarning, str(item.path), 0)
        item.ihook.pytest_warning_recorded.call_historic(
            kwargs={"warning_message": message, "when": "runtest", "nodeid": item.nodeid, "location": None}
        )


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_setup(item: pytest.Item) -> Generator[None, Any, None]:
    yield from _watch(item, "setup")


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, Any, None]:
    yield from _watch(item, "call")


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_teardown(item: pytest.Item) -> Generator[None, Any, None]:
    yield from _watch(item, "teardown")


@pytest.hookimpl(hookwrapper=True)
def pytest_make_collect_report() -> Generator[None, Any, None]:
    """A module may launch kernels as it is imported."""
    result = (yield).get_result()
    report, has_error = _findings.take()
    if has_error and not result.failed:
        result.outcome, result.longrepr = "failed", f"{HEADLINE}:\n{report}"
