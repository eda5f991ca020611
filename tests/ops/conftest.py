import pytest
from chips import Chip


@pytest.fixture(scope="session")
def chips(tmp_path_factory):
    """By their short names, with the checker on."""
    started = {name: Chip(name, tmp_path_factory.mktemp(name)) for name in ("910B", "910_93", "950")}
    yield started
    for chip in started.values():
        chip.close()


@pytest.fixture(params=["910B", "910_93", "950"])
def chip(chips, request):
    return chips[request.param]
