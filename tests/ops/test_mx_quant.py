"""GroupedDynamicMxQuant, bit for bit against its formulas in float64."""

from contextlib import closing

import ml_dtypes
import numpy as np
import pytest
from asctwin._aclnn import AclError
from chips import Chip
from ml_dtypes import bfloat16, float8_e4m3fn, float8_e5m2, float8_e8m0fnu

V1, V2 = "aclnnGroupedDynamicMxQuant", "aclnnGroupedDynamicMxQuantV2"
CODES = {float8_e5m2: 35, float8_e4m3fn: 36}
MODES = [(source, target, alg) for source in (np.float16, bfloat16) for target in CODES for alg in (0, 1)]
UNTOUCHED = 0xA5


@pytest.fixture
def chip950(chips):
    return chips["950"]


@pytest.fixture(scope="module", params=["checked", "plain"])
def any_build(request, chips, tmp_path_factory):
    """Register code runs inline without the checker, so that is another path."""
    if request.param == "checked":
        yield chips["950"]
    else:
        with closing(Chip("950", tmp_path_factory.mktemp("plain"), check="off")) as chip:
            yield chip


def quantise_block(block, target, algorithm):
    largest = float(ml_dtypes.finfo(target).max)
    with np.errstate(divide="ignore", invalid="ignore"):
        block = block.astype(np.float64)
        finite = np.isfinite(block).all(axis=0)
        block = np.where(finite, block, 0.0)
        top = np.abs(block).max(axis=0)
        if algorithm == 0:
            exponents = np.floor(np.log2(top)) - np.floor(np.log2(largest))
        else:
            exponents = np.ceil(np.log2(top / largest))
    exponents = np.maximum(exponents, -127)
    return np.clip(block / 2**exponents, -largest, largest).astype(target), np.where(finite, exponents + 127, 0xFF)


