"""ConcatJaggedTensor and SplitJaggedTensor, bit for bit against a list of rows."""

from dataclasses import dataclass

import ml_dtypes
import numpy as np
import pytest
from asctwin._aclnn import AclError, Ints

TYPES = [np.float32, np.float16, ml_dtypes.bfloat16, np.int32]
CONCAT, SPLIT, GRAD = "aclnnConcatJaggedTensor", "aclnnSplitJaggedTensor", "aclnnConcatJaggedTensorGrad"


@dataclass
class Layout:
    a: list[int]
    b: list[int]
    prefix: int = 0

    @staticmethod
    def of_lengths(a, b, prefix=0):
        return Layout([0, *np.cumsum(a).tolist()], [0, *np.cumsum(b).tolist()], prefix)

    def attributes(self):
        return Ints(self.a + self.b), len(self.a), 2, self.prefix

    def order(self):
        """For each merged row, the part that it belongs to and its row there."""
        rows = []
        for i in range(len(self.a) - 1):
            of_a = [(0, row) for row in range(self.a[i], self.a[i + 1])]
            of_b = [(1, row) for row in range(self.b[i], self.b[i + 1])]
            rows += of_b[: self.prefix] + of_a + of_b[self.prefix :]
        return rows


def noise(random, rows, width, dtype):
    """Any bits at all, so NaNs with payloads too."""
    return random.integers(0, 256, (rows, width * np.dtype(dtype).itemsize), np.uint8).view(dtype)


def assert_same_bits(actual, expected):
    bits = f"u{expected.itemsize}"
    np.testing.assert_array_equal(actual.view(bits), expected.view(bits))


def as_it_is(array):
    return array


def check_both(chip, layout, width, dtype=np.float16, spare=(0, 0), lay_out=as_it_is):
    """`spare` gives each part rows past its last offset."""
    random = np.random.default_rng(width)
    rows = [layout.a[-1] + spare[0], layout.b[-1] + spare[1]]
    order = layout.order()

    parts = [lay_out(noise(random, count, width, dtype)) for count in rows]
    merged = lay_out(noise(random, sum(rows), width, dtype))
    expected = np.zeros(merged.shape, dtype)
    for at, (part, row) in enumerate(order):
        expected[at] = parts[part][row]
    chip.call(CONCAT, parts, *layout.attributes(), merged)
    assert_same_bits(merged, expected)

    merged = lay_out(noise(random, sum(rows), width, dtype))
    expected_parts = [np.zeros(part.shape, dtype) for part in parts]
    for at, (part, row) in enumerate(order):
        expected_parts[part][row] = merged[at]
    chip.call(SPLIT, merged, *layout.attributes(), parts)
    for part, expected in zip(parts, expected_parts):
        assert_same_bits(part, expected)


@pytest.mark.parametrize(("prefix", "expected"), [(0, [1, 4, 2, 5, 6, 3, 7]), (1, [4, 1, 5, 2, 6, 7, 3])])
def test_known_rows(chip, prefix, expected):
    layout = Layout([0, 1, 2, 3], [0, 1, 3, 4], prefix)
    merged = np.zeros((7, 1), np.float32)
    chip.call(CONCAT, [np.float32([[1], [2], [3]]), np.float32([[4], [5], [6], [7]])], *layout.attributes(), merged)
    assert merged.ravel().tolist() == expected
    for function in (SPLIT, GRAD):
        a, b = np.zeros((3, 1), np.float32), np.zeros((4, 1), np.float32)
        chip.call(function, merged, *layout.attributes(), [a, b])
        assert (a.ravel().tolist(), b.ravel().tolist()) == ([1, 2, 3], [4, 5, 6, 7])


@pytest.mark.parametrize("dtype", TYPES)
def test_widths_around_a_block_and_a_share(chip, dtype):
    for width in (1, 7, 8, 9, 15, 16, 17, 255, 1023, 1024, 1025):
        check_both(chip, Layout.of_lengths([2, 0, 5, 0], [3, 1, 0, 0], 2), width, dtype, spare=(1, 2))


@pytest.mark.parametrize("words", [48 * 1024, 72 * 1024, 48 * 16384, 72 * 16384])
def test_one_long_slice_is_cut_over_cores_and_tiles(chip, words):
    for step in (-1, 0, 1):
        check_both(chip, Layout.of_lengths([1], [0]), words + step)


def test_uneven_slices_and_long_tails(chip):
    layout = Layout.of_lengths([1, 900, 0, 2], [700, 1, 0, 3], 40)
    check_both(chip, layout, 333, np.float32, spare=(1500, 400))


@pytest.mark.parametrize("prefix", [0, 1, 3, 4, 2**31, 2**63 - 1])
def test_prefix_up_to_and_past_the_slices(chip, prefix):
    check_both(chip, Layout.of_lengths([2, 0, 1, 3], [3, 4, 0, 1], prefix), 5)


def test_most_slices(chip):
    lengths = np.random.default_rng(0).integers(0, 4, (2, 1023))
    check_both(chip, Layout.of_lengths(*lengths, 1), 37)


