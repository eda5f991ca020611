import importlib.util
import itertools
import textwrap

import pytest
from asc.runtime import config

_numbers = itertools.count()


@pytest.fixture(autouse=True)
def surroundings(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("PYASC_CACHE_DIR", str(tmp_path_factory.getbasetemp() / "kernels"))
    config.set_platform("Model", "Ascend910B1")


@pytest.fixture
def module_of(tmp_path):
    """Saves a source and imports it, since a kernel must be in a file."""

    def load(source, name=None):
        path = tmp_path / (name or f"kernels_{next(_numbers)}.py")
        path.write_bytes(source if isinstance(source, bytes) else textwrap.dedent(source).encode())
        spec = importlib.util.spec_from_file_location(f"kernels_{next(_numbers)}", path)
        module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        return module

    return load
