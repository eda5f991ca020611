"""What hand-written aclnn layers stand on, through the functions of tests/projects/layer."""

import itertools
import shutil
import subprocess

import ml_dtypes
import numpy as np
import pytest
import torch
from asctwin._aclnn import TYPES, AclError, Ints
from chips import ROOT, TOOLKIT, Chip

PROJECT = ROOT / "tests/projects/layer"
NAMES = ["bool", "int8", "uint8", "int16", "int32", "int64", "float16", "bfloat16", "float32", "float64"]
DTYPES = {name: np.dtype(getattr(ml_dtypes, name, name)) for name in NAMES}


@pytest.fixture(scope="module")
def layer(tmp_path_factory):
    """As after an upgrade: the package has been moved, and has nothing compiled that this asctwin would use."""
    folder = tmp_path_factory.mktemp("layer")
    project = shutil.copytree(PROJECT, folder / "project")
    lender = shutil.copytree(PROJECT.with_name("lender"), folder / "lender")
    command = [TOOLKIT / "bin/asctwin", "build", project, "-o", folder / "built"]
    built = subprocess.run(["env", f"ASCTWIN_CACHE={folder}/first", *command], capture_output=True, check=False)
    assert built.stderr.decode().endswith("which are not supported yet: l0op::Thrice\n"), built.stderr.decode()
    shutil.rmtree(project)
    shutil.rmtree(lender)
    shutil.rmtree(folder / "built/op_impl/asctwin/prebuilt")
    chip = Chip("910B", folder, (folder / "built").rename(folder / "moved 包"))
    yield chip
    chip.close()


def random_view(random, shape, dtype=np.float32):
    """A tensor of this shape whose axes lie in any order, with gaps and an offset."""
    order = random.permutation(len(shape))
    steps = random.choice([1, 1, 2, 3], len(shape))
    memory = np.array(random.integers(0, 100, [shape[axis] * steps[axis] + 1 for axis in order]), dtype)
    view = memory.transpose(np.argsort(order))
    return view[(..., *(slice(1, 1 + length * step, step) for length, step in zip(shape, steps)))]


def random_shape(random):
    return random.choice([0, 1, 1, 2, 2, 3, 3, 5, 7, 7], random.integers(0, 6)).tolist()


def test_copies_between_any_views(layer):
    random = np.random.default_rng(1)
    shapes = [random_shape(random) for _ in range(200)] + [[2047], [2049], [301, 257], [3, 70001], [40001, 2]]
    for shape, dtype in zip(shapes, itertools.cycle([np.int8, np.float16, np.float32, np.int64, np.complex128])):
        x, out = random_view(random, shape, dtype), random_view(random, shape, dtype)
        memory = out.base
        before, saved = memory.copy(), out.copy()
        layer.call("aclnnCopy", x, out)
        np.testing.assert_array_equal(out, x)
        out[...] = saved
        np.testing.assert_array_equal(memory, before)


@pytest.mark.parametrize("views", [lambda a: (a.T, a), lambda a: (a[:-1], a[1:]), lambda a: (a[:, 1:], a[:, :-1])])
def test_a_copy_onto_itself_reads_first(layer, views):
    x, out = views(np.arange(300 * 300, dtype=np.int32).reshape(300, 300))
    expected = x.copy()
    layer.call("aclnnCopy", x, out)
    np.testing.assert_array_equal(out, expected)


def to_torch(array):
    if array.dtype == ml_dtypes.bfloat16:
        return torch.from_numpy(array.view(np.int16)).view(torch.bfloat16)
    return torch.from_numpy(array)


@pytest.mark.parametrize("source", NAMES)
def test_casts_give_what_pytorch_gives(layer, source):
    random = np.random.default_rng(2)
    numbers = np.concatenate([random.normal(0, 3, 3000), random.normal(0, 9000, 3000), [0, 0.5, -0.5, 255.9, 256]])
    x = (numbers if "float" in source else numbers.astype(np.int64) ** 3).astype(DTYPES[source])
    for name, dtype in DTYPES.items():
        for out in (np.zeros(x.size, dtype), np.zeros(2 * x.size, dtype)[::2]):
            layer.call("aclnnCast", x, out)
            assert torch.equal(to_torch(out), to_torch(x).to(getattr(torch, name))), name


