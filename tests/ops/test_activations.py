"""The six activations, against their formulas in float64 and against PyTorch."""

import ml_dtypes
import numpy as np
import pytest
import torch
from asctwin._aclnn import AclError

FLOATS = [np.float32, np.float16, ml_dtypes.bfloat16]
# Around a block, a repeat, a core's least share, all 48 and 72 cores, and two tiles on each.
COUNTS = [1, 7, 8, 9, 63, 65, 1023, 1024, 1025, 49151, 49153, 73729, 72 * 4096 + 1]
SPECIAL = [0.0, -0.0, np.inf, -np.inf, np.nan, 1e-12, -1e-12, 1e-30, -1e-30, 2.502, -2.502, 6, -9.99, -10.01, -87, -104]


def fast_gelu_v2(x):
    sign = np.clip((x + 1e-12) / np.abs(x + 1e-12), -1, 1)
    t = np.minimum(0.7071 * np.abs(x), 1.769) - 1.769
    return x * (sign * (0.5 - 0.1444 * t**2) + 0.5)


def selu(x):
    return 1.0507009873554805 * np.where(x > 0, x, 1.6732632423543772 * np.expm1(x))


def celu(x, alpha):
    return np.where(x > 0, x, alpha * np.expm1(x / alpha))


# Each takes the inputs of its function, whose other arguments come between those and the output.
FORMULAS = {
    "aclnnBNLL": lambda x: np.logaddexp(0, x),
    "aclnnCelu": lambda x: celu(x, 1.5),
    "aclnnFastGeluV2": fast_gelu_v2,
    "aclnnRelu6": lambda x: np.clip(x, 0, 6),
    "aclnnSelu": selu,
    "aclnnSoftsignBackward": lambda gradients, features: gradients / (1 + np.abs(features)) ** 2,
}
every_function = pytest.mark.parametrize("name", FORMULAS)


def call(chip, name, inputs, out):
    chip.call(name, *inputs, *([np.float32(1.5)] if name == "aclnnCelu" else []), out)
    return out


def random_inputs(name, shape, dtype):
    random = np.random.default_rng(5)
    return [np.array(random.normal(0, 4, shape), dtype) for _ in range(FORMULAS[name].__code__.co_argcount)]


def assert_close(result, formula, *inputs):
    with np.errstate(all="ignore"):
        exact = formula(*(x.astype(np.float64) for x in inputs))
        got, rounded = result.astype(np.float64), exact.astype(result.dtype).astype(np.float64)
        if result.dtype == np.float32:
            bound = 1e-6 + 1e-5 * np.abs(exact)
        else:
            bound = np.maximum(1e-6, float(ml_dtypes.finfo(result.dtype).eps) * 2.0 ** np.floor(np.log2(np.abs(exact))))
        agrees = (
            (got == rounded) | (np.isnan(got) & np.isnan(exact)) | (np.isfinite(exact) & (abs(got - exact) <= bound))
        )
    assert agrees.all(), ([x[~agrees][:3] for x in inputs], got[~agrees][:3], exact[~agrees][:3])


@every_function
@pytest.mark.parametrize("dtype", FLOATS)
def test_sizes_around_each_boundary(chip, name, dtype):
    for count in COUNTS:
        inputs = random_inputs(name, count, dtype)
        memory = np.full(count + 64, 7, dtype)
        assert_close(call(chip, name, inputs, memory[:count]), FORMULAS[name], *inputs)
        assert (memory[count:] == 7).all()


@every_function
@pytest.mark.parametrize("dtype", FLOATS)
def test_values_of_every_size_and_special_ones(chip, name, dtype):
    if dtype == np.float32:
        bits = np.random.default_rng(1).integers(0, 1 << 32, 1 << 16, dtype=np.uint32)
        x = np.concatenate([bits.view(dtype), np.array(SPECIAL, dtype)])
    else:
        x = np.arange(1 << 16, dtype=np.uint16).view(dtype)
    inputs = [np.random.default_rng(2).permutation(x), x] if name == "aclnnSoftsignBackward" else [x]
    assert_close(call(chip, name, inputs, np.empty_like(x)), FORMULAS[name], *inputs)


@every_function
@pytest.mark.parametrize("shape", [(), (0,), (3, 0, 2), (2, 1, 3, 2, 1, 2, 2, 3)])
def test_ranks_and_empty_tensors(chip, name, shape):
    inputs = random_inputs(name, shape, np.float32)
    assert_close(call(chip, name, inputs, np.empty(shape, np.float32)), FORMULAS[name], *inputs)


@every_function
def test_views_with_gaps(chip, name):
    inputs = [x[1:, ::2].T for x in random_inputs(name, (41, 66), np.float16)]
    memory = np.full((33, 3, 40), 7, np.float16)
    assert_close(call(chip, name, inputs, memory[:, 1]), FORMULAS[name], *inputs)
    assert (memory[:, ::2] == 7).all()


