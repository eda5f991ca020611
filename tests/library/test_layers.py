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
    command = [TOOLKIT / "bin/asctwin", "build", project, "-o", folder / "built"]
    subprocess.run(["env", f"ASCTWIN_CACHE={folder}/first", *command], check=True)
    shutil.rmtree(project)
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
        layer.call("aclnnBroadcast", x, Ints(shape), out)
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
