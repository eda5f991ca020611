"""The 8-bit and 4-bit types, from a file through a kernel to a file, against ml_dtypes."""

import shutil

import ml_dtypes
import numpy as np
import pytest
from support import PROJECTS, replace_in, save

TYPES = {
    "float32": np.float32,
    "float16": np.float16,
    "bfloat16": ml_dtypes.bfloat16,
    "float8_e4m3fn": ml_dtypes.float8_e4m3fn,
    "float8_e5m2": ml_dtypes.float8_e5m2,
    "float8_e8m0": ml_dtypes.float8_e8m0fnu,
    "float4_e2m1": ml_dtypes.float4_e2m1fn,
    "int4": ml_dtypes.int4,
}
PROJECT = PROJECTS / "small_numbers"

pytestmark = pytest.mark.filterwarnings("ignore:(overflow|invalid value) encountered")


@pytest.fixture
def convert(asctwin, tmp_path):
    def run(x, to, *options, project=PROJECT, status=0):
        arguments = [*save(tmp_path, "x", x), "--dtype", f"y={to}", "-o", "y=y.npy", *options]
        result = asctwin("call", project, *arguments, cwd=tmp_path, status=status)
        return result.stderr if status else np.load(tmp_path / "y.npy").view(TYPES[to])

    return run


def all_values(name):
    dtype = np.dtype(TYPES[name])
    count = 16 if name in ("int4", "float4_e2m1") else 1 << 8 * dtype.itemsize
    return np.arange(count).astype(f"u{dtype.itemsize}").view(dtype)


def assert_equal(actual, expected):
    """Tells the zeros apart, but not the NaNs."""
    actual, expected = actual.astype(np.float32), expected.astype(np.float32)
    np.testing.assert_array_equal(actual, expected, strict=True)
    np.testing.assert_array_equal(np.signbit(actual[expected == 0]), np.signbit(expected[expected == 0]))


@pytest.mark.parametrize("by_scalars", [False, True])
@pytest.mark.parametrize("name", ["float8_e4m3fn", "float8_e5m2"])
def test_narrowing_to_fp8(convert, name, by_scalars):
    # Every step and every tie of fp8 is a bfloat16.
    points = np.concatenate([all_values(wide).astype(np.float32) for wide in ("float16", "bfloat16")]).view(np.uint32)
    x = np.stack([points - 1, points, points + 1]).view(np.float32)
    assert_equal(convert(x, name, "-a", f"by_scalars={by_scalars}"), x.astype(TYPES[name]))


@pytest.mark.parametrize("by_scalars", [False, True])
def test_narrowing_to_fp4(convert, by_scalars):
    x = all_values("bfloat16")
    assert_equal(
        convert(x, "float4_e2m1", "-a", f"by_scalars={by_scalars}"),
        np.where(np.isnan(x), 0, x.astype(np.float32)).astype(TYPES["float4_e2m1"]),
    )


def test_narrowing_to_int4(convert):
    x = all_values("float16").reshape(256, 256)
    assert_equal(convert(x, "int4"), np.rint(np.nan_to_num(x)).clip(-8, 7).astype(np.int8))


@pytest.mark.parametrize(
    ("name", "to", "by_scalars"),
    [
        ("float8_e4m3fn", "float32", False),
        ("float8_e4m3fn", "float32", True),
        ("float8_e5m2", "float32", False),
        ("float8_e5m2", "float32", True),
        ("float8_e8m0", "float32", True),
        ("float4_e2m1", "bfloat16", False),
        ("float4_e2m1", "bfloat16", True),
        ("int4", "float16", False),
        ("int4", "float16", True),
    ],
)
def test_widening(convert, name, to, by_scalars):
    x = np.asfortranarray(all_values(name).reshape(2, -1))
    assert_equal(convert(x, to, "--dtype", f"x={name}", "-a", f"by_scalars={by_scalars}"), x)


def test_int4_may_come_as_int8(convert):
    x = np.arange(-8, 8, dtype=np.int8)
    assert_equal(convert(x, "float16", "--dtype", "x=int4"), x)
    assert "from -8 to 7, but element 15 is 8" in convert(x + 1, "float16", "--dtype", "x=int4", status=2)


def test_packed_pairs_are_refused(convert):
    message = convert(np.uint8([1, 0x21]), "bfloat16", "--dtype", "x=float4_e2m1", status=2)
    assert "float4_e2m1 takes one element in each byte, from 0 to 15, but element 1 is 33" in message


def test_raw_bytes_take_the_type_that_the_operator_declares(convert, tmp_path):
    x = all_values("float8_e4m3fn")
    assert_equal(convert(x, "float32"), x)

    project = shutil.copytree(PROJECT, tmp_path / "project")
    definition = project / "op_host/convert.cpp"
    x = all_values("int4")
    replace_in(definition, "DT_FLOAT16, DT_FLOAT8_E4M3FN", "DT_FLOAT16, DT_INT4")
    assert "--dtype must say which" in convert(x, "float16", project=project, status=2)
    for other in ("DT_FLOAT8_E5M2", "DT_FLOAT8_E8M0", "DT_FLOAT4_E2M1"):
        replace_in(definition, other, "DT_INT4")
    assert_equal(convert(x, "float16", project=project), x)