def reference(x, ends, target, algorithm):
    y = np.zeros(x.shape, target)
    scales = np.full((len(x) // 64 + len(ends), x.shape[1], 2), 0x7F, np.uint8)
    for group, (start, end) in enumerate(zip([0, *ends], ends)):
        for block, first in enumerate(range(start, end, 32)):
            rows = slice(first, min(first + 32, end))
            pair = scales[start // 64 + group + block // 2]
            if block % 2 == 0:
                pair[:, 1] = 0
            y[rows], pair[:, block % 2] = quantise_block(x[rows], target, algorithm)
    return y.view(np.uint8), scales


def untouched(shape, dtype):
    return np.full((*shape, np.dtype(dtype).itemsize), UNTOUCHED, np.uint8).view(dtype)[..., 0]


def outputs_for(x, ends, target):
    return untouched(x.shape, target), untouched((len(x) // 64 + len(ends), x.shape[1], 2), float8_e8m0fnu)


def check(chip, x, ends, target=float8_e4m3fn, algorithm=0, lay_out=np.asarray):
    y, scales = map(lay_out, outputs_for(x, ends, target))
    chip.call(V2, lay_out(x), lay_out(np.int32(ends)), "rint", CODES[target], 32, algorithm, 0.0, y, scales)
    expected_y, expected_scales = reference(x, ends, target, algorithm)
    np.testing.assert_array_equal(scales.view(np.uint8), expected_scales)
    np.testing.assert_array_equal(y.view(np.uint8), expected_y)


def normal(rows, columns, source=bfloat16):
    """Neighbouring rows and columns differ in size, so a scale that is used in the wrong place shows."""
    random = np.random.default_rng([rows, columns])
    sizes = 2.0 ** (random.integers(-8, 8, (1, columns)) + random.integers(-4, 4, (rows, 1)))
    return (random.standard_normal((rows, columns)) * sizes).astype(source)


def test_known_value(chip950):
    x = np.array([0, 8, 64, 512] * 2, bfloat16).reshape(8, 1)
    y, scales = outputs_for(x, [4, 8], float8_e4m3fn)
    chip950.call(V1, x, np.int32([4, 8]), "rint", 36, 32, y, scales)
    assert y.view(np.uint8).ravel().tolist() == [0, 72, 96, 120] * 2
    assert scales.view(np.uint8).ravel().tolist() == [128, 0] * 2


def test_places_of_scales(chip950):
    x = np.repeat([1, 2, 4, 8], [32, 8, 32, 28]).astype(np.float16).reshape(100, 1)
    y, scales = outputs_for(x, [40, 100], float8_e4m3fn)
    chip950.call(V1, x, np.int32([40, 100]), "rint", 36, 32, y, scales)
    assert scales.view(np.uint8).ravel().tolist() == [119, 120, 121, 122, 0x7F, 0x7F]


def every_pattern(source):
    return np.arange(1 << 16, dtype=np.uint16).view(source)


@pytest.mark.parametrize(("source", "target", "algorithm"), MODES)
def test_every_value_as_the_largest(any_build, source, target, algorithm):
    check(any_build, every_pattern(source).reshape(4, -1), [1, 2, 3, 4], target, algorithm)


@pytest.mark.parametrize(("source", "target", "algorithm"), MODES)
def test_every_value_beside_a_larger_one(any_build, source, target, algorithm):
    """Goes through the ties, subnormals and signed zeros of the result."""
    positive = every_pattern(source)[: np.array(np.inf, source).view(np.uint16)]
    neighbours = np.vstack([positive.reshape(-1, 8).T, -positive.reshape(-1, 8).T])
    leaders = neighbours[7].astype(np.float64) * 2.0 ** (np.arange(neighbours.shape[1]) % 37)
    leaders = np.minimum(leaders, float(ml_dtypes.finfo(source).max)).astype(source)
    check(any_build, np.vstack([neighbours, leaders]), [17], target, algorithm)


@pytest.mark.parametrize(("source", "target", "algorithm"), MODES)
def test_special_values_stay_in_their_block(any_build, source, target, algorithm):
    x = normal(70, 8, source)
    limits = ml_dtypes.finfo(source)
    x[3, :4] = [np.inf, -np.inf, np.nan, limits.max]
    x[32:64, 4:] = [0.0, -0.0, limits.smallest_subnormal, -limits.smallest_normal]
    check(any_build, x, [70], target, algorithm)


@pytest.mark.parametrize("rows", [1, 31, 32, 33, 63, 64, 65, 96, 97, 128, 129, 72 * 64 - 1, 72 * 64 + 1])
def test_rows_around_blocks_and_cores(chip950, rows):
    check(chip950, normal(rows, 3), [rows])


@pytest.mark.parametrize("columns", [1, 15, 16, 17, 31, 32, 33, 64, 127, 128, 129, 72 * 128, 72 * 128 + 1])
def test_columns_around_registers_and_cores(any_build, columns):
    check(any_build, normal(35, columns, np.float16), [35], float8_e5m2)


@pytest.mark.parametrize("columns", [1279, 1280, 1281, 2561])
def test_columns_around_the_widest_strip(chip950, columns):
    check(chip950, normal(110, columns), [*range(75), 110])


@pytest.mark.parametrize("ends", [[0, 0, 130], [130, 130, 130], [64, 128, 130], [63, 63, 65, 129, 130], range(131)])
def test_groups(chip950, ends):
    check(chip950, normal(130, 5), list(ends))


def test_random_cases(any_build):
    random = np.random.default_rng(0)
    for source, target, algorithm in MODES * 3:
        rows, columns = random.integers(1, 400, 2)
        ends = [*sorted(random.integers(0, rows + 1, random.integers(0, 12))), rows]
        check(any_build, normal(rows, columns, source), ends, target, algorithm)


@pytest.mark.parametrize(("rows", "columns"), [(0, 5), (70, 0), (0, 0)])
def test_empty(chip950, rows, columns):
    check(chip950, normal(rows, columns), [0, rows])


def with_gaps(array):
    return np.repeat(array, 2, axis=-1)[..., ::2]


@pytest.mark.parametrize("lay_out", [np.asfortranarray, with_gaps])
def test_not_contiguous(chip950, lay_out):
    check(chip950, normal(100, 19), [40, 100], lay_out=lay_out)


def expect_failure(chip, changes, reason):
    x = normal(70, 4)
    y, scales = outputs_for(x, [30, 70], float8_e4m3fn)
    given = {"x": x, "ends": np.int32([30, 70]), "mode": "rint", "type": 36, "block": 32, "algorithm": 0, "max": 0.0}
    given |= {"y": y, "scales": scales} | changes
    with pytest.raises(AclError, match=reason) as raised:
        chip.call(V2, *given.values())
    for output in (given["y"], given["scales"]):
        assert output is None or set(output.tobytes()) == {UNTOUCHED}
    return raised.value.code


@pytest.mark.parametrize(
    ("ends", "reason"),
    [
        ([-1, 70], r"group_index\[0\] must be from 0 to the 70 rows of x, but is -1"),
        ([30, 29], r"group_index\[1\] must be from 30 to the 70 rows of x, but is 29"),
        ([2**31 - 1, 70], r"group_index\[0\] .* but is 2147483647"),
        ([30, 71], r"group_index\[1\] .* but is 71"),
        ([30, 69], "must end at the 70 rows of x, but ends at 69"),
    ],
)
def test_bad_group_index_fails_the_launch(any_build, ends, reason):
    assert expect_failure(any_build, {"ends": np.int32(ends)}, reason) == 507035


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"type": 40}, "4-bit outputs are not supported.*float4_e2m1"),
        ({"type": 41}, "4-bit outputs are not supported.*float4_e1m2"),
        ({"type": 40, "y": untouched((70, 4), ml_dtypes.float4_e2m1fn)}, "(?i)4-bit outputs are not supported.*e2m1"),
        ({"type": 2}, "dst_type must be 35 .* but is 2"),
        ({"type": 35}, "(?i)the type that dst_type 35 names.*e4m3"),
        ({"mode": "floor"}, 'round_mode must be "rint".* but is "floor"'),
        ({"block": 64}, "blocksize must be 32, but is 64"),
        ({"block": 2**32 + 32}, "blocksize must be 32, but is 4294967328"),
        ({"algorithm": 2}, "scale_alg must be 0 or 1.* but is 2"),
        ({"max": 6.0}, "dst_type_max must be 0.* but is 6"),
        ({"x": normal(70, 4, np.float32)}, r"but got \(float32"),
        ({"x": normal(70, 4).ravel()}, "x must have rank 2.*280"),
        ({"ends": np.int64([30, 70])}, "but got.*int64"),
        ({"ends": np.int32([[30, 70]])}, "group_index must have rank 1.*1, 2"),
        ({"ends": np.int32([])}, "at least one group"),
        ({"y": untouched((70, 5), float8_e4m3fn)}, "y must be .70, 4. like x, but is .70, 5."),
        ({"scales": untouched((2, 4, 2), float8_e8m0fnu)}, "mxscale must be .*3, 4, 2., but is .2, 4, 2."),
        ({"scales": untouched((3, 4, 2), np.uint8)}, "but got.*uint8"),
    ],
)
def test_refusals(chip950, changes, reason):
    assert expect_failure(chip950, changes, reason) == 161002


@pytest.mark.parametrize("name", ["x", "ends", "mode", "y", "scales"])
def test_nulls(chip950, name):
    assert expect_failure(chip950, {name: None}, "must not be null") == 161001


@pytest.mark.parametrize("name", ["910B", "910_93"])
def test_other_chips_are_refused(chips, name):
    assert expect_failure(chips[name], {}, "Ascend950") == 361001
