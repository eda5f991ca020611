import os

import pytest


@pytest.fixture(scope="session", autouse=True)
def cache(tmp_path_factory):
    """One build cache for the run, shared by xdist's workers and by subprocesses, so that the device is built once."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "python-cache"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ASCTWIN_CACHE", str(folder))
        patch.setenv("TORCHINDUCTOR_CACHE_DIR", str(folder / "inductor"))
        yield folder
