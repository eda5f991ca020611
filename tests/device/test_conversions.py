"""Every half and bfloat16 value, and every float at which rounding changes, against NumPy and ml_dtypes."""

import ml_dtypes
import numpy as np
import pytest
from support import PROGRAMS

TYPES = {"half": np.float16, "bfloat16": ml_dtypes.bfloat16}
TILE = 4096

pytestmark = [
    pytest.mark.parametrize("way", ["cast", "scalar"]),
    pytest.mark.parametrize("name", TYPES),
    pytest.mark.filterwarnings("ignore:(overflow|invalid value) encountered"),
]


def check(asctwin, folder, arguments, values, dtype):
    values = np.pad(values, (0, -values.size % TILE))
    values.tofile(folder / "in")
    asctwin("run", PROGRAMS / "kernel/conversions.asc", "--", *arguments, "in", "out", cwd=folder)
    actual, expected = np.fromfile(folder / "out", dtype), values.astype(dtype)
    # A NaN's payload is not specified.
    is_nan = np.isnan(expected)
    np.testing.assert_array_equal(np.isnan(actual), is_nan)
    bits = f"u{expected.itemsize}"
    np.testing.assert_array_equal(actual.view(bits)[~is_nan], expected.view(bits)[~is_nan])


def all_values(name):
    return np.arange(1 << 16, dtype=np.uint16).view(TYPES[name])


def test_widening(asctwin, tmp_path, name, way):
    check(asctwin, tmp_path, [way, name, "widen"], all_values(name), np.float32)


def test_narrowing(asctwin, tmp_path, name, way):
    exact = all_values(name).astype(np.float32)
    steps = np.unique(np.abs(exact[np.isfinite(exact)])).astype(np.float64)
    # One step past the largest value gives the point where rounding overflows.
    steps = np.append(steps, 2 * steps[-1] - steps[-2])
    midpoints = ((steps[:-1] + steps[1:]) / 2).astype(np.float32)
    points = np.concatenate([exact, midpoints, -midpoints]).view(np.uint32)
    values = np.concatenate([points - 1, points, points + 1]).view(np.float32)
    check(asctwin, tmp_path, [way, name, "narrow"], values, TYPES[name])
