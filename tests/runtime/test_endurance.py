"""Many launches from many host threads."""

import pytest
from support import ROOT


@pytest.fixture(scope="module", params=[(1, "off"), (8, "off"), (8, "error")], ids=str)
def run(asctwin, request):
    threads, check = request.param
    return asctwin("run", ROOT / "benchmarks/endurance.asc", "--check", check, "--", threads, 40000)


def test_results_are_right(run):
    assert run.stdout.endswith(" 0 wrong\n")
    assert run.stderr == ""


def test_memory_stays_flat(run):
    early, late = map(int, run.stdout.split()[:2])
    assert late - early < 2048
