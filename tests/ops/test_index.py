"""The index operators, bit for bit against PyTorch."""

import subprocess
import sys
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
import torch
from asctwin._aclnn import AclError, Ints
from chips import ROOT, TOOLKIT

SELECTED_TYPES = [np.float32, np.float16, ml_dtypes.bfloat16, np.int32, np.int64, np.bool_]
TYPES = [*SELECTED_TYPES, np.float64, np.int16, np.int8, np.uint8]
# The 910_93 runs the kernels of the 910B, so it is left out of the slower tests.
each_architecture = pytest.mark.parametrize("chip", ["910B", "950"], indirect=True)
both_modes = pytest.mark.parametrize("accumulate", [False, True])


@pytest.fixture(autouse=True, scope="module")
def _pytorch_in_order():
    """On several threads, PyTorch takes duplicates in any order."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)


@pytest.fixture
def random():
    return np.random.default_rng(7)


def values_of(random, shape, dtype):
    if dtype == np.bool_:
        return np.array(random.random(shape) < 0.2)
    if np.issubdtype(dtype, np.integer):
        return random.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype, endpoint=True)
    return np.array(random.normal(0, 4, shape), dtype)


def to_torch(array):
    if array is None:
        return None
    if array.dtype == ml_dtypes.bfloat16:
        return torch.from_numpy(array.copy().view(np.int16)).view(torch.bfloat16)
    return torch.from_numpy(array.copy())


def assert_same_bits(array, tensor):
    assert array.shape == tensor.shape
    expected = tensor.flatten().view(torch.uint8).numpy()
    np.testing.assert_array_equal(array.flatten().view(np.uint8), expected)


def with_gaps(random, array):
    """The same values, with the axes in another order in memory, and every other element left out."""
    order = random.permutation(array.ndim)
    view = np.zeros([*np.take(array.shape, order).astype(int), 2], array.dtype)[..., 1].transpose(np.argsort(order))
    view[...] = array
    return view


def floats(*shape):
    return np.ones(shape, np.float32)


def ints(*values):
    return np.array(values, np.int64)


def check_put(chip, x, indices, values, accumulate=False):
    expected = torch.ops.aten.index_put_(to_torch(x), [*map(to_torch, indices)], to_torch(values), accumulate)
    chip.call("aclnnIndexPutImpl", x, indices, values, accumulate, False)
    assert_same_bits(x, expected)


def check_put_along(chip, random, shape, axis, count, dtype, accumulate):
    index = random.integers(-shape[axis], shape[axis], count)
    values = values_of(random, (*shape[:axis], count, *shape[axis + 1 :]), dtype)
    check_put(chip, values_of(random, shape, dtype), [None] * axis + [index], values, accumulate)


def check_fill(chip, x, dim, index, value):
    """Through all four functions."""
    expected = to_torch(x).index_fill(dim, to_torch(index).long(), value.item())
    original = x.copy()
    for name, given in (("IndexFill", index), ("IndexFillTensor", Ints(index.ravel().tolist()))):
        out = np.ones_like(original)
        chip.call(f"aclnn{name}", x, dim, given, value, out)
        assert_same_bits(out, expected)
        assert_same_bits(x, to_torch(original))
        chip.call(f"aclnnInplace{name}", x, dim, given, value)
        assert_same_bits(x, expected)
        x[...] = original


@both_modes
@pytest.mark.parametrize("dtype", TYPES)
def test_put_of_every_type_with_duplicates(chip, random, dtype, accumulate):
    for shape, count in (((700,), 2100), ((150, 3), 1100), ((5, 4099), 12)):
        check_put_along(chip, random, shape, 0, count, dtype, accumulate)


@each_architecture
@pytest.mark.parametrize("count", [1, 31, 32, 33, 1024, 1025, 2048, 2049, 48 * 1024 + 1])
def test_put_counts_around_threads_and_cores(chip, random, count):
    check_put_along(chip, random, (5003,), 0, count, np.float32, True)


@each_architecture
def test_put_keeps_its_order_from_round_to_round(chip, random):
    """The third round uses the mailboxes of the first again. Sorted indices are quick to check."""
    count = 2 * 8192 * (72 if chip.name == "950" else 48) + 1
    index = np.arange(count) % 400_009
    check_put(chip, np.zeros(400_009, np.float32), [index], values_of(random, count, np.float32), True)


@each_architecture
@both_modes
@pytest.mark.parametrize("width", [2, 15, 16, 17, 64, 65, 1023, 1024, 1025, 4096, 4097, 3 * 4096 + 5])
def test_put_rows_around_lines_bands_and_pieces(chip, random, width, accumulate):
    rows = max(20_000 // width, 3)
    check_put_along(chip, random, (rows, width), 0, 2 * rows, np.float32, accumulate)


@each_architecture
@pytest.mark.parametrize(
    ("shape", "count"),
    [((3001, 7), 5), ((97, 33), 300), ((3, 900), 4000), ((2, 16), 8193), ((33, 5, 3), 70), ((9, 4, 5000), 5)],
)
def test_put_behind_a_skipped_axis(chip, random, shape, count):
    check_put_along(chip, random, shape, 1, count, np.float16, True)
    check_put_along(chip, random, shape, 1, count, np.int32, False)


@each_architecture
@pytest.mark.parametrize("shape", [(6001,), (400, 5), (3, 4100)])
def test_put_into_a_view_that_starts_within_a_cache_line(chip, random, shape):
    memory = np.full(np.prod(shape) + 64, 7, np.int8)
    index = random.integers(0, shape[0], 3 * shape[0])
    check_put(chip, memory[3:-61].reshape(shape), [index], values_of(random, (index.size, *shape[1:]), np.int8), True)
    assert (memory[:3] == 7).all() and (memory[-61:] == 7).all()


def broadcastable(random, shape):
    return [length if random.random() < 0.7 else 1 for length in shape[random.integers(len(shape) // 2 + 1) :]]


@pytest.mark.parametrize("seed", range(6))
def test_put_at_random(chip, seed):
    random = np.random.default_rng(seed)
    for _ in range(20):
        shape = tuple(random.integers(1, 5, random.integers(1, 9)))
        entries = random.integers(1, 5, random.integers(4))
        indexed = random.random(len(shape)) < 0.5
        indexed[random.integers(len(shape))] = True
        indices = [
            random.integers(-length, length, broadcastable(random, entries), random.choice([np.int32, np.int64]))
            if is_indexed
            else None
            for length, is_indexed in zip(shape, indexed)
        ]
        dtype = TYPES[random.integers(len(TYPES))]
        x = values_of(random, shape, dtype)
        selected = torch.ops.aten.index(to_torch(x), [*map(to_torch, indices)]).shape
        tensors = [x, values_of(random, broadcastable(random, selected), dtype), *indices]
        x, values, *indices = (with_gaps(random, t) if t is not None and random.random() < 0.3 else t for t in tensors)
        check_put(chip, x, indices, values, bool(random.integers(2)))


@both_modes
def test_put_through_masks(chip, random, accumulate):
    x = values_of(random, (40, 50, 6), np.float32)
    whole, plane, line = (random.random(shape) < 0.4 for shape in (x.shape, (50, 6), 40))
    for indices, shape in (
        ([whole], whole.sum()),
        ([with_gaps(random, whole)], ()),
        ([None, plane], (40, plane.sum())),
        ([line], (50, 1)),
        ([line, None, ints(-1)], (line.sum(), 50)),
        ([ints([1], [2]), plane], (2, 1)),
        ([np.zeros((40, 50), bool)], (0, 6)),
    ):
        check_put(chip, x, indices, values_of(random, shape, np.float32), accumulate)


def test_put_takes_uint8_as_a_mask(chip):
    x = np.zeros(4, np.int16)
    chip.call("aclnnIndexPutImpl", x, [np.array([0, 2, 0, 1], np.uint8)], np.array([5, 6], np.int16), False, False)
    assert x.tolist() == [0, 5, 0, 6]


@pytest.mark.parametrize("shape", [(), (3,), (2, 3)])
@pytest.mark.parametrize("key", [(), (np.array(True),), (np.array(False),)])
def test_put_into_the_whole_tensor(chip, random, shape, key):
    x, values = values_of(random, shape, np.int32), values_of(random, shape[1:], np.int32)
    expected = to_torch(x)
    expected[tuple(map(to_torch, key))] += to_torch(values)
    chip.call("aclnnIndexPutImpl", x, list(key), values, True, False)
    assert_same_bits(x, expected)


@pytest.mark.parametrize("blank", [None, ints(), floats(0), np.zeros(0, bool)])
def test_put_skips_blank_members(chip, random, blank):
    x, values = values_of(random, (3, 4, 5), np.float32), values_of(random, (1, 1, 3, 2, 5), np.float32)
    expected = to_torch(x)
    expected[:, [3, 0], :] = to_torch(values)
    chip.call("aclnnIndexPutImpl", x, [blank, ints(3, 0), blank], values, False, True)
    assert_same_bits(x, expected)


def test_put_of_nothing(chip):
    for shape, indices, values in (
        ((3, 4), [ints()], floats()),
        ((3, 4), [None, ints()], floats(3, 0)),
        ((3, 4), [ints(), None], floats(0, 4)),
        ((3, 4), [ints(), ints()], floats(0)),
        ((3, 4), [np.zeros((0, 2), np.int64), ints(1, 2)], floats(2)),
        ((3, 0), [ints(2)], floats(1, 0)),
        ((0, 4), [None, ints(2)], floats()),
    ):
        check_put(chip, np.zeros(shape, np.float32), indices, values)


@pytest.mark.parametrize("dtype", TYPES)
def test_fill_of_every_type(chip, random, dtype):
    value = np.float64(101.7)
    check_fill(chip, values_of(random, (7, 4100), dtype), 0, ints(5, -1, 0, 5), value)
    check_fill(chip, values_of(random, (70, 41), dtype), -1, random.integers(-41, 41, 30, np.int32), value)


@each_architecture
@pytest.mark.parametrize(
    ("shape", "dim", "count"),
    [((), 0, 1), ((), -1, 0), ((5,), 0, 0), ((0, 3), 1, 2), ((3, 0), 0, 2), ((9001,), 0, 4000), ((2, 3, 9000), 1, 4)]
    + [((2, 1, 3, 2, 1, 2, 2, 3), dim, 2) for dim in (0, 2, -1)],
)
def test_fill_shapes(chip, random, shape, dim, count):
    x = values_of(random, shape, np.float32)
    check_fill(chip, x, dim, random.integers(0, shape[dim] if shape else 1, count), np.float32(-2.5))


def test_fill_views_with_gaps(chip, random):
    x = with_gaps(random, values_of(random, (5, 6, 7), np.float16))
    for index in (ints(4, 9, 0, 9)[::2], np.array(-2)):
        check_fill(chip, x, 1, index, np.int32(3))
    memory = np.full((5, 6, 7, 2), 7, np.float16)
    chip.call("aclnnIndexFill", x, 2, ints(1), np.int32(3), memory[..., 0])
    assert_same_bits(memory[..., 0], to_torch(x).index_fill(2, torch.tensor([1]), 3))
    assert (memory[..., 1] == 7).all()


@pytest.mark.parametrize(
    ("dtype", "value"),
    [
        (np.int64, np.int64(2**63 - 1)),
        (np.int64, np.int64(-(2**53) - 1)),
        (np.int32, np.int64(2**24 + 1)),
        (np.int16, np.float32(-2.9)),
        (np.uint8, np.int64(-1)),
        (np.bool_, np.float64(1e-300)),
        (np.float64, np.float64(0.1)),
        (np.float32, np.float64(-0.0)),
        (np.float32, np.float64("nan")),
        (np.float32, np.bool_(True)),
        (np.float16, np.float32("-inf")),
    ],
)
def test_fill_converts_its_value_as_pytorch_does(chip, dtype, value):
    check_fill(chip, np.zeros((3, 2), dtype), 0, ints(1), value)


@pytest.mark.parametrize("bad", [9, -10, 2**40, -(2**63)])
@pytest.mark.parametrize(("width", "count"), [(1, 3), (1, 5000), (1100, 20)])
def test_an_index_out_of_range_fails_the_launch(chip, bad, width, count):
    index = np.arange(count) % 9
    index[count // 2] = bad
    memory = np.full((3, 16, width), 7, np.float32)
    x = memory[1, :9]
    for call in (
        ("aclnnIndexPutImpl", x, [index], floats(count, width), True, True),
        ("aclnnInplaceIndexFill", x, 0, index, np.float32(1)),
    ):
        with pytest.raises(AclError, match=f"index {bad} is out of range for axis 0, whose length is 9"):
            chip.call(*call)
    x[...] = 7
    assert (memory == 7).all()


def assert_refused(chip, name, arguments, code, words):
    with pytest.raises(AclError) as refusal:
        chip.call(name, *arguments)
    assert (refusal.value.code, words in refusal.value.message) == (code, True), refusal.value.message


@pytest.mark.parametrize(
    ("changes", "code", "words"),
    [
        ({"x": None}, 161001, "selfRef must not be null"),
        ({"indices": None}, 161001, "indices must not be null"),
        ({"values": None}, 161001, "values must not be null"),
        ({"x": np.zeros((3, 4), np.uint32)}, 161002, "the type of selfRef must be one of"),
        ({"x": np.zeros([2] * 9, np.float32)}, 161002, "at most 8, but is 9"),
        ({"x": np.broadcast_to(np.zeros(4, np.float32), (3, 4))}, 161002, "must not share memory"),
        ({"values": np.ones(4, np.float16)}, 161002, "must have one type"),
        ({"values": floats(3)}, 161002, "select, [2, 4], but is [3]"),
        ({"values": floats(2, 2, 4)}, 161002, "select, [2, 4], but is [2, 2, 4]"),
        ({"indices": [floats(2)]}, 161002, "indices must be int64, int32, bool or uint8"),
        ({"indices": [ints(0), None, ints(0)]}, 161002, "the 2 axes of selfRef, but cover 3"),
        ({"indices": [None, np.ones((4, 1), bool)]}, 161002, "the 2 axes of selfRef, but cover 3"),
        ({"indices": [np.ones((3, 5), bool)]}, 161002, "length 4 of axis 1 of selfRef, but is [3, 5]"),
        ({"indices": [ints(0, 1), ints(0, 1, 2)]}, 161002, "have the shapes [2] and [3]"),
    ],
)
def test_put_refusals_leave_the_tensor_alone(chip, changes, code, words):
    given = {"x": np.zeros((3, 4), np.float32), "indices": [ints(0, 1)], "values": floats(4)} | changes
    assert_refused(chip, "aclnnIndexPutImpl", [*given.values(), False, False], code, words)
    assert given["x"] is None or not given["x"].any()


@pytest.mark.parametrize(
    ("changes", "code", "words"),
    [
        *(({name: None}, 161001, f"{name} must not be null") for name in ("self", "index", "value", "out")),
        ({"self": np.ones((3, 4), np.uint32)}, 161002, "the type of self must be one of"),
        ({"self": np.ones((3, 4), np.float32)}, 161002, "must have one type"),
        ({"self": np.ones((4, 3), np.int32)}, 161002, "but are [4, 3] and [3, 4]"),
        ({"self": np.ones([1] * 9, np.int32), "out": np.zeros([1] * 9, np.int32)}, 161002, "at most 8, but is 9"),
        ({"dim": 2}, 161002, "dim must be from -2 to 1, but is 2"),
        ({"dim": -3}, 161002, "dim must be from -2 to 1, but is -3"),
        ({"index": floats(1)}, 161002, "the type of index must be one of"),
        ({"index": ints([0], [1])}, 161002, "at most 1, but is 2"),
        ({"index": Ints([0, 3])}, 161002, "index 3 is out of range for an axis of length 3"),
        ({"index": Ints([-4])}, 161002, "index -4 is out of range"),
        ({"value": np.int64(2**31)}, 161002, "but is 2147483648"),
        ({"value": np.float32("nan")}, 161002, "but is nan"),
        ({"value": np.complex64(1)}, 161002, "the type of value must be one of"),
    ],
)
def test_fill_refusals_leave_the_output_alone(chip, changes, code, words):
    given = {"self": np.ones((3, 4), np.int32), "dim": 0, "index": ints(1), "value": np.int32(5)}
    given |= {"out": np.zeros((3, 4), np.int32)} | changes
    name = "aclnnIndexFillTensor" if isinstance(given["index"], Ints) else "aclnnIndexFill"
    assert_refused(chip, name, given.values(), code, words)
    assert given["out"] is None or not given["out"].any()


def test_what_is_read_must_not_be_written(chip):
    x = ints(2, 1, 0, 3, 4)
    assert_refused(chip, "aclnnIndexPutImpl", [x[1:], [ints(1, 0)], x[:2], False, False], 161002, "values must not")
    assert_refused(chip, "aclnnInplaceIndexFill", [x, 0, x[2:], np.int64(9)], 161002, "an index must not")
    chip.call("aclnnIndexPutImpl", x[2:], [ints(1, 0)], x[:2], False, False)
    assert x.tolist() == [2, 1, 1, 2, 4]


def test_offsets_past_32_bits(chip):
    """Without the checker, which would look through all 4 GiB after each call."""
    script = Path(__file__).with_name("far_indices.py")
    environment = {"ASCTWIN_SOC": chip.name, "PYTHONPATH": str(ROOT / "python")}
    subprocess.run([sys.executable, script, TOOLKIT], env=environment, check=True)


def call_operator(chip, folder, name, inputs, attribute, output):
    """The operator itself, as a graph has it. Gives what it printed, and its output if it succeeded."""
    command = [TOOLKIT / "bin/asctwin", "call", name, "--soc", chip.name, "-a", attribute]
    for number, (parameter, array) in enumerate(inputs):
        np.save(folder / f"{number}.npy", array)
        command += ["-i", f"{parameter}={folder}/{number}.npy"]
    done = subprocess.run([*command, "-o", f"{output}={folder}/out.npy"], capture_output=True, text=True)
    return done.stderr, np.load(folder / "out.npy") if done.returncode == 0 else None


@pytest.mark.parametrize("dtype", SELECTED_TYPES)
def test_index_fill_d_selects_any_bits(chip, random, tmp_path, dtype):
    for shape in ((), (0,), (33,), (5, 205), (72 * 4096 + 1,)):
        bits = np.frombuffer(random.bytes(3 * int(np.prod(shape)) * np.dtype(dtype).itemsize), np.uint8)
        tensors = (bits % 2 if dtype == np.bool_ else bits.copy()).view(dtype).reshape(3, *shape)
        x, assist1, assist2 = (tensors[i, ...] for i in range(3))
        assist1.flat[1::5], assist1.flat[2::5], assist1.flat[3::50] = 0, 1, -0.0
        inputs = {"x": x, "assist1": assist1, "assist2": assist2}
        printed, y = call_operator(chip, tmp_path, "IndexFillD", inputs.items(), "dim=0", "y")
        assert printed == ""
        assert_same_bits(y, torch.where(to_torch(assist1) > 0, to_torch(x), to_torch(assist2)))


@pytest.mark.parametrize(
    ("assist2", "dim", "words"), [(floats(3), 1, "dim must be from -1 to 0, but is 1"), (floats(1), 0, "one shape")]
)
def test_index_fill_d_refusals(chip, tmp_path, assist2, dim, words):
    inputs = {"x": floats(3), "assist1": floats(3), "assist2": assist2}
    printed, y = call_operator(chip, tmp_path, "IndexFillD", inputs.items(), f"dim={dim}", "y")
    assert y is None and words in printed


@pytest.mark.parametrize(
    ("mask", "indices", "value", "words"),
    [
        (ints(1, 0, 0), [ints(0)], floats(4), "each of the 2 axes of x, but has 3"),
        (ints(1, 4), [ints(0)], floats(4), "only 0 and 1, but entry 1 is 4"),
        (ints(1, 1), [ints(0)], floats(1), "each 1 in indexed_sizes, so 2, but has 1"),
        (ints(1, 1), [ints(0), ints(0, 1)], floats(2), "which has 1, but tensor 1 has 2"),
        (ints(0, 1), [ints(0, 1)], floats(2), "the 6 that the indices select, but is [2]"),
    ],
)
def test_index_put_v2_refusals(chip, tmp_path, mask, indices, value, words):
    inputs = [("x", floats(3, 4)), ("value", value), ("indexed_sizes", mask), ("indexed_strides", mask)]
    inputs += [("indices", index) for index in indices]
    printed, x = call_operator(chip, tmp_path, "IndexPutV2", inputs, "accumulate=false", "x")
    assert x is None and words in printed
