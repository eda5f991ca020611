"""The elementwise operators against PyTorch."""

import itertools
import math
import random

import pytest
import torch
import torch.nn.functional as F
from harness import AclError, call, junk_like, refused, sample, strided, types_of

aten = torch.ops.aten
UNARY = "Abs Acos Acosh Asin Asinh Atan Atanh Ceil Cos Cosh Erf Erfinv Exp Floor Log Neg Relu Round Sigmoid Sin Sinh"
# Name: how many tensors it takes, its other arguments, and what PyTorch makes of the tensors.
OPERATORS = {
    **{name: (1, (), getattr(torch, name.lower())) for name in f"{UNARY} Sqrt Tan Tanh".split()},
    **{name: (2, (), getattr(torch, name.lower())) for name in ("Mul", "Div", "Maximum", "Minimum")},
    **{f"{name}Tensor": (2, (), getattr(torch, name.lower())) for name in ("Eq", "Ne", "Lt", "Le", "Gt", "Ge")},
    **{f"Bitwise{name}Tensor": (2, (), getattr(torch, f"bitwise_{name.lower()}")) for name in ("And", "Or", "Xor")},
    **{f"Logical{name}": (2, (), getattr(torch, f"logical_{name.lower()}")) for name in ("And", "Or", "Xor")},
    "BitwiseNot": (1, (), torch.bitwise_not),
    "LogicalNot": (1, (), torch.logical_not),
    "Silu": (1, (), F.silu),
    "NanToNum": (1, (0.5, 7.0, -9.0), lambda x: torch.nan_to_num(x, 0.5, 7, -9)),
    "LeakyRelu": (1, (0.01,), lambda x: F.leaky_relu(x, 0.01)),
    "Add": (2, (1,), torch.add),
    "Add with alpha": (2, (3,), lambda x, y: torch.add(x, y, alpha=3)),
    "Sub": (2, (1,), torch.sub),
    "Sub with alpha": (2, (-2,), lambda x, y: torch.sub(x, y, alpha=-2)),
    "FloorDivide": (2, (), torch.floor_divide),
    "PowTensorTensor": (2, (), torch.pow),
    "LeakyReluBackward": (2, (0.01, False), lambda dy, x: aten.leaky_relu_backward(dy, x, 0.01, False)),
    "SigmoidBackward": (2, (), aten.sigmoid_backward),
    "SiluBackward": (2, (), aten.silu_backward),
}
NARROW_FLOATS = torch.float16, torch.bfloat16
WIDE_UNSIGNED = torch.uint16, torch.uint32, torch.uint64


def special_values(dtype):
    if dtype is torch.bool:
        return torch.tensor([False, True])
    if dtype.is_floating_point:
        values = [0, -0.0, 0.1, 0.5, -0.5, 1, -1, 1.5, 2.5, -3, 80, -80, math.inf, -math.inf, math.nan]
        return torch.tensor(values, dtype=dtype)
    ends = torch.iinfo(dtype)
    return torch.tensor(
        [0, 1, 2, 7, min(ends.max, 2**63 - 1), *([-1, -2, -7, ends.min] * dtype.is_signed)], dtype=dtype
    )


def expected_of(label, inputs):
    """In a wider type where PyTorch lacks the operator, or would round between its steps."""
    reference = OPERATORS[label][2]
    if label.startswith("Logical"):
        return reference(*(x.bool() for x in inputs))
    common = inputs[0].dtype if inputs[0].dtype == inputs[-1].dtype else torch.promote_types(*(x.dtype for x in inputs))
    lacks_bool = common is torch.bool and label.startswith(("Abs", "Sub", "FloorDivide"))
    wide = (
        torch.float32 if common in NARROW_FLOATS else torch.int64 if common in WIDE_UNSIGNED or lacks_bool else common
    )
    result = reference(*(x.to(common).to(wide) for x in inputs))
    return result.to(common) if result.dtype == wide else result


def assert_close(actual, expected, context):
    """A few units in the last place, also of terms near 1 that cancel."""
    step = torch.finfo(expected.dtype).eps if expected.is_floating_point() else 0
    bound = step if expected.dtype in NARROW_FLOATS else 4 * step
    torch.testing.assert_close(
        actual, expected, rtol=bound, atol=bound, equal_nan=True, msg=lambda text: f"{context}: {text}"
    )


