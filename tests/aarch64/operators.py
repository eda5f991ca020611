"""Runs operators through the emulated asctwin command that the arguments give, and compares them with NumPy."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np


def asctwin(*arguments, status=0):
    result = subprocess.run([*sys.argv[1:], *arguments], cwd=folder, capture_output=True, text=True)
    assert result.returncode == status, result.stdout + result.stderr
    return result.stderr


def call(operator, x, *options):
    np.save(folder / "x.npy", x)
    asctwin("call", operator, "-i", "x=x.npy", "-o", "y=y.npy", *options)
    return np.load(folder / "y.npy")


with tempfile.TemporaryDirectory() as name:
    folder = Path(name)
    x = np.random.default_rng(0).normal(size=10007).astype(np.float16)
    asctwin("new", "scale")
    np.testing.assert_array_equal(call("scale", x, "-a", "alpha=3"), (3 * x.astype(np.float32)).astype(np.float16))

    # On the 950 this one is register code.
    wide = x.astype(np.float64)
    selu = 1.0507009873554805 * np.where(wide > 0, wide, 1.6732632423543772 * np.expm1(wide))
    np.testing.assert_allclose(call(Path(__file__).resolve().parents[2] / "ops/selu", x, "--soc", "950"), selu, 2e-3)

    kernel = folder / "scale/op_kernel/scale.cpp"
    kernel.write_text(kernel.read_text().replace("count * sizeof(T))", "count * sizeof(T) + 4096)"))
    assert "scale.cpp:" in asctwin("call", "scale", "-i", "x=x.npy", status=3)
print("the operators match NumPy, and an overrun is found at its line")