def test_floats_that_no_integer_holds(layer):
    out = np.zeros(4, np.int64)
    layer.call("aclnnCast", np.array([np.nan, np.inf, -1e30, 2.0**62], np.float32), out)
    assert out.tolist() == [0, 2**63 - 1, -(2**63), 2**62]


def test_types_promote_as_in_pytorch(layer):
    out = np.zeros(2)
    for a, b in itertools.product([*NAMES, "complex64", "complex128"], repeat=2):
        layer.call("aclnnPromote", *(np.ones((), DTYPES.get(name, name))[()] for name in (a, b)), out)
        pair = getattr(torch, a), getattr(torch, b)
        assert out.tolist() == [TYPES[str(torch.promote_types(*pair)).removeprefix("torch.")], torch.can_cast(*pair)]


def test_broadcast_transpose_and_reshape(layer):
    random = np.random.default_rng(3)
    for _ in range(100):
        shape = random_shape(random)
        small = [length if random.random() < 0.5 else 1 for length in shape][random.integers(0, 2) :]
        x, out = random_view(random, small), random_view(random, shape)
        layer.call(random.choice(["aclnnBroadcast", "aclnnBroadcastInto"]).item(), x, Ints(shape), out)
        np.testing.assert_array_equal(out, np.broadcast_to(x, shape))

        x, axes = random_view(random, shape), (random.permutation(len(shape)) - len(shape)).tolist()
        out = random_view(random, x.transpose(axes).shape)
        layer.call("aclnnTranspose", x, Ints(axes), out)
        np.testing.assert_array_equal(out, x.transpose(axes))

        out = random_view(random, [1, x.size])
        layer.call("aclnnReshape", x, Ints([1, -1]), out)
        np.testing.assert_array_equal(out, x.reshape(1, x.size))


def test_a_scalar_keeps_all_its_bits(layer):
    out = np.zeros((2, 3), np.int64)
    layer.call("aclnnFill", np.int64(2**62 + 1), Ints([2, 3]), out)
    assert (out == 2**62 + 1).all()


def test_the_packages_own_operator_outranks_the_built_in_one(layer):
    x, out = np.arange(6, dtype=np.float32), np.zeros(6, np.float32)
    layer.call("aclnnSelu", x, out)
    np.testing.assert_array_equal(out, x[::-1] + 100)


def test_a_kernel_does_not_write_straight_into_its_own_input(layer):
    x = np.arange(6, dtype=np.float32)
    layer.call("aclnnSelu", x, x)
    assert x.tolist() == [105, 104, 103, 102, 101, 100]


def test_kernels_of_two_packages_in_a_chain(layer):
    x, out = np.arange(20, dtype=np.float32)[::2], np.zeros(10, np.float32)
    layer.call("aclnnChain", x, -3, out)
    np.testing.assert_array_equal(out, np.clip(x - 2.5, 0, 6))


def test_a_kernel_decides_the_shape_of_its_output(layer):
    out = np.zeros(5, np.float32)
    with pytest.raises(AclError) as length:
        layer.call("aclnnPositives", np.array([3, -1, 0, 4, 5], np.float32), out)
    assert (length.value.code, out.tolist()) == (3, [3, 4, 5, 0, 0])


def test_many_arguments_arrive_in_order(layer):
    numbers, out = [-i if i % 2 == 0 else i + 0.5 for i in range(20)], np.zeros(20)
    layer.call("aclnnMany", *numbers, out)
    assert out.tolist() == numbers


def floats(*shape):
    return np.ones(shape, np.float32)


@pytest.mark.parametrize(
    ("name", "arguments", "words"),
    [
        ("aclnnCopy", [floats(3), floats(4)], "ViewCopy: the two must have one type and size, but are float32[3] and"),
        ("aclnnCast", [np.ones(3, np.complex64), floats(3)], "complex64 cannot be converted to float32"),
        ("aclnnReshape", [floats(6), Ints([4, -1]), floats(6)], "float32[6] cannot take the shape [4, -1]"),
        ("aclnnReshape", [floats(6), Ints([-1, -1]), floats(6)], "must not be negative"),
        ("aclnnReshape", [floats(1), Ints([1] * 26), floats(1)], "at most 25 dimensions"),
        ("aclnnBroadcast", [floats(2), Ints([2, 3]), floats(2, 3)], "[2] does not broadcast to [2, 3]"),
        ("aclnnTranspose", [floats(2, 2), Ints([1, 1]), floats(2, 2)], "each of 2 once, but are [1, 1]"),
        ("aclnnSelu", [floats(1025), floats(1025)], "1025 elements are too many"),
    ],
)
def test_a_failed_step_says_why(layer, name, arguments, words):
    with pytest.raises(AclError) as refusal:
        layer.call(name, *arguments)
    assert (refusal.value.code, words in refusal.value.message) == (561103, True), refusal.value.message