def check(label, *inputs, view=lambda tensor: tensor):
    name = label.split()[0]
    if name == "FloorDivide" and not any(x.is_floating_point() for x in inputs):
        inputs = inputs[0], inputs[1].masked_fill(inputs[1] == 0, 1)
    expected = expected_of(label, inputs)
    out = view(junk_like(expected))
    call(name, *map(view, inputs), *OPERATORS[label][1], out)
    assert_close(out, expected, [(x.dtype, x.shape) for x in inputs])


@pytest.mark.parametrize("label", OPERATORS)
def test_every_type_with_its_special_values(label):
    for dtype in types_of(label.split()[0]):
        if (label, dtype) == ("PowTensorTensor", torch.bool):
            continue
        values = torch.cat([special_values(dtype), sample(11, dtype), sample(11, dtype, -1, 1)])
        check(label, *([values] if OPERATORS[label][0] == 1 else [values[:, None], values]))


@pytest.mark.parametrize("label", OPERATORS)
def test_views_and_empty_and_rank_0_tensors(label):
    dtype = torch.int32 if label.startswith("Bitwise") else torch.float32
    for shape in (), (2, 0, 3), (3, 5, 150):
        check(label, *(sample(shape, dtype, seed=seed) for seed in range(OPERATORS[label][0])), view=strided)


@pytest.mark.parametrize("label", ["Add", "Div", "FloorDivide", "PowTensorTensor", "LtTensor", "LogicalXor"])
def test_promotion(label):
    for first, second in itertools.permutations(types_of("Add"), 2):
        check(label, sample(9, first, -20, 20), sample(9, second, seed=1))


def test_operands_and_results_are_rounded_to_the_promoted_type():
    wide, equal = torch.zeros(1), torch.tensor([False])
    call("Add", torch.tensor([100], dtype=torch.int8), torch.tensor([50], dtype=torch.int8), 2, wide)
    assert wide == 200 - 256
    call("EqTensor", torch.tensor([2049]), torch.tensor([2048.0]).half(), equal)
    assert equal


