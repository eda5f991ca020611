"""Users hold a tensor in FRACTAL_NZ as plain matrices, and the operator sees its fractals."""

import functools

import asctwin as package
import ml_dtypes
import numpy as np
import pytest
from support import PROJECTS, assert_same, load, save

NZ = "FRACTAL_NZ"
LAYOUTS = PROJECTS / "layouts"


@functools.cache
def relay():
    return package.load(LAYOUTS, name="Relay")


def fractals(matrices, c0):
    *batch, rows, columns = matrices.shape
    padded = np.pad(matrices, [(0, 0)] * len(batch) + [(0, -rows % 16), (0, -columns % c0)])
    return np.moveaxis(padded.reshape(*batch, -1, 16, padded.shape[-1] // c0, c0), -2, -4).copy()


def drawn(shape):
    return np.random.default_rng(0).integers(-8, 8, shape, np.int8)


@pytest.mark.parametrize("shape", [(1, 1), (16, 32), (17, 70), (2, 5, 33)])
def test_from_python(shape):
    x = drawn(shape)
    stored = fractals(x, 32)
    assert_same(relay()(np.asfortranarray(x), formats={"x": NZ}, out=np.empty_like(stored)), stored)
    assert_same(relay()(stored, formats={"y": NZ}, out=np.empty_like(x)), x)
    assert_same(relay()(x.astype(np.float16), formats={"x": NZ, "y": NZ}), x.astype(np.float16))


def test_elements_of_four_bits():
    x = drawn((3, 66))
    stored = fractals(x, 64).astype(ml_dtypes.int4)
    assert_same(relay()(x.astype(ml_dtypes.int4), formats={"x": NZ}, out=np.empty_like(stored)), stored)


def test_from_the_command(asctwin, tmp_path):
    x, y = drawn((17, 70)), tmp_path / "y.npy"
    call = functools.partial(asctwin, "call", LAYOUTS, "--op", "Relay", "-o", f"y={y}")
    call(*save(tmp_path, "x", x), "--format", f"x={NZ}", "--shape", "y=3,2,16,32")
    assert_same(load(y), fractals(x, 32))
    call(*save(tmp_path, "x", fractals(x, 32)), "--format", f"y={NZ}", "--shape", "y=17,70")
    assert_same(load(y), x)


@pytest.mark.parametrize(
    ("x", "formats", "told"),
    [
        (drawn(4), {"x": NZ}, r"needs two dimensions or more, but is int8\[4\]"),
        (drawn((2, 3)).astype(ml_dtypes.int4), {"x": NZ}, "must fill whole bytes"),
        (drawn((2, 2)), {"x": "NZ"}, "a format must be a name such as"),
        (drawn((2, 2)), {"z": NZ}, "formats must be a dict from names among"),
        (drawn((2, 2)), {}, "int8 FRACTAL_NZ"),
    ],
)
def test_a_bad_format(x, formats, told):
    with pytest.raises((package.Error, TypeError), match=told):
        relay()(x, formats=formats)