def test_a_crash_is_an_error_with_its_line(layer):
    source = (PROJECT / "op_api/aclnn_steps.cpp").read_text()
    line = source[: source.index("// crashes here")].count("\n") + 1
    with pytest.raises(AclError, match=f"crashed at .*aclnn_steps.cpp:{line}"):
        layer.call("aclnnCrash", None, floats(1))
    layer.call("aclnnCrash", floats(1), floats(1))


def step(layer, name, expected, x=None, y=None, a=(), b=(), n=0):
    """What the l0op function gives, in an array of the shape and type of `expected`."""
    out = np.zeros_like(np.asarray(expected), order="C")
    layer.call("aclnnStep", name, x, y, Ints(a), Ints(b), n, out)
    return out


FOR_ALL = {
    "Abs": lambda x, _: np.abs(x),
    "ZerosLike": lambda x, _: np.zeros_like(x),
    "OnesLike": lambda x, _: np.ones_like(x),
    "Twice": lambda x, _: x + x,
    "Add": np.add,
    "Sub": np.subtract,
    "Mul": np.multiply,
    "Mod": np.fmod,
    "Pow": np.power,
    "Maximum": np.maximum,
    "Minimum": np.minimum,
    "SelectV2": np.minimum,
    "MaskedFill": lambda x, y: np.where(x < y, x.dtype.type(-7), x),
    "Equal": np.equal,
    "NotEqual": np.not_equal,
    "Greater": np.greater,
    "Less": np.less,
    "LogicalAnd": np.logical_and,
    "LogicalOr": np.logical_or,
}
FOR_FLOATS = {
    "Exp": lambda x, _: np.exp(x),
    "Rsqrt": lambda x, _: x**-0.5,
    "Log": lambda x, _: np.log2(3 * x + 1),
    "Muls": lambda x, _: x / 4,
    "Axpy": lambda x, y: x - 1.5 * y,
    "Div": np.divide,
    "RealDiv": np.divide,
}


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(
    ("dtype", "formulas"), [(np.float32, FOR_ALL | FOR_FLOATS), (np.int32, FOR_ALL | {"RightShift": np.right_shift})]
)
def test_elementwise_steps(layer, dtype, formulas):
    random = np.random.default_rng(4)
    for (name, formula), shape in itertools.product(formulas.items(), [[], [0, 3], [5, 3, 7]]):
        x, y = random_view(random, shape, dtype), random_view(random, shape[-1:], dtype)
        x[...], y[...] = x % 19 - 9, y % 4 + 1
        expected = formula(x, y)
        np.testing.assert_allclose(step(layer, name, expected, x, y), expected, rtol=1e-6, err_msg=name)


def test_reducing_steps(layer):
    x = random_view(np.random.default_rng(5), [4, 3, 5])
    x[x < 70] = 0
    formulas = {"ReduceSumOp": np.sum, "ReduceMean": np.mean, "ReduceMin": np.min, "ReduceAny": np.any}
    for (name, formula), axes, keep in itertools.product(formulas.items(), [(), (1,), (-1, 0), (0, 1, 2)], [0, 1]):
        expected = formula(x, axes, keepdims=bool(keep))
        np.testing.assert_allclose(step(layer, name, expected, x, a=axes, n=keep), expected, rtol=1e-6, err_msg=name)


BLOCK = np.random.default_rng(6).integers(0, 9, (2, 3, 1, 10)).astype(np.float32)[..., ::2]
WITH_NAN = np.array([2, np.nan, -np.inf, 2, 5], np.float32)