def test_outputs_of_other_types_as_jittor_gives_them():
    x, y = sample(20), sample(20, seed=1)
    mask, whole = junk_like(x), junk_like(x.int())
    call("GtTensor", x, y, mask)
    call("FloorDivide", x, y, whole)
    assert torch.equal(mask, (x > y).float())
    assert torch.equal(whole, (x // y).int())


def test_the_upper_half_of_uint64():
    x, out = torch.tensor([2**64 - 1, 5], dtype=torch.uint64), torch.zeros(2, dtype=torch.uint64)
    call("Floor", x, out)
    assert out.tolist() == x.tolist()
    call("GtTensor", x, x[1], out)
    assert out.tolist() == [1, 0]


def test_round_gives_no_negative_zero():
    x = torch.tensor([-0.5, -0.2, -0.0, -(2.0**23) - 1, -(2.0**22) - 0.5])
    call("Round", x, x)
    assert list(map(str, x.tolist())) == ["0.0", "0.0", "0.0", "-8388609.0", "-4194304.0"]


@pytest.mark.parametrize(
    ("shape", "other"),
    [
        ((70001,), ()),
        ((30011, 3), (3,)),
        ((30011, 3), (30011, 1)),
        ((101, 769), (769,)),
        ((23, 3001), (3001,)),
        ((15, 5003), (5003,)),
        ((7, 37, 19, 17), (37, 1, 1)),
        ((9, 1, 700, 1), (5, 1, 2)),
    ],
)
def test_broadcasts_across_chunks_and_threads(shape, other):
    for dtype in torch.float32, torch.int8:
        check("Sub", sample(shape), sample(other, dtype, seed=1))
    check("Sub", sample(other, torch.float16), sample(shape, torch.float16, seed=1), view=strided)


def test_random_views():
    choose = random.Random(0)

    def view(shape, dtype):
        order = choose.sample(range(len(shape)), len(shape))
        steps = [choose.choice([1, 1, 2]) for _ in shape]
        whole = sample([shape[axis] * steps[axis] + choose.choice([0, 0, 1]) for axis in order], dtype)
        whole = whole.permute([order.index(axis) for axis in range(len(shape))])
        return whole[tuple(slice(0, length * step, step) for length, step in zip(shape, steps, strict=True))]

    for _ in range(100):
        shape = choose.sample([1, 2, 3, 4, 9, 33], choose.randint(1, 5))
        types = [choose.choice([torch.int8, torch.int16, torch.int32, torch.int64]) for _ in range(3)]
        x, out = view(shape, types[0]), view(shape, types[1])
        y = view([choose.choice([1, length]) for length in shape], types[2])
        call("Sub", x, y, 1, out)
        assert torch.equal(out, (x - y).to(out.dtype)), (shape, x.stride(), y.stride(), out.stride())


def test_inputs_that_overlap_the_output():
    for views in (
        lambda x: (x, x, x),
        lambda x: (x.T, x, x),
        lambda x: (x[0], x, x),
        lambda x: (x[:-1], x[1:], x[1:]),
        lambda x: (x[:, :3], x[:, 1:4], x[:, 2:5]),
    ):
        first, second, out = views(sample((300, 300)))
        expected = first * second
        call("Mul", first, second, out)
        assert torch.equal(out, expected)


@pytest.mark.parametrize("condition_type", types_of("SWhere"))
def test_where(condition_type):
    condition = sample((5, 1, 211), torch.uint8).to(condition_type)
    pairs = [(dtype, dtype) for dtype in types_of("EqTensor")] + [(torch.int64, torch.float16)]
    for first, second in pairs:
        x, y = sample((3, 211), first, seed=1), sample((), second, seed=2)
        expected = torch.where(condition.bool(), x.double(), y.double()).to(second)
        out = strided(junk_like(expected))
        call("SWhere", condition, x, y, out)
        assert torch.equal(out, expected), (first, second)


@pytest.mark.parametrize("source", types_of("Cast"))
def test_cast(source):
    for dtype in types_of("Cast"):
        # PyTorch leaves a negative float in an unsigned type undefined.
        x = sample(2100, torch.float64, -100 if dtype.is_signed and source.is_signed else 0, 100).to(source)
        out = junk_like(x.to(dtype))
        call("Cast", x, dtype, out)
        assert torch.equal(out.double(), x.to(dtype).double()), dtype


def test_cast_to_integers_wraps_and_turns_nan_into_0():
    for dtype, value in itertools.product((torch.int8, torch.uint32, torch.int64), (math.nan, -300.9, 2**31, 2**40)):
        out = torch.ones(9, dtype=dtype)
        call("Cast", torch.full([9], float(value)), dtype, out)
        assert torch.equal(out, torch.full([9], 0 if math.isnan(value) else int(value)).to(dtype)), (dtype, value)


def test_refusals():
    x, whole, flags = sample((2, 3)), sample((2, 3), torch.int32, 1, 9), sample((2, 3), torch.bool)
    deep = sample((1,) * 9)
    for reason, name, *arguments in [
        ("self must be one of float32, float16, bfloat16, but is int32", "Silu", whole, whole),
        ("other must be one of int8, int32, uint8", "BitwiseOrTensor", whole, x, x),
        ("out must be float32, as self is, but is float16", "Abs", x, x.half()),
        ("self must be float32, as gradOutput is, but is float16", "SiluBackward", x, x.half(), x),
        ("out must be able to hold a result of float32, but is int32", "Div", whole, whole, whole),
        ("out must be able to hold a result of int32, but is bool", "FloorDivide", whole, whole, flags),
        ("out must be one of float32", "Mul", x, x, x.to(torch.complex64)),
        ("must have a common type, but are uint64 and int32", "LtTensor", whole.to(torch.uint64), whole, flags),
        ("self and other must broadcast, but their shapes are [2, 3] and [3, 2]", "Mul", x, x.T, x),
        ("out must have the shape [3], but has [2, 3]", "Exp", x[0], x),
        ("out must have the shape [2, 3], but has [3]", "SWhere", flags, x[0], x[0], x[0]),
        ("condition must be one of uint8, bool, but is float32", "SWhere", x, x, x, x),
        ("self must have 0 to 8 dimensions", "Neg", deep, deep),
        ("alpha must be an integer, as self and other are, but is float64", "Add", whole, whole, 0.5, whole),
        ("self and exponent must not both be bool", "PowTensorTensor", flags, flags, flags),
        ("negativeSlope must not be negative if selfIsResult, but is -1", "LeakyReluBackward", x, x, -1.0, True, x),
    ]:
        refused(reason, name, *arguments)


def test_dividing_an_integer_by_0_fails_on_any_thread():
    x = torch.ones(200_000, dtype=torch.int32)
    x[-1] = 0
    with pytest.raises(AclError, match="other must not hold 0 when integers are divided"):
        call("FloorDivide", x, x, junk_like(x))
