"""The project that `asctwin new` writes, against its own reference."""

import runpy

import ml_dtypes
import numpy as np
import pytest
from support import HOST_COMPILERS, assert_same, load, save, scale_project


@pytest.mark.parametrize("dtype", [np.float32, np.float16, ml_dtypes.bfloat16])
@pytest.mark.parametrize("chip", ["Ascend910B1", "ascend950"])
@pytest.mark.parametrize("compiler", HOST_COMPILERS)
def test_it_matches_its_reference(asctwin, tmp_path_factory, tmp_path, compiler, chip, dtype):
    project = scale_project(asctwin, tmp_path_factory)
    golden = runpy.run_path(str(project / "tests/assets/golden.py"))["scale_golden"]
    for size in [0, 1, 33, 4097, 100003]:
        x = np.random.default_rng(size).normal(size=size).astype(dtype)
        arguments = [*save(tmp_path, "x", x), "-a", "alpha=-2.5", "-o", "y=y.npy", "--soc", chip]
        result = asctwin("call", project, *arguments, env={"CXX": compiler}, cwd=tmp_path)
        assert result.stderr == ""
        assert_same(load(tmp_path / "y.npy"), golden(x, alpha=-2.5))


@pytest.mark.parametrize("name", ["1st", "a b", "算子"])
def test_a_name_must_suit_a_class(asctwin, tmp_path, name):
    assert f"'{name}'" in asctwin("new", tmp_path / name, status=2).stderr
    assert list(tmp_path.iterdir()) == []


def test_an_existing_folder_is_left_alone(asctwin, tmp_path):
    (tmp_path / "scale").mkdir()
    assert "already exists" in asctwin("new", tmp_path / "scale", status=2).stderr
    assert list((tmp_path / "scale").iterdir()) == []