def test_random_layouts(chip):
    random = np.random.default_rng(1)
    for _ in range(40):
        shape = (2, random.integers(1, 30))
        lengths = random.integers(0, random.choice([2, 8, 100]), shape) * (random.random(shape) < 0.7)
        layout = Layout.of_lengths(*lengths, int(random.integers(0, 5)))
        check_both(chip, layout, int(random.integers(1, 130)), TYPES[random.integers(4)], random.choice([0, 0, 19], 2))


@pytest.mark.parametrize(
    ("a", "b", "width", "spare"),
    [(0, 0, 4, (0, 0)), (3, 0, 4, (0, 0)), (0, 3, 4, (0, 0)), (3, 2, 0, (1, 1)), (0, 0, 4, (2, 3))],
)
def test_empty(chip, a, b, width, spare):
    check_both(chip, Layout.of_lengths([a], [b], 1), width, spare=spare)


def with_gaps(array):
    return np.repeat(array, 2, axis=1)[:, ::2]


@pytest.mark.parametrize("lay_out", [np.asfortranarray, with_gaps])
def test_not_contiguous(chip, lay_out):
    check_both(chip, Layout.of_lengths([2, 5], [3, 1], 1), 19, spare=(1, 2), lay_out=lay_out)


def ones(*shape, dtype=np.float32):
    return np.ones(shape, dtype)


def expect_refusal(chip, function, changes, code, reason):
    given = {"parts": [ones(3, 2), ones(4, 2)], "merged": 2 * ones(7, 2), "offsets": [0, 1, 3, 0, 2, 4]}
    given |= {"length": 3, "count": 2, "prefix": 0} | changes
    source, out = (given["parts"], given["merged"]) if function == CONCAT else (given["merged"], given["parts"])
    arrays = [array for array in (given["merged"], *(given["parts"] or [])) if array is not None]
    before = [array.copy() for array in arrays]
    offsets = given["offsets"] and Ints(given["offsets"])
    with pytest.raises(AclError, match=reason) as raised:
        chip.call(function, source, offsets, given["length"], given["count"], given["prefix"], out)
    assert raised.value.code == code
    for array, expected in zip(arrays, before):
        assert_same_bits(array, expected)


REFUSALS = [
    ({"offsets": [0, 2, 1, 0, 2, 4]}, "tensor 0 must not decrease, but offset 2 is 1 after 2"),
    ({"offsets": [0, 1, 3, 0, -1, 4]}, "tensor 1 must not decrease, but offset 1 is -1 after 0"),
    ({"offsets": [0, 1, 3, 1, 2, 4]}, "tensor 1 must start at 0, but start at 1"),
    ({"offsets": [0, 1, 4, 0, 2, 3]}, "tensor 0 must stay within its 3 rows, but end at 4"),
    ({"offsets": [0, 1, 3, 0, 2, 2**32 + 4]}, "within its 4 rows, but end at 4294967300"),
    ({"offsets": [0, 1, 3, 0, 4]}, "must hold 2 . offsetLen = 6 values, but holds 5"),
    ({"offsets": [0, 0], "length": 1}, "offsetLen must be from 2 to 1024, but is 1"),
    ({"offsets": [0] * 2050, "length": 1025}, "offsetLen must be from 2 to 1024, but is 1025"),
    ({"count": 3}, "jtNum must be 2, but is 3"),
    ({"prefix": -1}, "must not be negative, but is -1"),
    ({"parts": [ones(3, 2)]}, "must hold 2 tensors, but holds 1"),
    ({"parts": [ones(3, 2), ones(4, 2), ones(0, 2)]}, "must hold 2 tensors, but holds 3"),
    ({"parts": [ones(3, 2), ones(4, 3)]}, "one width.*4, 3"),
    ({"parts": [ones(3, 2), ones(4, 2, 1)]}, "rank 2.*4, 2, 1"),
    ({"parts": [ones(3, 2), ones(4, 2, dtype=np.int32)]}, "but got.*int32"),
    ({"merged": ones(14)}, "rank 2.*14"),
    ({"merged": ones(7, 1)}, "one width.*7, 1"),
    ({"merged": ones(6, 2)}, r"within the 6 rows of the merged tensor, but end at 3 \+ 4"),
    ({"merged": ones(7, 2, dtype=np.float16)}, "but got.*float16"),
    ({"parts": [ones(3, 2, dtype=np.int64)] * 2, "merged": ones(7, 2, dtype=np.int64)}, "but got.*int64"),
]


@pytest.mark.parametrize("function", [CONCAT, SPLIT])
@pytest.mark.parametrize(("changes", "reason"), REFUSALS)
def test_refusals(chip, function, changes, reason):
    expect_refusal(chip, function, changes, 161002, reason)


def test_concat_gives_the_rows_of_both_inputs(chip):
    expect_refusal(chip, CONCAT, {"merged": ones(8, 2)}, 161002, r"the 3 \+ 4 rows of the two tensors, but has 8")


@pytest.mark.parametrize("function", [CONCAT, SPLIT, GRAD])
@pytest.mark.parametrize(
    "changes", [{"parts": None}, {"merged": None}, {"offsets": None}, {"parts": [ones(3, 2), None]}]
)
def test_nulls(chip, function, changes):
    expect_refusal(chip, function, changes, 161001, "must not be null")
