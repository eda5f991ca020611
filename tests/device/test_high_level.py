"""The tiling structs of the high-level APIs, on their way from an operator's host code to its kernel."""

import numpy as np
from support import PROGRAMS, PROJECTS, load, save


def test_library_tiling_nests_in_an_operators_own(asctwin, tmp_path):
    random = np.random.default_rng(0)
    x, gamma = random.standard_normal((2, 3, 40), np.float32), random.standard_normal(40, np.float32)
    inputs = *save(tmp_path, "x", x), *save(tmp_path, "gamma", gamma)
    result = asctwin("call", PROJECTS / "high_level", *inputs, "-o", f"y={tmp_path / 'y.npy'}")
    assert result.stderr == ""
    powers = np.exp(x * gamma / np.sqrt(np.mean(x.astype(np.float64) ** 2, -1, keepdims=True) + 0.5))
    np.testing.assert_allclose(load(tmp_path / "y.npy"), powers / powers.sum(-1, keepdims=True), rtol=1e-5)


def test_tiling_functions_and_size_queries(asctwin):
    result = asctwin("run", PROGRAMS / "kernel/high_level_tiling.cpp")
    assert (result.stdout, result.stderr) == ("passed\n", "")