def test_they_agree_with_pytorch(chip):
    x = torch.linspace(-12, 12, 5001, requires_grad=True)
    gradients = torch.linspace(3, -3, 5001)
    functional = torch.nn.functional
    expected = {
        "aclnnBNLL": functional.softplus(x),
        "aclnnCelu": functional.celu(x, 1.5),
        "aclnnRelu6": functional.relu6(x),
        "aclnnSelu": functional.selu(x),
        "aclnnSoftsignBackward": torch.autograd.grad(functional.softsign(x), x, gradients)[0],
    }
    for name, values in expected.items():
        inputs = [gradients.numpy()] * (name == "aclnnSoftsignBackward") + [x.detach().numpy()]
        result = call(chip, name, inputs, np.empty(5001, np.float32))
        np.testing.assert_allclose(result, values.detach(), rtol=1e-5, atol=1e-6, err_msg=name)


def test_bnll_keeps_its_digits_where_it_is_small(chip):
    x = np.linspace(-80, -1, 4001, dtype=np.float32)
    np.testing.assert_allclose(call(chip, "aclnnBNLL", [x], x.copy()), np.logaddexp(0, x.astype(float)), rtol=1e-6)


@pytest.mark.parametrize("alpha", [np.float32(0.01), np.float64(4), np.int32(5), np.float16(1000), np.float32(-2)])
def test_celu_with_any_alpha(chip, alpha):
    x = -np.logspace(-9, 1.3, 4001, dtype=np.float32)
    out = np.empty_like(x)
    chip.call("aclnnCelu", x, alpha, out)
    assert_close(out, lambda x: celu(x, float(alpha)), x)


@pytest.mark.parametrize("step", [1, 3])
def test_in_place(chip, step):
    [original] = random_inputs("aclnnSelu", 70001, np.float32)
    for name, arguments in (("Selu", []), ("Celu", [np.float32(1.5)])):
        x = original.copy()
        chip.call(f"aclnnInplace{name}", x[::step], *arguments)
        assert_close(x[::step], FORMULAS[f"aclnn{name}"], original[::step])
        x[::step] = original[::step]
        assert (x == original).all()


def test_integers(chip):
    limits = np.iinfo(np.int32)
    x = np.array([*range(-300, 3000), limits.min, limits.max, 2_100_000_000], np.int32)
    np.testing.assert_array_equal(call(chip, "aclnnRelu6", [x], x.copy()), np.clip(x, 0, 6))
    for values in (x, np.arange(-128, 128, dtype=np.int8)):
        with np.errstate(over="ignore"):
            expected = np.minimum(np.trunc(selu(values.astype(float))), np.iinfo(values.dtype).max)
        np.testing.assert_array_equal(call(chip, "aclnnSelu", [values], values.copy()), expected)


@pytest.mark.parametrize("name", ["aclnnSelu", "aclnnCelu"])
def test_an_output_of_another_float_type(chip, name):
    [x] = random_inputs(name, 3000, np.float32)
    assert_close(call(chip, name, [x], np.empty(3000, np.float16)), FORMULAS[name], x)


def floats(*shape):
    return np.ones(shape, np.float32)


@pytest.mark.parametrize(
    ("name", "arguments", "code", "words"),
    [
        ("aclnnSelu", [None, floats(3)], 161001, "must not be null"),
        ("aclnnCelu", [floats(3), None, floats(3)], 161001, "alpha must not be null"),
        ("aclnnSoftsignBackward", [floats(3), None, floats(3)], 161001, "features must not be null"),
        ("aclnnRelu6", [floats(2, 3), floats(3, 2)], 161002, "[2, 3]"),
        ("aclnnRelu6", [floats(4), floats(0)], 161002, "one shape"),
        ("aclnnSoftsignBackward", [floats(3), floats(1), floats(3)], 161002, "one shape"),
        ("aclnnSoftsignBackward", [floats(3), np.ones(3, np.float16), floats(3)], 161002, "float16"),
        ("aclnnBNLL", [floats(*[1] * 9), floats(*[1] * 9)], 161002, "at most 8, but is 9"),
        ("aclnnBNLL", [np.ones(3, np.int32), np.ones(3, np.int32)], 161002, "but got (int32, int32)"),
        ("aclnnFastGeluV2", [floats(3), np.ones(3, np.float16)], 161002, "one type"),
        ("aclnnSelu", [floats(3), np.ones(3, np.int32)], 161002, "cannot go into"),
        ("aclnnSelu", [floats(3), np.broadcast_to(floats(1), 3)], 161002, "must not share memory"),
        ("aclnnCelu", [floats(3), np.float32(0), floats(3)], 161002, "not 0, but is 0"),
        ("aclnnCelu", [floats(3), np.float32("nan"), floats(3)], 161002, "but is nan"),
        ("aclnnCelu", [floats(3), np.complex64(1), floats(3)], 161002, "cannot be cast"),
    ],
)
def test_refusals_leave_the_output_alone(chip, name, arguments, code, words):
    with pytest.raises(AclError) as refusal:
        chip.call(name, *arguments)
    assert (refusal.value.code, words in refusal.value.message) == (code, True), refusal.value.message
    assert refusal.value.message.startswith(f"{name}GetWorkspaceSize: ")
    assert (arguments[-1] == 1).all()