@pytest.mark.parametrize(
    ("name", "arguments", "expected"),
    [
        ("SqueezeNd", {"a": [-2, 0]}, BLOCK[:, :, 0]),
        ("SqueezeNd", {}, BLOCK.squeeze()),
        ("UnsqueezeNd", {"a": [-1, 1]}, np.expand_dims(BLOCK, (-1, 1))),
        ("Slice", {"a": [1, 0, 0, 2], "b": [1, 2, -1, -1]}, BLOCK[1:, :2, :, 2:]),
        ("Pad", {"a": [0, 1, 2, 0, 0, 0, 1, 3]}, np.pad(BLOCK, [(0, 1), (2, 0), (0, 0), (1, 3)])),
        (
            "PadWithNine",
            {"a": [0, 1, 2, 0, 0, 0, 1, 3]},
            np.pad(BLOCK, [(0, 1), (2, 0), (0, 0), (1, 3)], constant_values=9),
        ),
        ("Reflect", {"a": [0, 1, 2, 0, 0, 0, 1, 3]}, np.pad(BLOCK, [(0, 1), (2, 0), (0, 0), (1, 3)], "reflect")),
        ("PadWithEdge", {"a": [0, 4, 1, 1, 1, 0, 0, 3]}, np.pad(BLOCK, [(0, 1), (4, 0), (1, 0), (1, 3)], "edge")),
        ("GatherV2", {"y": np.array([[2, 0], [1, 1]]), "n": 1}, BLOCK.take([[2, 0], [1, 1]], 1)),
        ("GatherElements", {"y": np.argsort(BLOCK), "n": -1}, np.sort(BLOCK)),
        ("Dot", {"x": BLOCK[0, 0, 0], "y": BLOCK[1, 1, 0]}, np.array(BLOCK[0, 0, 0] @ BLOCK[1, 1, 0])),
        ("TransposeInto", {"y": BLOCK.T, "a": [3, 2, 1, 0]}, BLOCK.T),
        ("SliceInto", {"y": BLOCK[1:, :2], "a": [1, 0, 0, 0], "b": [1, 2, 1, 5]}, BLOCK[1:, :2]),
        ("SplitV", {"a": [3, 0, 2], "n": -1}, np.roll(BLOCK, 2, -1)),
        ("TransData", {"n": 1}, BLOCK.transpose(0, 2, 3, 1)),
        ("TransData", {"n": 2}, BLOCK),
        ("Cumsum", {"n": 1}, BLOCK.cumsum(1)),
        ("SortValues", {"n": 1}, np.sort(BLOCK, 1)),
        ("SortValues", {"x": WITH_NAN}, np.sort(WITH_NAN)),
        ("TopkIndices", {"a": [3], "n": -1}, np.argsort(-BLOCK, kind="stable")[..., :3]),
        ("TopkIndices", {"x": WITH_NAN, "a": [4]}, np.array([1, 4, 0, 3])),
        ("Fill", {"x": np.array([2.5]), "a": [2, 3]}, np.full((2, 3), 2.5)),
        ("Arange", {"x": np.zeros(4, np.int32), "n": 9}, np.arange(1, 9, 2, np.int32)),
        ("Squares", {"n": 5}, np.arange(5, dtype=np.float16) ** 2),
    ],
)
def test_other_steps(layer, name, arguments, expected):
    np.testing.assert_array_equal(step(layer, name, expected, **{"x": BLOCK} | arguments), expected)


@pytest.mark.parametrize(
    ("name", "arguments", "words"),
    [
        ("Thrice", {}, "l0op::Thrice is not supported yet"),
        ("TransData", {"n": 3}, "from NCHW to NC1HWC0 is not supported yet"),
        ("Div", {"x": np.ones(2, np.int32), "y": np.ones(2, np.int32)}, "dividing integers is not supported yet"),
        ("Add", {"y": floats(4)}, "broadcast"),
        ("Slice", {"a": [0, 0, 0, 3], "b": [1, 1, 1, 3]}, "has no part of the size [1, 1, 1, 3] at [0, 0, 0, 3]"),
        ("SplitV", {"a": [1, 1], "n": 1}, "the sizes must add up to 3, but are [1, 1]"),
        ("Reflect", {"a": [2, 0, 0, 0, 0, 0, 0, 0]}, "length 2 cannot be padded by 2 and 0 in the mode reflect"),
        ("Pad", {"a": [1, 1]}, "two counts for each axis"),
        ("TopkIndices", {"a": [6], "n": 3}, "k must be 0 to 5, but is 6"),
        ("ReduceSumOp", {"a": [1, -3]}, "must not name an axis twice"),
    ],
)
def test_a_refused_step_says_why(layer, name, arguments, words):
    with pytest.raises(AclError) as refusal:
        step(layer, name, BLOCK, **{"x": BLOCK} | arguments)
    assert words in refusal.value.message
