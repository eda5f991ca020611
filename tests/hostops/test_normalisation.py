"""Softmax, layer norm and batch norm, against PyTorch in float64."""

import math
import os
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from harness import NULL, call, junk_like, refused, sample, strided, types_of
from torch.nn import functional

EPS = 1e-3
views = pytest.mark.parametrize("view", [torch.clone, strided])


def assert_near(got, exact):
    """One rounding to the result's type, and a few in the working type on values of about 10."""
    working = torch.finfo(torch.promote_types(got.dtype, torch.float32)).eps
    torch.testing.assert_close(got.double(), exact, rtol=torch.finfo(got.dtype).eps, atol=100 * working, equal_nan=True)


SOFTMAX_CASES = [((), 0), ((7,), -1), ((3, 100), 1), ((20, 37, 30), 1), ((5, 3), 0), ((0, 3), 1), ((3, 0), 1)]


@views
@pytest.mark.parametrize("dtype", types_of("Softmax"), ids=str)
def test_softmax(dtype, view):
    for shape, dim in SOFTMAX_CASES:
        x = sample(shape, dtype)
        out = view(junk_like(x))
        call("Softmax", view(x), dim, out)
        assert_near(out, x.double().softmax(dim))


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64], ids=str)
def test_softmax_of_special_values_in_place(dtype):
    inf = math.inf
    x = torch.tensor([[1e4, 1e4, 0], [-inf, 0, 1], [-inf, -inf, -inf], [inf, 0, 1], [0, math.nan, 1]], dtype=dtype)
    exact = x.double().softmax(1)
    call("Softmax", x, 1, x)
    assert_near(x, exact)


@views
@pytest.mark.parametrize("dtype", types_of("SoftmaxBackward"), ids=str)
def test_softmax_backward(dtype, view):
    for shape, dim in SOFTMAX_CASES:
        y, dy = sample(shape).softmax(dim).to(dtype), sample(shape, dtype, seed=1)
        out = view(junk_like(y))
        call("SoftmaxBackward", view(dy), view(y), dim, out)
        assert_near(out, torch._softmax_backward_data(dy.double(), y.double(), dim, torch.float64))


@views
@pytest.mark.parametrize("dtype", types_of("LayerNorm"), ids=str)
def test_layer_norm(dtype, view):
    for shape, axes in [((9,), 1), ((2, 3, 50), 1), ((3, 4, 5), 2), ((40, 2100), 1), ((0, 4), 1), ((3, 0), 1)]:
        x, last = sample(shape, dtype), shape[-axes:]
        weight, bias = sample(last, dtype, seed=1), sample(last, torch.float32, seed=2)
        exact = torch.native_layer_norm(x.double(), last, weight.double(), bias.double(), EPS)
        outs = [view(junk_like(one.to(dtype))) for one in exact]
        call("LayerNorm", view(x), last, view(weight), view(bias), EPS, *outs)
        for pair in zip(outs, exact, strict=True):
            assert_near(*pair)
        call("LayerNorm", x, last, None, None, EPS, outs[0], None, None)
        assert_near(outs[0], functional.layer_norm(x.double(), last, eps=EPS))


def test_a_large_mean_does_not_swamp_the_variance():
    x = sample((2, 5000), low=9999, high=10001)
    out = junk_like(x)
    call("LayerNorm", x, [5000], None, None, EPS, out, None, None)
    torch.testing.assert_close(out.double(), functional.layer_norm(x.double(), [5000], eps=EPS), rtol=0, atol=3e-3)


def check_batch_norm(shape, dtype, training, view=torch.clone, saves_variance=True):
    x, dy = sample(shape, dtype), sample(shape, dtype, -1, 1, seed=1)
    weight, bias, mean, variance = (sample(shape[1:2], low=0.5, high=2, seed=seed) for seed in range(2, 6))
    leaves = [one.double().requires_grad_() for one in (x, weight, bias)]
    running = [mean.double(), variance.double()]
    exact = functional.batch_norm(leaves[0], *running, *leaves[1:], training, 0.25, EPS)

    mean, variance = view(mean), view(variance)
    out, saved_mean, saved_spread = (view(junk_like(one)) for one in (x, mean, mean))
    call("BatchNorm", view(x), view(weight), bias, mean, variance, training, 0.25, EPS, out, saved_mean, saved_spread)
    for pair in zip([out, mean, variance], [exact.detach(), *running], strict=True):
        assert_near(*pair)
    if training:
        spread, centre = torch.var_mean(x.double().transpose(0, 1).flatten(1), 1, correction=0)
        assert_near(saved_mean, centre)
        assert_near(saved_spread, spread if saves_variance else (spread + EPS).rsqrt())

    grads = [view(junk_like(one)) for one in (x, weight, bias)]
    statistics = mean, variance, saved_mean, saved_spread
    call("BatchNormBackward", view(dy), view(x), weight, *statistics, training, EPS, [True] * 3, *grads)
    for pair in zip(grads, torch.autograd.grad(exact, leaves, dy.double()), strict=True):
        assert_near(*pair)


