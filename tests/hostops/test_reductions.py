"""Reductions and running sums."""

import math

import pytest
import torch
from harness import call, junk_like, refused, sample, strided, types_of

# Shapes and dims. The long ones take several levels of the tree, on inner and on outer axes.
CASES = [
    ((), []),
    ((), [0]),
    ((5,), [-1]),
    ((3, 4, 5), []),
    ((3, 1, 5), [1]),
    ((3, 4, 5), [2, 0]),
    ((2, 3, 4, 5), [1, 2]),
    ((2, 3, 1, 2, 19), [0, 2, 4]),
    ((2, 1100, 3), [1]),
    ((33, 2100), [0]),
    ((2, 33000), [1]),
    ((0, 3), [1]),
]
FORMULAS = {"ReduceSum": torch.sum, "Mean": torch.mean, "Amax": torch.amax, "Amin": torch.amin}


def reduced(name, x, dims, keep, out):
    call(name, x, dims, keep, *([out.dtype] if name in ("ReduceSum", "Mean") else []), out)
    return out


def widened(x):
    return x.double() if x.is_floating_point() else x.long()


def assert_near(got, exact, scale):
    """One rounding to the result's type, and a few in the working type on terms whose size is `scale`."""
    if not got.is_floating_point():
        assert torch.equal(got, exact.to(got.dtype))
        return
    working = torch.finfo(torch.promote_types(got.dtype, torch.float32)).eps
    assert ((got.double() - exact).abs() <= torch.finfo(got.dtype).eps * exact.abs() + 4 * working * scale).all()


@pytest.mark.parametrize("name", FORMULAS)
def test_each_type_and_choice_of_axes(name):
    for dtype in types_of(name):
        for number, (shape, dims) in enumerate(CASES):
            x, keep = sample(shape, dtype, -100, 100), number % 2 == 0
            wide = x.double() if name == "Mean" else widened(x)
            exact, scale = (FORMULAS[name](values, dims, keep) for values in (wide, wide.abs()))
            for view in (torch.clone, strided):
                out = reduced(name, view(x), dims, keep, view(junk_like(exact.to(dtype))))
                assert_near(out, exact, 0 if name in ("Amax", "Amin") else scale)


@pytest.mark.parametrize(("shape", "dim"), [((1 << 20,), 0), ((1 << 19, 2), 0), ((2, 1 << 19), 1)])
def test_long_sums_stay_accurate(shape, dim):
    # A running float total of these is wrong in the third digit.
    x = torch.full(shape, 0.1)
    exact = x.double().sum(dim)
    torch.testing.assert_close(reduced("ReduceSum", x, [dim], False, exact.float()).double(), exact, rtol=2e-6, atol=0)
    out = junk_like(x)
    call("Cumsum", x, dim, x.dtype, out)
    assert torch.equal(out, x.double().cumsum(dim).float())


@pytest.mark.parametrize("name", FORMULAS)
@pytest.mark.parametrize("dim", [0, 1])
def test_special_values(name, dim):
    x = sample((40, 40))
    x[0, 0] = x[7, 20] = x[39, 39] = math.nan
    x[3, 4] = x[9, 9] = math.inf
    x[3, 5] = x[11, 9] = -math.inf
    expected = FORMULAS[name](x, dim)
    torch.testing.assert_close(reduced(name, x, [dim], False, junk_like(expected)), expected, equal_nan=True)


def test_terms_are_converted_first():
    x = torch.tensor([[1.9, 1.9, -0.5], [1, -1, 0], [0, 0, 0]])
    for dtype in (torch.int32, torch.bool, torch.float16, torch.float64):
        expected = x.sum(1, dtype=dtype)
        assert torch.equal(reduced("ReduceSum", x, [1], False, junk_like(expected)), expected)
    largest = torch.full((3,), 2**63 - 1)
    assert reduced("ReduceSum", largest, [], False, junk_like(largest[0])) == largest.sum()
    assert reduced("Mean", torch.tensor([1, 2]), [0], False, torch.zeros(())) == 1.5


def test_no_terms():
    x = torch.zeros(0, 3)
    assert reduced("ReduceSum", x, [0], False, torch.ones(3)).tolist() == [0, 0, 0]
    assert reduced("Mean", x, [0], False, torch.ones(3)).isnan().all()
    refused("self must not be empty along dim [0], but its shape is [0, 3]", "Amax", x, [0], False, torch.ones(3))


def test_a_single_result_may_have_any_rank():
    assert reduced("ReduceSum", torch.ones(4), [0], True, torch.zeros(())) == 4


@pytest.mark.parametrize("dtype", types_of("Cumsum"), ids=str)
def test_cumsum(dtype):
    for shape, dim in [((), 0), ((70,), -1), ((3, 40, 5), 1), ((3, 4), 0), ((2, 0), 0)]:
        x = sample(shape, dtype, -100, 100)
        result = torch.int32 if dtype is torch.bool else dtype
        for view in (torch.clone, strided):
            out = view(junk_like(x.to(result)))
            call("Cumsum", view(x), dim, result, out)
            assert_near(out, widened(x).cumsum(dim), widened(x).abs().cumsum(dim))


X, ROW, F32 = torch.zeros(2, 3), torch.zeros(3), torch.float32
REFUSALS = [
    ("dims must be -2 to 1, but is 2", "ReduceSum", X, [2], False, F32, ROW),
    ("dims must not name an axis twice, but is [0, -2]", "ReduceSum", X, [0, -2], False, F32, ROW),
    ("out must have the shape [1, 3], but has [3]", "ReduceSum", X, [0], True, F32, ROW),
    ("dtype must be float32, as out is, but is int32", "ReduceSum", X, [0], False, torch.int32, ROW),
    ("self must have 0 to 8 dimensions", "ReduceSum", torch.zeros([1] * 9), [], False, F32, ROW[0]),
    ("dtype must be able to hold a result of float32", "Mean", X, [0], False, torch.int32, ROW),
    ("out must be able to hold a result of float32", "Mean", X, [0], False, F32, ROW.int()),
    ("out must be float32, as self is, but is float16", "Amin", X, [0], False, ROW.half()),
    ("dim must be -2 to 1, but is -9223372036854775808", "Cumsum", X, -(2**63), F32, X),
    ("out must have the shape [2, 3], but has [3]", "Cumsum", X, 0, F32, ROW),
]


@pytest.mark.parametrize("case", REFUSALS, ids=lambda case: case[0])
def test_refusals(case):
    refused(*case)