@views
@pytest.mark.parametrize("training", [False, True])
@pytest.mark.parametrize("dtype", types_of("BatchNorm"), ids=str)
def test_batch_norm_and_its_gradients(dtype, training, view):
    for shape in [(6, 3), (2, 3, 40), (3, 2, 4, 5), (2, 1, 2, 3, 2)]:
        check_batch_norm(shape, dtype, training, view)


def test_the_950_saves_the_inverse_deviation():
    code = "from test_normalisation import *; check_batch_norm((4, 3, 5), torch.float32, True, saves_variance=False)"
    environment = os.environ | {"ASCTWIN_SOC": "Ascend950"}
    subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parent, env=environment, check=True)


def test_the_format_says_where_the_channels_are(monkeypatch):
    nhwc = 1
    monkeypatch.setattr("asctwin._aclnn.FORMAT_ND", nhwc)
    x = sample((2, 4, 5, 3))
    out = junk_like(x)
    call("BatchNorm", x, None, None, None, None, True, 0.1, EPS, out, torch.zeros(3), torch.zeros(3))
    assert_near(out.movedim(3, 1), functional.batch_norm(x.double().movedim(3, 1), None, None, training=True, eps=EPS))


def test_batch_norm_without_what_is_optional():
    x = sample((4, 3, 5))
    out, sums = junk_like(x), torch.ones(3)
    call("BatchNorm", x, None, None, None, None, False, 0.1, EPS, out, None, None)
    assert_near(out, x.double() / math.sqrt(1 + EPS))
    for batch in (x, x[:0]):
        call("BatchNormBackward", batch, batch, *[None] * 5, False, EPS, [False, False, True], None, None, sums)
        assert_near(sums, batch.double().sum((0, 2)))


X, C, NONE = torch.zeros(2, 3), torch.zeros(3), [None] * 5
REFUSALS = [
    ("dim must be -2 to 1, but is 2", "Softmax", X, 2, X),
    ("out must be one of float32", "Softmax", X, 0, X.int()),
    ("output must have the shape [2, 3], but has [3]", "SoftmaxBackward", X, C, 0, X),
    ("must be the end of input's shape [2, 3], but is [2]", "LayerNorm", X, [2], None, None, EPS, X, None, None),
    ("normalizedShape must be the end", "LayerNorm", X, [], None, None, EPS, X, None, None),
    ("normalizedShape must be the end", "LayerNorm", X, [1, 2, 3], None, None, EPS, X, None, None),
    ("weightOptional must be float32, but is float16", "LayerNorm", X, [3], C.half(), None, EPS, X, None, None),
    ("meanOutOptional must have the shape [2, 1]", "LayerNorm", X, [3], None, None, EPS, X, C, None),
    ("input must have 2 to 8 dimensions", "BatchNorm", C, *NONE[:4], False, 0.1, EPS, C, None, None),
    ("weight must have the shape [3], but has [2]", "BatchNorm", X, C[:2], *NONE[:3], False, 0.1, EPS, X, None, None),
    ("outputMask must have 3 elements, but has 1", "BatchNormBackward", X, X, *NONE, False, EPS, [True], X, C, C),
    ("training without saveMean", "BatchNormBackward", X, X, *NONE, True, EPS, [True] * 3, X, C, C),
]


@pytest.mark.parametrize("case", REFUSALS, ids=lambda case: case[0])
def test_refusals(case):
    refused(*case)


def test_outputs_that_are_needed():
    refused("saveMean must not be null when", "BatchNorm", X, *NONE[:4], True, 0.1, EPS, X, None, C, code=NULL)
    refused("gradBias must not be", "BatchNormBackward", X, X, *NONE, False, EPS, [True] * 3, X, C, None, code=NULL)
